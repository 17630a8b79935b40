import numpy as np

from algorithms.publishing.limits import Limits, levels_needed, prune
from tests.oracles import random_tree


def test_the_levels_needed_are_the_fewest_that_meet_krafts_inequality():
    rng = np.random.default_rng(0)
    for _ in range(300):
        width, needs = int(rng.integers(2, 6)), rng.integers(4, size=rng.integers(1, 40)).tolist()
        places = sum(width**need for need in needs)
        assert levels_needed(needs, width) == min(n for n in range(max(needs) + 1, 20) if places <= width**n)


def test_a_depth_limit_keeps_as_much_worth_as_brute_force():
    rng = np.random.default_rng(1)
    for _ in range(40):
        tree, worth, depth = random_tree(rng, categories=8), rng.random(8) + 0.01, int(rng.integers(1, 4))
        choices = (np.array([0, *(bits >> np.arange(7) & 1)]) for bits in range(128))
        best = max(worth @ kept for kept in choices if tree.path_sums(kept).max() <= depth)
        pruned = prune(tree, worth, Limits(depth, 100))
        assert np.isclose(worth[tree.positions(pruned.labels.ids[1:])].sum(), best)
