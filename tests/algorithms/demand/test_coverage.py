import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.demand.coverage import measure, overlaps
from algorithms.demand.sets import Sets
from algorithms.settings import Yardstick
from algorithms.tree import Tree
from tests.oracles import VARIANTS, members, naive_score, random_problem, random_tree


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_fast_scoring_equals_naive_scoring(variant):
    rng = np.random.default_rng(0)
    for _ in range(150):
        sets, tree = random_problem(rng).sets, random_tree(rng, branches=rng.integers(1, 4))
        sets.thresholds[0] = 0.4
        yardstick = Yardstick(**variant, threshold=rng.choice([0.3, 0.5, 0.6, 0.8, 1]))
        assert measure(tree, sets, yardstick).score == pytest.approx(naive_score(members(tree), sets, yardstick))


def test_overlaps_count_a_product_in_several_branches_once():
    rng = np.random.default_rng(1)
    for _ in range(50):
        products, tree = random_problem(rng).sets.products, random_tree(rng, branches=3)
        expected = [[len(held.intersection(found)) for held in members(tree)] for found in products]
        assert overlaps(tree, products).toarray().tolist() == expected


def test_a_similarity_equal_to_the_threshold_covers_and_an_empty_set_does_not_count():
    sets = Sets.of(["four of five", "nothing"], Rows.from_lists([[0, 1, 2, 3], []]))
    coverage = measure(Tree.flat(5), sets, Yardstick(threshold=0.8))
    assert coverage.covered.tolist() == [True, False]
    assert coverage.score == 1
