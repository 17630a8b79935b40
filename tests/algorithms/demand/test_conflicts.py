from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from algorithms.demand.conflicts import Leeway, find_conflicts, ranking
from algorithms.settings import Yardstick
from tests.oracles import VARIANTS, naive_similarity, problem_of, random_problem, shirts


def rivals_of(sets, one, yardstick):
    shared = np.array([len(set(found) & set(sets.products[one])) for found in sets.products])
    return np.flatnonzero(Leeway.of(sets, yardstick).in_conflict(one, np.arange(len(sets)), shared, shared))


def ranked_conflicts(problem, yardstick, branches=1):
    ranked = problem.sets.take(ranking(problem.sets))
    return ranked, find_conflicts(ranked, problem.catalog.bounds(branches), yardstick)


def coverable_at_once(one, other, similarity, thresholds):
    """Try every pair of categories that a tree can hold: disjoint, or one inside the other."""
    products = sorted(one | other)
    subsets = [set(subset) for size in range(len(products)) for subset in combinations(products, size + 1)]
    covers = [
        [subset for subset in subsets if naive_similarity(similarity, found, subset) >= Fraction(str(threshold))]
        for found, threshold in zip((one, other), thresholds, strict=True)
    ]
    return any(a <= b or b <= a or not a & b for a, b in product(*covers))


def test_sets_rank_by_size_and_then_lightest_first():
    sets = problem_of({"heavy": ("ab", 9), "large": ("abc", 5), "light": ("bc", 1)}).sets
    assert sets.texts[ranking(sets)].tolist() == ["large", "light", "heavy"]


def test_the_shirts_conflict_as_in_figure_4():
    ranked, conflicts = ranked_conflicts(shirts(), Yardstick(similarity="exact"))
    assert sorted(ranked.texts[conflicts.pairs].tolist()) == [
        ["black shirt", "nike shirt"],
        ["long sleeve shirt", "black shirt"],
        ["long sleeve shirt", "nike shirt"],
    ]
    assert not len(conflicts.triples)


def test_example_3_2_is_a_conflict_of_three_and_of_no_two():
    problem = problem_of({"q1": ("acdef", 1), "q2": ("ab", 1), "q3": ("bgh", 1)})
    ranked, conflicts = ranked_conflicts(problem, Yardstick(similarity="perfect-recall", threshold=0.61))
    assert ranked.texts[conflicts.triples].tolist() == [["q1", "q2", "q3"]]
    assert not len(conflicts.pairs)


def test_two_sets_beneath_a_third_are_no_conflict():
    problem = problem_of({"all": ("abcd", 1), "left": ("ab", 1), "right": ("cd", 1)})
    assert not len(ranked_conflicts(problem, Yardstick(similarity="exact"))[1].triples)


def test_products_that_may_sit_in_two_branches_cause_no_conflict():
    assert not len(ranked_conflicts(shirts(), Yardstick(similarity="exact"), branches=2)[1].pairs)


@pytest.mark.parametrize("similarity", ["jaccard", "f1", "perfect-recall"])
def test_a_conflict_is_exactly_a_pair_that_no_tree_covers(similarity):
    rng = np.random.default_rng(0)
    for _ in range(150):
        problem = random_problem(rng, products=7, searches=2)
        sets = problem.sets
        sets.thresholds[:] = rng.choice([0.6, 0.75, 0.8, 0.9, 1], 2)
        rivals = rivals_of(sets, 0, Yardstick(similarity=similarity))
        possible = coverable_at_once(*(set(found) for found in sets.products), similarity, sets.thresholds)
        assert rivals.tolist() == ([] if possible else [1])


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_one_against_the_others_agrees_with_all_pairs(variant):
    problem, yardstick = random_problem(np.random.default_rng(1), 20, 15), Yardstick(**variant, threshold=0.9)
    ranked, conflicts = ranked_conflicts(problem, yardstick)
    found = [[one, rival] for one in range(15) for rival in rivals_of(ranked, one, yardstick)]
    assert sorted(conflicts.pairs.tolist()) == [pair for pair in found if pair[0] < pair[1]] != []
