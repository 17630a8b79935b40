"""The problem as the local search sees it.

Each set has a node, which is in the tree while the set is covered. Node 0 is the root, and has no set. Products that
are in the same sets are interchangeable, and move together as a chunk.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from algorithms.arrays import Floats, Ints, Longs, Rows
from algorithms.compiled import widened
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.settings import Yardstick

UNCOVERED = widened(-1)
MOST_NESTED = 64  # nodes on one branch, whatever the limit on levels
CHUNK_SHARE = 0.04  # of the smallest set that holds it: larger chunks cannot use up a cover's slack to the last


class Solution(NamedTuple):
    parent: Longs  # per node; UNCOVERED for the root too
    home: Longs  # per chunk: the root, or a covered node whose set holds it
    earned: float = 0.0


@dataclass(frozen=True, eq=False)
class Instance:
    chunks: Rows  # per node, the chunks of its set that are to be had
    chunk_sizes: Longs
    sizes: Longs  # per node, of the whole set
    weights: Floats
    baselines: Floats  # what the set earns without its node
    test: CoverTest
    yardstick: Yardstick
    max_depth: int

    @classmethod
    def of(
        cls,
        sets: Sets,
        baselines: Floats,
        pool: Ints,
        product_count: int,
        yardstick: Yardstick,
        max_depth: int,
        homes: Ints | None = None,
    ) -> tuple[Instance, Rows]:
        """For covering `sets` with the products of `pool`. Also returns each chunk's products.

        Products with different `homes` share no chunk, so that a tree with those homes keeps every cover as a start.
        """
        sets = Sets.of([""], Rows.empty(1), [0]) + sets
        holders = sets.products.transposed(product_count)
        pool = pool[holders.sizes[pool] > 0]
        products = _chunked(holders.take(pool), sets.products.sizes, None if homes is None else homes[pool])
        products = Rows(products.offsets, pool[products.values])
        chunks = holders.take(products.values[products.offsets[:-1]]).transposed(len(sets))
        test, baselines = CoverTest.of(sets, yardstick), np.append(0.0, baselines)
        return cls(
            chunks, products.sizes, sets.products.sizes, sets.weights, baselines, test, yardstick, max_depth
        ), products

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def mean_weight(self) -> float:
        return float(self.weights[1:].mean())

    @cached_property
    def holders(self) -> Rows:
        """Per chunk, the nodes whose sets hold it."""
        return self.chunks.transposed(len(self.chunk_sizes))

    @cached_property
    def shares(self) -> sparse.csr_array:
        """Nodes by chunks: the share of the set that the chunk is."""
        shares = self.chunks.matrix(len(self.chunk_sizes), np.float32)
        shares.data *= self.chunk_sizes[self.chunks.values] / self.sizes[self.chunks.owners()]
        return shares

    def empty(self) -> Solution:
        return Solution(np.full(len(self), UNCOVERED), np.zeros(len(self.chunk_sizes), np.int64))

    def part(self, nodes: Longs, chunks: Longs) -> Instance:
        """Only these nodes, the root first, with only these chunks to be had. Both are ascending."""
        return replace(
            self,
            chunks=Rows.from_matrix(self.shares[nodes][:, chunks]),
            chunk_sizes=self.chunk_sizes[chunks],
            sizes=self.sizes[nodes],
            weights=self.weights[nodes],
            baselines=self.baselines[nodes],
            test=self.test.take(nodes),
        )


def _chunked(holders: Rows, set_sizes: Longs, homes: Ints | None) -> Rows:
    """Group the rows that are equal, in groups small enough for their sets."""
    starts = holders.offsets[:-1]
    keys = np.random.default_rng(0).integers(2**63, size=len(set_sizes), dtype=np.uint64)
    signature = np.add.reduceat(keys[holders.values], starts)
    if homes is not None:
        signature += homes.astype(np.uint64)
    order = np.argsort(signature, kind="stable")
    positions = np.arange(len(order))
    first_equal = np.maximum.accumulate(np.where(signature[order] != np.roll(signature[order], 1), positions, 0))
    largest = np.ceil(CHUNK_SHARE * np.minimum.reduceat(set_sizes[holders.values], starts)).astype(np.int64)
    begins = np.flatnonzero((positions - first_equal) % largest[order] == 0)
    return Rows(np.append(begins, len(order)), order.astype(np.int32))
