from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.catalog import Catalog
from algorithms.demand.sets import Sets
from algorithms.editing.mending import mended
from algorithms.problem import Problem
from algorithms.settings import Yardstick
from tests.algorithms.editing.shops import assert_locks_and_rules_hold, outline_of, random_shop, tree_of
from tests.oracles import VARIANTS, members, naive_score


def after_mending(outline, found, weights, lost=(0,), **yardstick):
    tree = tree_of(outline)
    sets = Sets.of(list("abc")[: len(found)], Rows.from_lists(found), weights)
    problem = Problem(Catalog.of_ids(list(map(str, range(tree.product_count)))), sets)
    return dict(outline_of(mended(tree, problem, np.isin(range(len(found)), lost), Yardstick(**yardstick))))


SHORT = {"": [], "a": [0, 1, 2], "b": [3, 4, 5, 6, 7, 8, 9]}


def test_no_more_products_move_than_a_cover_lacks():
    tree = after_mending(SHORT, [[0, 1, 2, 8, 9]], [1])
    assert tree["a"] in ([0, 1, 2, 8], [0, 1, 2, 9])


def test_perfect_recall_gets_all_of_its_products():
    assert after_mending(SHORT, [[0, 1, 2, 8, 9]], [1], similarity="perfect-recall")["a"] == [0, 1, 2, 8, 9]


def test_a_near_miss_that_was_not_lost_is_left_alone():
    assert after_mending(SHORT, [[0, 1, 2, 8, 9]], [1], lost=()) == SHORT


def test_a_stranger_rises_one_level():
    outline = {"": [], "top": list(range(5, 20)), "top/a": [0, 1, 2, 3]}
    assert after_mending(outline | {"other": [4]}, [[1, 2, 3]], [1])["top/a"] == [1, 2, 3]


def test_a_heavier_cover_gives_up_a_product_where_it_can_take_another():
    outline = {"": [], "a": [0, 1, 2], "b": [3, 4, 5, 6], "c": [7, 8, 9, 10]}
    tree = after_mending(outline, [[0, 1, 2, 6], [3, 4, 5, 6, 10]], [1, 5])
    assert (tree["a"], tree["b"]) == ([0, 1, 2, 6], [3, 4, 5, 10])


@pytest.mark.parametrize("variant", VARIANTS)
def test_categories_locks_and_rules_stay_and_the_score_never_falls(variant):
    rng, gains = np.random.default_rng(0), 0
    for round_ in range(60):
        yardstick = Yardstick(**variant, threshold=0.6, max_branches=1 + round_ % 2)
        tree, problem = random_shop(rng, yardstick.max_branches)
        tree = tree.relabelled(locks=rng.choice(np.arange(3, dtype=np.int8), len(tree), p=[0.9, 0.05, 0.05]))
        near = [[*list(held)[1:], rng.integers(12)] for held in members(tree)[1:]]
        problem = replace(problem, sets=replace(problem.sets, products=Rows.from_lists(near)))
        after = mended(tree, problem, np.ones(len(near), bool), yardstick)
        after.validate(problem.catalog.bounds(yardstick.max_branches))
        assert_locks_and_rules_hold(tree, after, problem.catalog)
        assert after.labels is tree.labels
        assert (after.sizes > 0)[tree.sizes > 0].all()
        gain = naive_score(members(after), problem.sets, yardstick) - naive_score(
            members(tree), problem.sets, yardstick
        )
        assert gain > 0 or after is tree
        gains += gain > 0
    assert gains > 5
