"""Choosing among the possible homes of new products so that searches stay covered."""

import numpy as np

from algorithms.arrays import Floats, Ints, Longs, Rows
from algorithms.compiled import kernel
from algorithms.demand.coverage import Coverage
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

# Per sweep, how far short a cover may be and still attract products, as a share of the new ones that could mend it.
# It ends at nothing, so that a product which mends no cover goes back to its best home.
PATIENCE = np.array([1, 1, 0.5, 0.5, 0.2, 0.2, 0.1, 0.05, 0.02, 0, 0])


def hold_covers(
    tree: Tree, sets: Sets, coverage: Coverage, yardstick: Yardstick, searches: Rows, options: Rows
) -> Ints:
    """Per new product, the first of its `options` that costs no cover, or the one that mends the most.

    The tree lacks the new products, `searches` are the sets that find each, and `coverage` says which category is to
    cover which set. Options are in order of preference. Sets that no placement could cover are given up at once.
    """
    test = CoverTest.of(sets, yardstick)
    slack = test.slack(coverage.shared, coverage.category_sizes)
    reach = test.gain * np.bincount(searches.values, minlength=len(sets))
    held = np.flatnonzero(coverage.covered & (slack + reach >= 0))
    guards = Rows.from_pairs(coverage.category[held], held, len(tree))
    homes = np.full(len(options), ROOT, np.int32)
    for patience in PATIENCE:
        _sweep(
            (options.offsets, options.values, searches.offsets, searches.values),
            (tree.parent, guards.offsets, guards.values),
            (slack, test.gain, test.loss, sets.weights, patience * (reach + test.gain)),
            homes,
        )
    return homes


@kernel
def _sweep(
    products: tuple[Longs, Ints, Longs, Ints],
    paths: tuple[Ints, Longs, Ints],
    covers: tuple[Longs, Longs, Longs, Floats, Floats],
    homes: Ints,
) -> None:
    """Lift each product out of the tree in turn, and put it where the covers along the path are worth the most."""
    option_offsets, options, search_offsets, searches = products
    parent, guard_offsets, guards = paths
    slack, gain, loss, weights, patience = covers
    finds = np.full(len(slack), -1, np.int32)
    for product in range(len(homes)):
        for search in searches[search_offsets[product] : search_offsets[product + 1]]:
            finds[search] = product
        for sign in (-1, 1):
            node = homes[product]
            while node != ROOT:
                for cover in guards[guard_offsets[node] : guard_offsets[node + 1]]:
                    slack[cover] += sign * (gain[cover] if finds[cover] == product else -loss[cover])
                node = parent[node]
            best = -np.inf
            for entry in range(option_offsets[product], option_offsets[product + 1] if sign < 0 else 0):
                node, worth = options[entry], 0.0
                while node != ROOT:
                    for cover in guards[guard_offsets[node] : guard_offsets[node + 1]]:
                        after = slack[cover] + (gain[cover] if finds[cover] == product else -loss[cover])
                        worth += weights[cover] * (_hope(after, patience[cover]) - _hope(slack[cover], patience[cover]))
                    node = parent[node]
                if worth > best + 1e-12:
                    best, homes[product] = worth, options[entry]


@kernel
def _hope(slack: int, patience: float) -> float:
    """1 for a cover that holds, and for one that does not, the less the further short it is."""
    return 1.0 if slack >= 0 else 0.9 * patience / (patience - slack)
