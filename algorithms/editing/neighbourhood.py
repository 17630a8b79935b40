"""The part of a tree that covering one more set disturbs, as a small problem for the local search."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, Rows, flags_of
from algorithms.demand.coverage import Coverage, measure, overlaps
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.editing.live import Live
from algorithms.editing.reshaping import held_by_locks, products_of
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree, beneath

MOST_PAIRS = 200_000  # of a covered set and one of its products: what can be searched while a user waits
NEGLIGIBLE = 0.03  # of the set: branches that together hold no more are left alone
INVOLVED = 1 / 3  # an uncovered set may move in if this share of it lies where room is made
UNTRIED = 0.9  # of its weight, so that a cover is not traded for one that is barely better


class Part(NamedTuple):
    """What the search works on. It puts each item in one branch, so an item is a product in one of its homes.

    A product with a branch to spare has one more item, in the host.
    """

    products: Ints  # per item
    homes: Ints
    sets: Sets  # of items

    def tree_like(self, tree: Tree, homes: Ints) -> Tree:
        return Tree(tree.parent, Rows.from_pairs(homes, np.arange(len(homes)), len(tree)), tree.labels, len(homes))


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    host: int  # the category that all of it lies beneath: the root, or a locked one
    movable: Flags  # per category
    sets: Sets  # the asked one first, with a weight that outbids the others
    today: Coverage  # of those
    part: Part
    start: Tree  # of items
    pool: Ints  # the items that may move
    borrowed: Flags  # per item: it is held by covers that the search does not see
    levels: int  # how deep the covers may nest; 0 for no limit

    @classmethod
    def around(cls, live: Live, asked: Sets, shared: Longs, max_depth: int) -> Neighbourhood | None:
        """`shared` counts the asked set's products in each category. None if locks leave too few of them."""
        tree, coverage, found = live.tree, live.coverage, asked.products[0]
        host = int(tree.nearest(tree.frozen)[np.flatnonzero(2 * shared > len(found))[-1]])
        reachable = tree.inside(host) & ~held_by_locks(tree, host) & ~tree.sealed
        loose = reachable & (tree.subtree_sums(tree.frozen) == 0) & (tree.depth > tree.depth[host])
        covering = loose & flags_of(coverage.category[coverage.covered], len(tree))
        disturbed = _disturbed(live, covering, shared, len(found))
        opened = disturbed | (reachable & (tree.path_sums(covering) == 0))

        sets = _contenders(live, asked, disturbed, opened)
        today = measure(tree, sets, live.yardstick)
        in_play = products_of(tree, disturbed) | flags_of(sets.products.values, tree.product_count)
        concerned = 2 * overlaps(tree, Rows.from_lists([np.flatnonzero(in_play)])).toarray()[0] >= tree.sizes
        movable = tree.path_sums(loose & concerned & (tree.subtree_sums(~opened) == 0)) > 0
        in_play[: 3 * today.set_sizes.max()] = True  # or the root of so small a part would itself cover a set
        part = _part(live, in_play | products_of(tree, movable), sets, today, host, opened)

        first, pool = part.sets.take(np.array([0])), opened[part.homes]
        if not _within_reach(first, pool, live.yardstick)[0]:
            pool[first.products[0]] |= reachable[part.homes[first.products[0]]]
        if not _within_reach(first, pool, live.yardstick)[0]:
            return None
        start = part.tree_like(tree, np.where(disturbed[part.homes], part.homes, ROOT))
        spare_levels = max(max_depth - tree.depth[disturbed].max(initial=tree.depth[host]), 0)
        levels = max_depth and max(int(tree.path_sums(covering & disturbed).max() + spare_levels), 1)
        items = np.flatnonzero(pool).astype(np.int32)
        return cls(host, movable, sets, today, part, start, items, ~opened[part.homes], levels)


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


def _contenders(live: Live, asked: Sets, disturbed: Flags, opened: Flags) -> Sets:
    """The asked set, the covers in its way, and the other uncovered sets that could use the room which is made."""
    tree, coverage, sets = live.tree, live.coverage, live.problem.sets
    standing = sets.take(np.flatnonzero((coverage.earned > 0) & disturbed[coverage.category]))
    involved = products_of(tree, disturbed) | flags_of(asked.products[0], tree.product_count)
    sets = sets.take(np.flatnonzero(~coverage.covered & (sets.weights > 0) & (sets.texts != asked.texts[0])))
    sets = sets.take(np.flatnonzero(sets.products.among(involved).sizes > INVOLVED * sets.products.sizes))
    sets = sets.take(np.flatnonzero(_within_reach(sets, products_of(tree, opened), live.yardstick)))
    rivals = standing + replace(sets, weights=UNTRIED * sets.weights)
    return replace(asked, weights=np.array([1 + rivals.weights.sum()])) + rivals


def _part(live: Live, in_play: Flags, sets: Sets, today: Coverage, host: int, opened: Flags) -> Part:
    """Of a product's items, a set takes the one that its cover holds, or else the one that is cheapest to move."""
    tree, products = live.tree, np.flatnonzero(in_play).astype(np.int32)
    held = tree.homes.take(products)
    spare = np.flatnonzero(held.sizes < live.problem.catalog.bounds(live.yardstick.max_branches)[products])
    products = products[np.append(held.owners(), spare)]
    homes = np.append(held.values, np.full(len(spare), host, np.int32))
    cost = tree.path_sums(np.bincount(live.coverage.category, live.coverage.earned, len(tree)))
    order = np.lexsort((np.where(opened, cost, np.inf)[homes], products))
    products, homes = products[order], homes[order]

    wanted, cover = sets.products.values, np.where(today.covered, today.category, ROOT)[sets.products.owners()]
    items = cheapest = np.searchsorted(products, wanted)
    for nth in range(held.sizes.max() + bool(len(spare)) - 1, -1, -1):
        item = (cheapest + nth).clip(max=len(products) - 1)
        items = np.where((products[item] == wanted) & beneath(tree, homes[item], cover), item, items)
    return Part(products, homes, replace(sets, products=Rows(sets.products.offsets, items.astype(np.int32))))


def _within_reach(sets: Sets, pool: Flags, yardstick: Yardstick) -> Flags:
    available = sets.products.among(pool).sizes
    return CoverTest.of(sets, yardstick).slack(available, available) >= 0
