import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.catalog import Catalog
from algorithms.demand.sets import Sets
from algorithms.editing import edits
from algorithms.editing.cover import cover
from algorithms.editing.live import Delta, Live
from algorithms.errors import Refused
from algorithms.problem import Problem
from algorithms.settings import BuildSettings, Yardstick
from algorithms.tree import Lock
from tests.algorithms.editing.shops import assert_locks_and_rules_hold, outline_of, random_shop, tree_of
from tests.oracles import VARIANTS

TREE = tree_of({"": [], "Boots": range(10), "Hats": range(10, 20), "Bags": range(20, 30), "Rest": range(30, 60)})


def proposal_for(found, tree=TREE, weights=(5, 1, 3), **limits):
    """Try to cover `found`, while the searches for boots, hats and bags are covered exactly."""
    results = Rows.from_lists([range(10), range(10, 20), range(20, 30), found])
    sets = Sets.of(["boots", "hats", "bags", "winter gear"], results, [*weights, 1])
    live = Live.of(tree, Problem(Catalog.of_ids([str(n) for n in range(60)]), sets), Yardstick())
    proposal = cover(live, sets.take(np.array([3])), BuildSettings(**limits), first_id=50)
    delta = Delta.between(live, live.step(proposal.tree))
    assert delta.gained.tolist() == [3]
    return proposal, sets.texts[delta.lost].tolist()


def test_a_near_miss_adjusts_the_nearest_category():
    proposal, lost = proposal_for([*range(10), 30, 31, 32])
    assert (proposal.summary, lost) == ("“Boots” adjusted, with 1 product moved", [])


def test_siblings_are_grouped_at_no_cost():
    proposal, lost = proposal_for(range(20))
    assert (proposal.summary, lost) == ("New category “Winter Gear” under “All”, with 2 categories moved", [])
    assert "Winter Gear/Hats" in dict(outline_of(proposal.tree))


def test_slack_is_spent_before_a_cover_is_broken():
    _, lost = proposal_for([0, 1, 2, 10, 11, 12, 20, 21, 22, *range(30, 36)])
    assert lost == []


@pytest.mark.parametrize(("weights", "given_up"), [((5, 1, 3), "hats"), ((1, 5, 3), "boots")])
def test_the_lightest_cover_is_the_one_given_up(weights, given_up):
    _, lost = proposal_for([0, 1, 2, 3, 4, 10, 11, 12, 13, 14, *range(30, 35)], weights=weights)
    assert lost == [given_up]


def test_locks_that_stand_in_the_way_are_named_as_the_cause():
    locked = edits.lock(edits.lock(TREE, 2, Lock.SUBTREE), 3, Lock.CATEGORY)
    with pytest.raises(Refused, match="Unlock"):
        proposal_for([0, 1, 2, 10, 11, 12], locked)


def test_a_full_category_passes_the_new_one_to_a_subcategory_with_room():
    proposal, _ = proposal_for([0, *range(30, 35)], max_children=4)
    assert proposal.summary.startswith("New category “Winter Gear” under “Rest”")


def test_a_limit_that_stands_in_the_way_is_named_as_the_cause():
    with pytest.raises(Refused, match="6 categories, over the limit of 5"):
        proposal_for(range(30, 35), max_categories=5)


def test_a_limit_that_was_passed_already_is_no_obstacle():
    proposal, _ = proposal_for(range(30, 35), max_categories=2)
    assert len(proposal.tree) == 6


@pytest.mark.parametrize("variant", VARIANTS)
def test_any_search_gets_covered_within_locks_rules_and_bounds(variant):
    rng = np.random.default_rng(0)
    proposals = 0
    for round_ in range(25):
        branches = int(rng.integers(1, 3))
        tree, problem = random_shop(rng, branches, products=20)
        if round_ % 2:
            tree = edits.lock(tree, rng.choice(tree.labels.ids[1:]), Lock(rng.integers(1, 3)))
        live = Live.of(tree, problem, Yardstick(threshold=0.6, max_branches=branches, **variant))
        for row in np.flatnonzero(~live.coverage.covered)[:2]:
            try:
                after = live.step(cover(live, problem.sets.take(np.array([row])), BuildSettings(), first_id=50).tree)
            except Refused:
                assert tree.frozen.any()
                continue
            proposals += 1
            assert after.coverage.covered[row]
            after.tree.validate(problem.catalog.bounds(branches))
            assert_locks_and_rules_hold(tree, after.tree, problem.catalog)
    assert proposals > 15
