from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import Rows, objects
from algorithms.catalog import Catalog
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.editing import edits
from algorithms.editing.live import Live
from algorithms.editing.rerun import rerun, with_standing_covers
from algorithms.errors import Refused
from algorithms.problem import Problem
from algorithms.rules import Rule
from algorithms.settings import ALGORITHMS, BuildSettings
from algorithms.tree import Lock
from tests.algorithms.editing.shops import assert_locks_and_rules_hold, id_of, random_shop, tree_of
from tests.oracles import members, random_tree

TREE = tree_of({"": [], "Men": range(8, 30), "Men/Boots": range(8), "Women": range(30, 40)})
MEN, BOOTS = 2, 3
QUICK = BuildSettings(effort="quick", cores=1)


def problem_with(**results):
    sets = Sets.of(list(results), Rows.from_lists(list(results.values())))
    return Problem(Catalog.of_ids([str(n) for n in range(40)]), sets)


@pytest.mark.parametrize("algorithm", ["demand", "ctcr"])
def test_survivors_keep_their_ids_and_typed_names_and_new_categories_get_new_ids(algorithm):
    problem = problem_with(boots=range(8), hats=range(10, 18))
    after = rerun(edits.rename(TREE, BOOTS, "Footwear"), problem, MEN, replace(QUICK, algorithm=algorithm), 70)
    assert measure(after, problem.sets, QUICK).covered.all()
    assert id_of(after, "Footwear") == BOOTS
    assert set(after.labels.ids) - set(TREE.labels.ids) == set(range(70, 70 + len(after) - len(TREE)))


@pytest.mark.parametrize("similarity", ["jaccard", "f1"])
def test_covers_are_aimed_at_whole_result_sets(similarity):
    # Inside Men, the lost cause looks as good as the others and outweighs them.
    problem = problem_with(lost_cause=[*range(12, 16), *range(30, 40)], hats=[*range(8, 14), 30], caps=range(14, 20))
    problem = replace(problem, sets=replace(problem.sets, weights=np.array([9.0, 1, 1])))
    settings = replace(QUICK, similarity=similarity, threshold=0.85)
    after = rerun(TREE, problem, MEN, settings, 70)
    assert measure(after, problem.sets, settings).covered.tolist() == [False, True, True]


def test_a_loose_cover_of_a_search_that_reaches_outside_is_not_given_up():
    # Boots matches 8 of 10. It cannot shed its one extra product, which the heavier search holds there.
    tree = tree_of(
        {"": [], "Men": range(9, 30), "Men/Boots": range(6), "Men/Boots/Red": [6, 7, 8], "Women": range(30, 40)}
    )
    sets = problem_with(red=[6, 7, 8], boots=[*range(8), 30], sale=[0, 1, 2, 20, 21]).sets
    sets = replace(sets, weights=np.array([20.0, 9, 1]), thresholds=np.array([1, 0.8, 1]))
    assert measure(tree, sets, QUICK).covered.tolist() == [True, True, False]
    after = rerun(tree, replace(problem_with(), sets=sets), MEN, QUICK, 70)
    assert measure(after, sets, QUICK).covered.tolist() == [True, True, False]


@pytest.mark.parametrize("algorithm", ["demand", "ctcr"])
@pytest.mark.parametrize("order", [["Boots", "Hats", "Caps"], ["Caps", "Boots", "Hats"]])
def test_survivors_keep_the_order_that_they_were_given(algorithm, order):
    products = {"Boots": range(5), "Hats": range(5, 15), "Caps": range(15, 30)}
    tree = tree_of({"": range(30, 40), "Men": []} | {f"Men/{name}": products[name] for name in order})
    after = rerun(tree, problem_with(**products), MEN, replace(QUICK, algorithm=algorithm), 70)
    assert after.labels.names[2:].tolist() == order


@pytest.mark.parametrize("similarity", ["jaccard", "f1"])
def test_a_run_with_a_lower_threshold_keeps_the_yardsticks_covers_that_cost_it_nothing(similarity):
    tree = tree_of({"": range(30, 40), "Footwear": range(20, 30), "Footwear/Boots": range(20)})
    problem = problem_with(footwear=range(30), boots=range(20))  # at 0.6, one category would do for both
    problem = replace(problem, sets=replace(problem.sets, weights=np.array([2.0, 1])))
    loose = replace(QUICK, similarity=similarity, threshold=0.6)
    sets = with_standing_covers(problem.sets, Live.of(tree, problem, QUICK), loose)
    without, kept = (rerun(tree, replace(problem, sets=own), 1, loose, 70) for own in (problem.sets, sets))
    assert [measure(after, problem.sets, QUICK).covered.sum() for after in (without, kept)] == [1, 2]


def test_the_depth_limit_counts_the_levels_above():
    problem = problem_with(a=range(16), b=range(8), c=range(4))
    assert rerun(TREE, problem, MEN, replace(QUICK, max_depth=2), 70).depth.max() == 2
    with pytest.raises(Refused, match="already on level 2"):
        rerun(TREE, problem, BOOTS, replace(QUICK, max_depth=2), 70)


def test_a_survivor_keeps_its_rule_only_with_the_same_products():
    rule = Rule("kind", values=("boot",))
    ruled = TREE.relabelled(rules=objects([None, None, rule, None]))
    for found, kept in (range(8), rule), (range(9), None):
        after = rerun(ruled, problem_with(boots=found), MEN, replace(QUICK, similarity="exact"), 70)
        assert after.labels.rules[after.position(BOOTS)] == kept


def test_a_run_that_allows_fewer_branches_gets_fewer():
    tree, problem = random_shop(np.random.default_rng(0), branches=3)
    assert (tree.homes.sizes.max(), rerun(tree, problem, 1, QUICK, 70).homes.sizes.max()) == (3, 1)


def test_a_locked_subtree_is_not_re_run():
    with pytest.raises(Refused, match="locked"):
        rerun(edits.lock(TREE, MEN, Lock.SUBTREE), problem_with(a=range(4)), BOOTS, QUICK, 70)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_keeps_locks_rules_bounds_and_all_that_is_outside(algorithm):
    rng = np.random.default_rng(0)
    for round_ in range(12):
        branches = int(rng.integers(1, 3))
        tree, problem = random_shop(rng, branches, products=20, categories=9)
        problem = replace(problem, existing=random_tree(rng, 20))
        node = round_ % 2 * int(np.argmax(tree.sizes[1:]) + 1)
        locks = rng.choice(3, len(tree), p=[0.7, 0.15, 0.15]).astype(np.int8)
        locks[tree.path(node)] %= 2
        tree = tree.relabelled(locks=locks)
        settings = replace(QUICK, algorithm=algorithm, threshold=0.6, max_branches=branches, page_size=2)
        after = rerun(tree, problem, int(tree.labels.ids[node]), settings, 70)
        after.validate(problem.catalog.bounds(branches))
        assert_locks_and_rules_hold(tree, after, problem.catalog)
        assert set(after.labels.ids[after.frozen]) == set(tree.labels.ids[tree.frozen])
        assert outside(after, node) == outside(tree, node)


def outside(tree, node):
    held = members(tree)
    others = [*range(node + 1), *range(tree.end[node], len(tree))]
    return [(tree.labels.ids[n], tree.parent_ids[n], tree.labels.names[n], held[n]) for n in others]
