from itertools import combinations

import numpy as np

from algorithms.arrays import Rows
from algorithms.demand.intermediate import with_intermediates
from algorithms.tree import Tree


def naive_groups(wanted):
    """The siblings beneath each intermediate category, by recomputing every overlap at every step."""
    groups = {index: ({index}, set(products)) for index, products in enumerate(wanted) if index}
    made = []

    def priority(pair):
        one, other = (groups[key][1] for key in pair)
        return -len(one & other) / min(len(one), len(other)), wanted.sizes[list(pair)].max(), *pair

    while len(groups) > 2:
        share, _, *pair = min(map(priority, combinations(groups, 2)))
        if not share:
            break
        small, large = sorted(pair, key=lambda key: len(groups[key][1]))
        groups[large] = tuple(map(set.union, groups[large], groups.pop(small)))
        made.append(sorted(groups[large][0]))
    return sorted(made)


def test_siblings_join_as_they_would_if_every_overlap_were_recomputed():
    rng = np.random.default_rng(0)
    for _ in range(100):
        wanted = Rows.from_lists([[]] + [rng.choice(40, rng.integers(1, 9), replace=False) for _ in range(11)])
        # Each category holds the product of its own number, by which it is recognised afterwards.
        flat = Tree.assemble([-1] + [0] * 11, Rows.from_lists([[number] for number in range(12)]), 40)
        tree = with_intermediates(flat, wanted)
        added = np.flatnonzero(tree.own.sizes == 0)
        assert sorted(tree.products(category).tolist() for category in added) == naive_groups(wanted)


def test_only_siblings_join():
    wanted = Rows.from_lists([[], [0], [1], [2], [1, 3], [4]])
    tree = Tree.assemble([-1, 0, 1, 0, 0, 0], Rows.from_lists([[]] * 6), 5)
    assert len(with_intermediates(tree, wanted)) == len(tree)
