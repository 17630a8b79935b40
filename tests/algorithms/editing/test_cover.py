from contextlib import suppress
from dataclasses import replace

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
from tests.algorithms.editing.shops import assert_locks_and_rules_hold, assert_same, outline_of, random_shop, tree_of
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


def covering(asked, tree, results, weighted=None, **settings):
    """The searches covered afterwards, and the tree. `results` has each search's products and weight."""
    found, weights = zip(*results.values(), strict=True)
    sets = Sets.of(list(results), Rows.from_lists(found), weights)
    settings = BuildSettings(**settings)
    live = Live.of(tree, Problem(Catalog.of_ids([str(n) for n in range(tree.product_count)]), sets), settings)
    weighted = weighted and replace(sets, weights=np.array(weighted, float))
    after = cover(live, sets.take(np.flatnonzero(sets.texts == asked)), settings, 50, weighted).tree
    return set(sets.texts[live.step(after).coverage.covered]), after


SHOES = tree_of({"": [], "Shoes": [], "Shoes/Men": range(20), "Shoes/Women": range(20, 40), "Hats": range(40, 90)})
ROAD, TRAIL = [*range(10), *range(20, 30)], [*range(10, 20), *range(30, 40)]
BY_AUDIENCE = {"shoes": (range(40), 9), "men": (range(20), 5), "women": (range(20, 40), 5), "road": (ROAD, 1)}


def test_the_room_that_is_made_goes_to_a_search_that_was_waiting():
    covered, after = covering("road", SHOES, BY_AUDIENCE | {"trail": (TRAIL, 4), "caps": (range(40, 50), 7)})
    assert covered == {"shoes", "road", "trail"}  # "caps" was to be had all along, and nobody asked for it
    assert outline_of(after)[1:] == [
        ("Shoes", []),
        ("Shoes/Road", ROAD),
        ("Shoes/Trail", TRAIL),
        ("Hats", [*range(40, 90)]),
    ]


def test_a_cover_that_is_free_leaves_all_else_in_place():
    _, after = covering("red", SHOES, BY_AUDIENCE | {"red": (range(8), 1), "blue": (range(20, 28), 3)})
    before = dict(outline_of(SHOES)) | {"Shoes/Men": [*range(8, 20)], "Shoes/Men/Red": [*range(8)]}
    assert dict(outline_of(after)) == before


def test_a_category_that_nearly_matches_and_covers_nothing_is_reused():
    _, after = covering("headwear", SHOES, {"headwear": (range(40, 72), 1)})
    assert after.labels.ids.tolist() == SHOES.labels.ids.tolist()


def test_a_weight_that_the_user_raised_earlier_decides_which_cover_goes():
    results = {
        "boots": (range(10), 5),
        "hats": (range(10, 20), 1),
        "mix": ([*range(5), *range(10, 15), *range(30, 35)], 1),
    }
    assert covering("mix", TREE, results)[0] == {"boots", "mix"}
    assert covering("mix", TREE, results, weighted=[5, 50, 1])[0] == {"hats", "mix"}


def test_a_product_in_two_branches_leaves_the_lighter_one():
    halves = {"Men": range(20), "Women": range(20, 40), "Red": range(0, 40, 2), "Blue": range(1, 40, 2)}
    results = {name.lower(): (found, 1 if name in ("Red", "Blue") else 9) for name, found in halves.items()}
    tree, results = tree_of({"": range(40, 90)} | halves), results | {"road": (ROAD, 1), "trail": (TRAIL, 3)}
    assert covering("road", tree, results, max_branches=2)[0] == {"men", "women", "road", "trail"}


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


def test_namesakes_that_become_siblings_are_told_apart_by_where_they_were():
    tree = tree_of(
        {"": [], "Men": range(10, 40), "Men/Boots": range(5), "Women": range(40, 70), "Women/Boots": range(5, 10)}
    )
    results = {"men's boots": (range(5), 3), "women's boots": (range(5, 10), 3), "footwear": (range(10), 1)}
    covered, after = covering("footwear", tree, results)
    assert covered == set(results)
    assert {"Footwear/Boots (Men)", "Footwear/Boots (Women)"} <= dict(outline_of(after)).keys()


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_tree_that_is_at_its_limits_stays_within_them_and_the_same_cover_comes_twice(variant):
    rng = np.random.default_rng(1)
    proposals = 0
    for _ in range(15):
        branches = int(rng.integers(1, 4))
        tree, problem = random_shop(rng, branches, products=30, categories=10)
        live = Live.of(tree, problem, Yardstick(threshold=0.7, max_branches=branches, **variant))
        limits = BuildSettings(max_depth=int(tree.depth.max()), max_children=int(tree.children.sizes.max()))
        for row in np.flatnonzero(~live.coverage.covered)[:2]:
            with suppress(Refused):
                previewed, applied = (
                    cover(live, problem.sets.take(np.array([row])), limits, 50).tree for _ in range(2)
                )
                proposals += 1
                assert_same(previewed, applied)
                assert applied.depth.max() <= limits.max_depth
                assert applied.children.sizes.max() <= limits.max_children
    assert proposals > 15
