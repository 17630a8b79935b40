"""Which sets no tree can cover at once: lines 1 to 8 of Algorithm 1."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Ints, Longs, Rows
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.settings import Yardstick

HUB_SETS = 1000  # a product in more sets than this would make the pairs quadratic, and is left out of them
MOST_TRIPLES = 10_000_000  # examined; beyond that, the sets with the most partners are passed over


class Leeway(NamedTuple):
    """Per set, how far a category may stray from it and still cover it."""

    fewest: Longs  # of its products that a cover holds
    spare: Longs  # of its available products that a cover can do without; negative when too few are available
    strangers: Longs  # other products that a cover can hold beside all of those

    @classmethod
    def of(cls, sets: Sets, yardstick: Yardstick, bounds: Ints | None = None) -> Leeway:
        """A product whose bound is 0 is not available."""
        gain, loss, need = CoverTest.of(sets, yardstick)
        available = (sets.products if bounds is None else sets.products.among(bounds > 0)).sizes
        fewest = -(-need // gain)
        return cls(fewest, available - fewest, (gain * available - need) // loss)

    def separately(self, one: Ints | int, other: Ints, contested: Longs) -> Flags:
        """Whether two sets can be covered on different branches, when only one of them can have those products."""
        return contested <= self.spare[one] + self.spare[other]

    def together(self, upper: Ints | int, lower: Ints | int, shared: Longs) -> Flags:
        """Whether one set can be covered above another."""
        return self.fewest[lower] - shared <= self.strangers[upper]

    def in_conflict(self, one: int, others: Ints, shared: Longs, contested: Longs) -> Flags:
        """Whether no tree covers both sets: on different branches, or with either above the other."""
        nested = self.together(one, others, shared) | self.together(others, one, shared)
        return ~nested & ~self.separately(one, others, contested)


@dataclass(frozen=True, eq=False)
class Conflicts:
    """Among ranked sets. Each row lists sets, and a pair has the upper, larger set first."""

    pairs: Ints
    triples: Ints
    nested: Ints  # pairs that can be covered on one branch only
    complete: bool  # no pair was missed for the sake of a hub product


def ranking(sets: Sets) -> Longs:
    """The sets from largest to smallest, and among equals from lightest to heaviest."""
    return np.lexsort((sets.weights, -sets.products.sizes))


def find_conflicts(ranked: Sets, bounds: Ints, yardstick: Yardstick) -> Conflicts:
    """The 2-conflicts and 3-conflicts of sets that stand in the order of `ranking`."""
    counted = ~hubs(ranked.products, len(bounds))
    overlap = shared_products(ranked.products, counted & (bounds > 0))
    upper, lower, shared = overlap.row, overlap.col, overlap.data
    contested = shared
    if len(shared) and (bounds > 1).any():
        contested = shared_products(ranked.products, counted & (bounds == 1)).tocsr()[upper, lower]
    leeway = Leeway.of(ranked, yardstick, bounds)
    apart, together = leeway.separately(upper, lower, contested), leeway.together(upper, lower, shared)
    pairs = np.column_stack((upper, lower)).astype(np.int32)
    nested = pairs[together & ~apart]
    triples = _triples(nested, pairs[~apart], len(ranked))
    return Conflicts(pairs[~together & ~apart], triples, nested, complete=bool(counted.all()))


def hubs(products: Rows, product_count: int) -> Flags:
    return np.bincount(products.values, minlength=product_count) > HUB_SETS


def shared_products(products: Rows, counted: Flags) -> sparse.coo_array:
    """For each pair of sets, the earlier one as the row: how many of the counted products they share, if any."""
    matrix = products.among(counted).matrix(len(counted))
    return sparse.triu(matrix @ matrix.T, k=1, format="coo")


def _triples(nested: Ints, inseparable: Ints, count: int) -> Ints:
    """Two sets that belong on different branches, and a third that is nested with both, and beneath at least one."""
    partners = Rows.from_pairs(nested.ravel(), nested[:, ::-1].ravel(), count)
    work = np.bincount(nested[:, 1], minlength=count) * partners.sizes
    cheapest = np.argsort(work, kind="stable")
    affordable = cheapest[np.cumsum(work[cheapest]) <= MOST_TRIPLES]
    links = nested[np.isin(nested[:, 1], affordable)]
    thirds = partners.take(links[:, 1])
    triples = np.column_stack((links[thirds.owners()], thirds.values))
    triples = triples[triples[:, 0] < triples[:, 2]]
    key = np.array([count, 1], np.int64)
    return triples[~np.isin(triples[:, ::2] @ key, inseparable @ key)]
