from fractions import Fraction

import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.catalog import Catalog
from algorithms.demand.merging import for_building, near_duplicates
from algorithms.demand.preparation import Preparation
from algorithms.demand.sets import Sets
from algorithms.problem import Problem
from algorithms.settings import Yardstick
from tests.oracles import naive_similarity


def sets_of(*ranges, weights=None):
    return Sets.of([f"Search {n}" for n in range(len(ranges))], Rows.from_lists(ranges), weights)


def test_near_duplicates_become_the_heaviest_with_their_combined_weight():
    sets = sets_of(range(19), range(20), range(18), [], [], weights=[1, 5, 1, 1, 1])
    problem = Problem(Catalog.of_ids([str(n) for n in range(20)]), sets)
    merged = for_building(problem, Preparation(merge_similar=True), Yardstick()).sets
    assert (merged.products.sizes.tolist(), merged.weights.tolist()) == ([20, 18, 0, 0], [6, 1, 1, 1])
    assert for_building(problem, Preparation(merge_similar=False), Yardstick()) is problem


def test_spared_searches_and_those_with_another_threshold_stay_apart():
    sets = sets_of(*[range(5)] * 4)
    sets.thresholds[2] = 0.5
    assert near_duplicates(sets, Yardstick(), {"search 1"}).tolist() == [0, 1, 2, 0]


@pytest.mark.parametrize("similarity", ["jaccard", "f1", "perfect-recall", "exact"])
@pytest.mark.parametrize("threshold", ["0.05", "0.4", "0.8"])
def test_merging_equals_comparing_every_pair(similarity, threshold):
    rng = np.random.default_rng(0)
    found = [set(np.flatnonzero(rng.random(24) < rng.uniform(0.5, 1.05)).tolist()) for _ in range(80)]
    needed = 1 if similarity == "exact" else (Fraction(threshold) + 3) / 4
    expected = {}
    for heavy in range(len(found)):
        if expected.setdefault(heavy, heavy) == heavy:
            for other in range(heavy, len(found)):
                if naive_similarity(similarity, found[other], found[heavy]) >= needed:
                    expected.setdefault(other, heavy)
    leaders = near_duplicates(sets_of(*map(list, found)), Yardstick(similarity=similarity, threshold=float(threshold)))
    assert dict(enumerate(leaders.tolist())) == expected
    assert len(set(expected.values())) < len(found)
