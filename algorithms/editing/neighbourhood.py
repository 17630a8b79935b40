"""The part of a tree that covering one more set disturbs, as a small problem for the local search."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, flags_of
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.editing.live import Live
from algorithms.editing.reshaping import held_by_locks
from algorithms.settings import Yardstick
from algorithms.tree import Tree

MOST_PAIRS = 200_000  # of a covered set and one of its products: what can be searched while a user waits
NEGLIGIBLE = 0.03  # of the set: branches that together hold no more are left alone
INVOLVED = 1 / 3  # an uncovered set may move in if this share of it lies where room is made
UNTRIED = 0.9  # of its weight, so that a cover is not traded for one that is barely better


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    host: int  # the category that all of it lies beneath: the root, or a locked one
    movable: Flags  # per category
    pool: Ints  # the products that may move
    borrowed: Flags  # per product: it is in the pool, but the covers that hold it are not among the sets
    sets: Sets  # the asked one first, with a weight that outbids the others
    levels: int  # how deep their covers may nest; 0 for no limit

    @classmethod
    def around(cls, live: Live, asked: Sets, shared: Longs, max_depth: int) -> Neighbourhood | None:
        """`shared` counts the asked set's products in each category. None if locks leave too few of them."""
        tree, coverage, found = live.tree, live.coverage, asked.products[0]
        host = int(tree.nearest(tree.frozen)[np.flatnonzero(2 * shared > len(found))[-1]])
        reachable = tree.inside(host) & ~held_by_locks(tree, host) & ~tree.sealed
        loose = reachable & (tree.subtree_sums(tree.frozen) == 0) & (tree.depth > tree.depth[host])
        covering = loose & flags_of(coverage.category[coverage.covered], len(tree))
        disturbed, vacant = _disturbed(live, covering, shared, len(found)), reachable & (tree.path_sums(covering) == 0)

        pool, wanted = _products_of(tree, disturbed | vacant), flags_of(found, tree.product_count)
        borrowed = np.zeros_like(pool)
        if not _within_reach(asked, pool, live.yardstick)[0]:
            borrowed = wanted & _products_of(tree, reachable) & ~pool
        pool |= borrowed
        if not _within_reach(asked, pool, live.yardstick)[0]:
            return None
        standing = live.problem.sets.take(np.flatnonzero((coverage.earned > 0) & disturbed[coverage.category]))
        rivals = standing + _waiting(live, asked, pool, _products_of(tree, disturbed) | (wanted & pool))
        sets = replace(asked, weights=np.array([1 + rivals.weights.sum()])) + rivals

        spare_levels = max(max_depth - tree.depth[disturbed].max(initial=tree.depth[host]), 0)
        levels = max_depth and max(int(tree.path_sums(covering & disturbed).max() + spare_levels), 1)
        movable = loose & (tree.subtree_sums(~(disturbed | vacant)) == 0)
        return cls(host, movable, np.flatnonzero(pool).astype(np.int32), borrowed, sets, levels)


def _disturbed(live: Live, covering: Flags, shared: Longs, size: int) -> Flags:
    """Whole branches, each from a covering category down: those that the set cuts deepest, as far as time allows."""
    tree, coverage = live.tree, live.coverage
    pairs = tree.subtree_sums(np.bincount(coverage.category, coverage.set_sizes * coverage.covered, len(tree)))
    small = covering & (pairs <= MOST_PAIRS / 2)
    tops = np.flatnonzero(small & (tree.path_sums(small) == 1) & (shared > 0))
    tops = tops[np.argsort(-shared[tops] / pairs[tops], kind="stable")]
    spare = NEGLIGIBLE * size if live.yardstick.similarity in ("jaccard", "f1") else 0
    taken = (np.cumsum(pairs[tops]) <= MOST_PAIRS) & (np.cumsum(shared[tops][::-1])[::-1] > spare)
    return tree.path_sums(flags_of(tops[taken], len(tree))) > 0


def _waiting(live: Live, asked: Sets, pool: Flags, involved: Flags) -> Sets:
    """The other uncovered sets that could use the room which is made."""
    sets = live.problem.sets
    sets = sets.take(np.flatnonzero(~live.coverage.covered & (sets.weights > 0) & (sets.texts != asked.texts[0])))
    sets = sets.take(np.flatnonzero(sets.products.among(involved).sizes > INVOLVED * sets.products.sizes))
    sets = sets.take(np.flatnonzero(_within_reach(sets, pool, live.yardstick)))
    return replace(sets, weights=UNTRIED * sets.weights)


def _products_of(tree: Tree, categories: Flags) -> Flags:
    return flags_of(tree.own.values[np.repeat(categories, tree.own.sizes)], tree.product_count)


def _within_reach(sets: Sets, pool: Flags, yardstick: Yardstick) -> Flags:
    available = sets.products.among(pool).sizes
    return CoverTest.of(sets, yardstick).slack(available, available) >= 0
