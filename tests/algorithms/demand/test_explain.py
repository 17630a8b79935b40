import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.demand.coverage import measure
from algorithms.demand.explain import explain, fewest_moves, unclaimed_products
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.settings import Yardstick
from tests.algorithms.editing.shops import tree_of
from tests.oracles import VARIANTS, naive_score

TREE = tree_of({"": [], "Boots": range(10), "Hats": range(10, 20), "Bags": range(20, 30), "Rest": range(30, 60)})
SEARCHES = Sets.of(["boots", "hats"], Rows.from_lists([range(10), range(10, 20)]), [1, 5])
CROSSING = [0, 1, 2, 3, 10, 11, 12, 13, 14]


def one_set(found):
    return Sets.of(["asked"], Rows.from_lists([found]))


def reason_for(found, yardstick=None):
    yardstick = yardstick or Yardstick()
    bounds = np.full(TREE.product_count, yardstick.max_branches)
    return explain(TREE, SEARCHES, yardstick, measure(TREE, SEARCHES, yardstick), one_set(found), bounds)[0]


@pytest.mark.parametrize(
    ("found", "kind", "words"),
    [
        (range(20, 30), "covered", "“Bags”"),
        ([], "no-results", "no products"),
        ([0, 59], "too-few", "only 2 products"),
        (range(13), "near-miss", "“Boots” would match with 1 product added."),
        (range(30, 50), "near-miss", "“Rest” would match with 5 products taken out."),
        ([0, 1, 10, 11, 20, 21, 30], "scattered", "over 4 top-level categories, with at most 2"),
        (CROSSING, "conflict", "No tree can cover both it and any of “hats” (5 shared), “boots” (4 shared)"),
        ([0, 1, 2, 3, 4, 10, 11, 12, 30, 31], "conflict", "No tree can cover both it and “boots” (5 shared)."),
        ([0, 1, 2, 10, 11, 12, *range(30, 36)], "conflict", "cut across covered searches: “hats” (3 shared), “boots”"),
        (range(30, 40), "unbuilt", "its 10 products"),
    ],
)
def test_each_cause_is_told_in_words(found, kind, words):
    reason = reason_for(found)
    assert reason.kind == kind
    assert words in reason.text


def test_products_that_may_sit_in_a_second_branch_cause_no_conflict():
    assert reason_for(CROSSING, Yardstick(max_branches=2)).rivals == ()


def test_the_reachable_threshold_is_the_highest_that_covers():
    reachable = reason_for(CROSSING).reachable_threshold
    assert reason_for(CROSSING, Yardstick(threshold=reachable)).kind == "covered"
    assert reason_for(CROSSING, Yardstick(threshold=reachable + 0.01)).kind != "covered"
    assert reason_for(CROSSING, Yardstick(similarity="exact")).reachable_threshold is None


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_fewer_moves_would_cover(variant):
    yardstick, asked = Yardstick(threshold=0.7, **variant), one_set(range(8))

    def covers(shared, extra):
        return naive_score([{*range(shared), *range(50, 50 + extra)}], asked, yardstick) > 0

    for shared, extra in np.ndindex(9, 7):
        taken, given = fewest_moves(CoverTest.of(asked, yardstick), 8, np.array([shared]), np.array([shared + extra]))
        options = [
            more + less for more, less in np.ndindex(9 - shared, extra + 1) if covers(shared + more, extra - less)
        ]
        assert covers(shared + taken[0], extra - given[0])
        assert taken[0] + given[0] == min(options)


def test_products_outside_every_covering_category_are_listed():
    everything = SEARCHES + one_set(range(60))
    assert unclaimed_products(TREE, measure(TREE, everything, Yardstick())).tolist() == list(range(20, 60))
