import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.build import build
from algorithms.catalog import Catalog
from algorithms.demand.coverage import measure
from algorithms.demand.search.crowds import without_crowds
from algorithms.demand.sets import Sets
from algorithms.problem import Problem
from algorithms.settings import BuildSettings
from tests.oracles import naive_similarity

PRODUCTS = 500


def sets_of(found, weights=None):
    return Sets.of([f"search {n}" for n in range(len(found))], Rows.from_lists(found), weights)


def crowd(count):
    """The first set, and sets that each lack two of its hundred products."""
    pairs = np.random.default_rng(0).permuted(np.tile(np.arange(100), (count - 1, 1)), axis=1)[:, :2]
    return [range(100), *(np.setdiff1d(range(100), pair) for pair in pairs)]


def test_a_few_near_duplicates_stay_apart():
    sets = sets_of(crowd(20))
    assert without_crowds(sets, PRODUCTS, BuildSettings()) is sets


@pytest.mark.parametrize("similarity", ["jaccard", "f1", "perfect-recall"])
def test_a_category_that_covers_the_leader_covers_its_crowd(similarity):
    found = crowd(200)
    merged = without_crowds(sets_of(found), PRODUCTS, BuildSettings(similarity=similarity))
    assert merged.weights.tolist() == [200]
    categories = [set(range(missing, 100 + extra)) for missing in range(0, 35, 2) for extra in range(0, 50, 2)]
    covers = [one for one in categories if naive_similarity(similarity, set(found[0]), one) >= merged.thresholds[0]]
    assert len(covers) > 10
    assert min(naive_similarity(similarity, set(results), one) for results in found for one in covers) >= 0.8


def test_a_crowd_outweighs_a_rival_that_is_heavier_than_a_branch_full_of_it():
    sets = sets_of([*crowd(200), range(50, 150)], [1] * 200 + [150])
    settings = BuildSettings(effort="quick")
    built = build(Problem(Catalog.of_ids([str(n) for n in range(PRODUCTS)]), sets), settings)
    assert measure(built.tree, sets, settings).score == 200 / 350
    assert not built.optimal
