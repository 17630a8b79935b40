"""Choosing among the possible homes of products so that searches stay covered."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs, Rows
from algorithms.compiled import Index, kernel
from algorithms.demand.coverage import Coverage
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

Lists = tuple[Longs, Ints]  # the offsets and values of Rows
Paths = tuple[Ints, Longs, Ints]  # per category its parent, and as Lists the sets that it is to cover
Covers = tuple[Longs, Longs, Longs, Floats, Floats]  # per set: slack, gain, loss, weight, patience

# Per sweep, how far short a cover may be and still attract products, as a share of what is within its reach.
# It ends at nothing, so that a product which mends no cover goes back to its best home.
PATIENCE = np.array([1, 1, 0.5, 0.5, 0.2, 0.2, 0.1, 0.05, 0.02, 0, 0])


@dataclass(frozen=True, eq=False)
class Guards:
    """Sets that are each to be covered by a given category, and how they fare while products move."""

    paths: Paths
    test: CoverTest
    slack: Longs  # per set; sweeps keep it up to date

    @classmethod
    def of(cls, tree: Tree, test: CoverTest, coverage: Coverage, held: Flags) -> Guards:
        guards = Rows.from_pairs(coverage.category[held], np.flatnonzero(held), len(tree))
        slack = test.slack(coverage.shared, coverage.category_sizes)
        return cls((tree.parent, guards.offsets, guards.values), test, slack)

    def sweep(self, homes: Ints, options: Rows, searches: Rows, weights: Floats, patience: Floats) -> None:
        """Change each of the `homes` to the first of its options that serves the covers best."""
        covers = self.slack, self.test.gain, self.test.loss, weights, patience
        _sweep((options.offsets, options.values), (searches.offsets, searches.values), self.paths, covers, homes)


def hold_covers(
    tree: Tree, sets: Sets, coverage: Coverage, yardstick: Yardstick, searches: Rows, options: Rows
) -> Ints:
    """Per new product, the first of its `options` that costs no cover, or the one that mends the most.

    The tree lacks the new products, `searches` are the sets that find each, and `coverage` says which category is to
    cover which set. Options are in order of preference. Sets that no placement could cover are given up at once.
    """
    test = CoverTest.of(sets, yardstick)
    reach = test.gain * np.bincount(searches.values, minlength=len(sets))
    held = coverage.covered & (test.slack(coverage.shared, coverage.category_sizes) + reach >= 0)
    guards, homes = Guards.of(tree, test, coverage, held), np.full(len(options), ROOT, np.int32)
    for patience in PATIENCE:
        guards.sweep(homes, options, searches, sets.weights, patience * (reach + test.gain))
    return homes


@kernel
def _sweep(options: Lists, searches: Lists, paths: Paths, covers: Covers, homes: Ints) -> None:
    """Lift each product out of the tree in turn, and put it where the covers along the path gain the most."""
    gain, loss = covers[1:3]
    change = -loss  # of each cover's slack, when the product at hand enters its category
    for product in range(len(homes)):
        found = searches[1][searches[0][product] : searches[0][product + 1]]
        for search in found:
            change[search] = gain[search]
        _shift(homes[product], np.int64(-1), change, paths, covers[0])
        best = -np.inf
        for option in options[1][options[0][product] : options[0][product + 1]]:
            worth = _worth(option, change, paths, covers)
            if worth > best + 1e-12:
                best, homes[product] = worth, option
        _shift(homes[product], np.int64(1), change, paths, covers[0])
        for search in found:
            change[search] = -loss[search]


@kernel
def _shift(node: int, sign: Index, change: Longs, paths: Paths, slack: Longs) -> None:
    parent, offsets, guards = paths
    while node != ROOT:
        for cover in guards[offsets[node] : offsets[node + 1]]:
            slack[cover] += sign * change[cover]
        node = parent[node]


@kernel
def _worth(node: int, change: Longs, paths: Paths, covers: Covers) -> float:
    parent, offsets, guards = paths
    slack, _, _, weights, patience = covers
    worth = 0.0
    while node != ROOT:
        for cover in guards[offsets[node] : offsets[node + 1]]:
            after = _hope(slack[cover] + change[cover], patience[cover])
            worth += weights[cover] * (after - _hope(slack[cover], patience[cover]))
        node = parent[node]
    return worth


@kernel
def _hope(slack: int, patience: float) -> float:
    """1 for a cover that holds, and for one that does not, the less the further short it is."""
    return 1.0 if slack >= 0 else 0.9 * patience / (patience - slack)
