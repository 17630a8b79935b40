from dataclasses import astuple, replace

import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.attributes.cost import LinkCosts, traffic_of
from algorithms.attributes.gencat import improving
from algorithms.attributes.growth import Forest
from algorithms.attributes.preview import preview_rebuilds
from algorithms.attributes.rebuild import rebuild, split
from algorithms.attributes.run import Run
from algorithms.build import build
from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from algorithms.metrics import measure_tree
from algorithms.problem import Problem, silent
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Labels, Lock, Tree
from tests.algorithms.attributes.catalogs import as_published, catalog_of, messy_problem, plain_problem, tires
from tests.algorithms.attributes.oracles import assert_rules_hold, naive_rebuild, nested
from tests.oracles import VARIANTS, members, random_tree

PAPER = as_published(m=10)


def figure_2():
    """The paper's initial tree for the tires."""
    catalog, tree = tires().catalog, Tree.flat(7)
    steps = [("All products", "sidewall"), ("Sidewall: Black", "price"), ("Sidewall: White", "mileage")]
    for name, attribute in [*steps, ("Mileage: 30000", "brand"), ("Mileage: 50000", "price")]:
        tree = split(tree, tree.labels.names.tolist().index(name), attribute, catalog, PAPER)
    return tree


def unimportance(tree, problem=None):
    return measure_tree(tree, problem or tires(), PAPER).unimportance


def improved(tree, problem):
    """One pass of GENCAT's Improve, from this tree."""
    run = Run(Tree.flat(tree.product_count), problem, PAPER, silent)
    costs = LinkCosts(problem.catalog, problem.importance, PAPER).of(tree.labels.rules)
    homes = tree.homes.values[traffic_of(problem.catalog).products].astype(np.int64)
    start = Forest(tree.parent.astype(np.int64), None, None, costs, homes, 0)
    return run.tree(run.grow("", improving(start)))


def test_the_tires_give_the_papers_figures():
    catalog, initial = tires().catalog, figure_2()
    assert unimportance(initial) == pytest.approx(155.6 / 7)
    for attribute, total in ("brand", 141.9), ("mileage", 133.3), ("price", 136.6):
        assert unimportance(rebuild(initial, ROOT, attribute, catalog, PAPER)) == pytest.approx(total / 7)
    figure_5 = improved(initial, tires())
    assert unimportance(figure_5) == pytest.approx(107 / 7)
    assert unimportance(rebuild(figure_5, ROOT, "brand", catalog, PAPER)) == pytest.approx(100.5 / 7)


@pytest.mark.parametrize("seed", range(10))
def test_rebuild_follows_the_papers_steps(seed):
    rng = np.random.default_rng(seed)
    problem = plain_problem(rng, 40, 5)
    tree = build(problem, as_published("c45")).tree
    category = rng.choice(np.flatnonzero(tree.sizes > 5))
    for attribute in problem.catalog.attributes:
        expected = naive_rebuild(nested(tree, category), attribute, tree.products(category).tolist())
        if len(expected) > 1:
            assert nested(rebuild(tree, category, attribute.name, problem.catalog, PAPER), category) == expected


@pytest.mark.parametrize("seed", range(4))
def test_improve_equals_the_best_rebuild_at_each_node_from_the_top(seed):
    problem = plain_problem(np.random.default_rng(seed), 25, 4)
    tree = initial = build(problem, as_published("c45")).tree
    category = 0
    while category < len(tree):
        if tree.sizes[category] > 1:
            best = preview_rebuilds(tree, category, problem, PAPER)[0]
            tree = rebuild(tree, category, best.attribute, problem.catalog, PAPER)
        category += 1
    assert unimportance(improved(initial, problem), problem) == pytest.approx(unimportance(tree, problem))


def mixed_case(seed):
    """A tree of plain and rule-made categories, with products in several branches and searches near its categories."""
    rng = np.random.default_rng(seed)
    problem, branches = messy_problem(rng, 90), 1 + seed % 2
    settings = BuildSettings(
        **VARIANTS[seed % 6],
        threshold=0.5,
        page_size=[1, 3, 10][seed % 3],
        max_children=5,
        max_branches=branches + seed // 2 % 3,
    )
    tree = build(problem, settings, start=random_tree(rng, 90, 6, branches)).tree
    near = [sorted(held)[rng.integers(2) :] for held in members(tree)][:40]
    found = near + list(problem.catalog.attribute("colour").of_product.transposed(3))
    sets = Sets.of([f"search {n}" for n in range(len(found))], Rows.from_lists(found), rng.integers(1, 9, len(found)))
    return replace(problem, sets=sets), tree, int(rng.choice(np.flatnonzero(tree.sizes > 12))), settings


@pytest.mark.parametrize("seed", range(36))
def test_rebuild_keeps_products_bounds_and_rules_and_its_preview_is_exact(seed):
    problem, tree, category, settings = mixed_case(seed)
    swaps = [swap for swap in preview_rebuilds(tree, category, problem, settings) if not swap.refusal]
    assert swaps
    for swap in swaps:
        after = rebuild(tree, category, swap.attribute, problem.catalog, settings)
        after.validate(problem.catalog.bounds(settings.max_branches))
        assert_rules_hold(after, problem.catalog)
        outside = [node for node in range(len(tree)) if not category < node < tree.end[category]]
        held, held_after = members(tree), members(after)
        assert all(held[node] == held_after[after.position(tree.labels.ids[node])] for node in outside)
        assert astuple(swap.metrics) == pytest.approx(astuple(measure_tree(after, problem, settings)))
        assert list(swap.links) == after.labels.names[after.children[category]].tolist()


def shoes():
    catalog = catalog_of(brand=["Alder", "Alder", "Birch", "Birch", "Birch", "Cedar"], colour=["Red"] * 6)
    labels = Labels.named(["All", "Boots", "Clogs"])
    return catalog, Tree.assemble([-1, 0, 0], Rows.from_lists([[], [0, 1, 2], [3, 4, 5]]), 6, labels)


def test_categories_from_searches_are_copied_into_each_group_and_the_largest_keeps_the_id():
    catalog, tree = shoes()
    after = rebuild(tree, ROOT, "brand", catalog, BuildSettings(), first_id=50)
    assert after.labels.names.tolist() == ["All", "Alder", "Boots", "Birch", "Boots", "Clogs", "Cedar", "Clogs"]
    assert after.labels.ids[[0, 2, 5]].tolist() == [1, 2, 3]
    assert np.delete(after.labels.ids, [0, 2, 5]).min() >= 50


def test_rebuilding_by_the_same_attribute_changes_nothing():
    tree = figure_2()
    after = rebuild(tree, ROOT, "sidewall", tires().catalog, PAPER)
    assert (nested(after), after.labels.ids.tolist()) == (nested(tree), tree.labels.ids.tolist())


def test_rule_made_categories_that_now_fit_on_a_page_collapse():
    assert rebuild(figure_2(), ROOT, "brand", tires().catalog, replace(PAPER, page_size=3)).depth.max() == 1


def test_rebuild_is_refused_over_a_lock():
    catalog, tree = shoes()
    with pytest.raises(Refused, match="“Clogs”, which is locked"):
        rebuild(
            tree.relabelled(locks=np.array([0, 0, Lock.CATEGORY], np.int8)), ROOT, "brand", catalog, BuildSettings()
        )


def test_the_preview_names_limits_passed_and_attributes_that_do_not_separate():
    catalog, tree = shoes()
    colour, brand = reversed(
        preview_rebuilds(tree, ROOT, Problem(catalog), BuildSettings(max_depth=1), ["colour", "brand"])
    )
    assert brand.exceeds == ("2 levels, over the limit of 1.",)
    assert "does not tell these products apart" in colour.refusal


def test_a_split_moves_only_the_categorys_own_products():
    catalog, tree = shoes()
    after = split(tree, 1, "brand", catalog, BuildSettings())
    assert after.labels.names.tolist() == ["All", "Boots", "Alder", "Birch", "Clogs"]
    assert [own.tolist() for own in after.own] == [[], [], [0, 1], [2], [3, 4, 5]]
    with pytest.raises(Refused, match="Rebuild it"):
        split(tree, ROOT, "brand", catalog, BuildSettings())
