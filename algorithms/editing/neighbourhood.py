"""The part of a tree that covering one more set disturbs, as a small problem for the local search."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, Rows, flags_of, positions_in
from algorithms.demand.coverage import overlaps
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.editing.live import Live
from algorithms.editing.reshaping import held_by_locks
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

MOST_PAIRS = 200_000  # of a covered set and one of its products: what can be searched while a user waits
NEGLIGIBLE = 0.03  # of the set: branches that together hold no more are left alone
INVOLVED = 1 / 3  # an uncovered set may move in if this share of it lies where room is made
UNTRIED = 0.9  # of its weight, so that a cover is not traded for one that is barely better


class Part(NamedTuple):
    """What the search works on. A product is its position in `products`, so that a large catalog costs nothing."""

    products: Ints
    start: Tree
    sets: Sets
    pool: Ints  # those that may move
    borrowed: Flags  # those of the pool that are held by covers which the search does not see


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    host: int  # the category that all of it lies beneath: the root, or a locked one
    movable: Flags  # per category
    sets: Sets  # the asked one first, with a weight that outbids the others
    levels: int  # how deep their covers may nest; 0 for no limit
    part: Part

    @classmethod
    def around(cls, live: Live, asked: Sets, shared: Longs, max_depth: int) -> Neighbourhood | None:
        """`shared` counts the asked set's products in each category. None if locks leave too few of them."""
        tree, coverage, found = live.tree, live.coverage, asked.products[0]
        host = int(tree.nearest(tree.frozen)[np.flatnonzero(2 * shared > len(found))[-1]])
        reachable = tree.inside(host) & ~held_by_locks(tree, host) & ~tree.sealed
        loose = reachable & (tree.subtree_sums(tree.frozen) == 0) & (tree.depth > tree.depth[host])
        covering = loose & flags_of(coverage.category[coverage.covered], len(tree))
        disturbed, vacant = _disturbed(live, covering, shared, len(found)), reachable & (tree.path_sums(covering) == 0)

        wanted, involved = flags_of(found, tree.product_count), _products_of(tree, disturbed)
        pool = free = involved | _products_of(tree, vacant)
        if not _within_reach(asked, pool, live.yardstick)[0]:
            pool = free | (wanted & _products_of(tree, reachable))
        if not _within_reach(asked, pool, live.yardstick)[0]:
            return None
        standing = live.problem.sets.take(np.flatnonzero((coverage.earned > 0) & disturbed[coverage.category]))
        rivals = standing + _waiting(live, asked, pool, involved | (wanted & pool))
        sets = replace(asked, weights=np.array([1 + rivals.weights.sum()])) + rivals

        spare_levels = max(max_depth - tree.depth[disturbed].max(initial=tree.depth[host]), 0)
        levels = max_depth and max(int(tree.path_sums(covering & disturbed).max() + spare_levels), 1)
        in_play = involved | flags_of(sets.products.values, tree.product_count)
        concerned = 2 * overlaps(tree, Rows.from_lists([np.flatnonzero(in_play)])).toarray()[0] >= tree.sizes
        movable = loose & concerned & (tree.subtree_sums(~(disturbed | vacant)) == 0)
        movable = tree.path_sums(movable) > 0
        return cls(
            host, movable, sets, levels, _part(tree, disturbed, sets, in_play | _products_of(tree, movable), pool, free)
        )


def _part(tree: Tree, disturbed: Flags, sets: Sets, in_play: Flags, pool: Flags, free: Flags) -> Part:
    products = np.flatnonzero(in_play).astype(np.int32)
    homes = tree.homes.take(products).among(disturbed).firsts().clip(min=ROOT)
    start = Tree(tree.parent, Rows.from_pairs(homes, np.arange(len(homes)), len(tree)), tree.labels, len(homes))
    results = Rows(sets.products.offsets, positions_in(products, tree.product_count)[sets.products.values])
    available = np.flatnonzero(pool[products]).astype(np.int32)
    return Part(products, start, replace(sets, products=results), available, ~free[products])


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
