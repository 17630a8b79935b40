"""What changed between any two trees, even with unrelated ids or over different catalogs."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from algorithms.arrays import Flags, Ints, flags_of, positions_in
from algorithms.catalog import Catalog
from algorithms.counterparts import Counterparts
from algorithms.tree import ROOT, Tree, beneath

Positions = NDArray[np.integer]
OTHERS = -1


class Flow(NamedTuple):
    """Products that went from an old category to a new one. OTHERS stands for all the small ones together."""

    source: int
    target: int
    products: int


class Diff(Counterparts):
    """Every array holds positions. Each part is worked out when it is first read."""

    @cached_property
    def added(self) -> Positions:
        """New categories with no predecessor."""
        return np.flatnonzero(self.predecessor < 0)

    @cached_property
    def removed(self) -> Positions:
        """Old categories with no successor."""
        return np.flatnonzero(self.successor < 0)

    @cached_property
    def moved(self) -> Positions:
        """New categories that had another parent."""
        kept = np.flatnonzero(self.predecessor > ROOT)
        return kept[self.successor[self.old.parent[self.predecessor[kept]]] != self.new.parent[kept]]

    @cached_property
    def renamed(self) -> Positions:
        """New categories that had another name."""
        kept = np.flatnonzero(self.predecessor > ROOT)
        return kept[self.old.labels.names[self.predecessor[kept]] != self.new.labels.names[kept]]

    @cached_property
    def destination(self) -> Ints:
        """Per old category, where its shoppers belong now: its successor, else wherever most of its products are."""
        if not len(self.removed):
            return self.successor
        return _heirs(self.old, self.successor, self.predecessor, self.shared, self.old_members.sizes)

    @cached_property
    def origin(self) -> Ints:
        """Per new category, where it came from: the mirror of `destination`."""
        if not len(self.added):
            return self.predecessor
        return _heirs(self.new, self.predecessor, self.successor, self.shared.T, self.new.sizes)

    @cached_property
    def merged(self) -> Positions:
        """Those removed categories that went into another, rather than dissolving into one above them."""
        removed = self.removed[self.old_members.sizes[self.removed] > 0] if len(self.removed) else self.removed
        heir = self.predecessor[self.destination[removed]]
        return removed[(heir < 0) | (heir > removed) | (self.old.end[heir] <= removed)]

    @cached_property
    def split(self) -> Positions:
        """Those added categories that took their own products out of one old category."""
        return self.added[(self.origin[self.added] != ROOT) & (self.new.own.sizes[self.added] > 0)]

    @cached_property
    def left(self) -> tuple[Positions, Positions]:
        """Old categories and old products: the homes that ended, of products that are still in the catalog."""
        categories, products = self.old.own.owners(), self.old.own.values
        still = products if self.numbers is None else self.numbers[products]
        ended = (still >= 0) & ~_lives_in(self.new, self.successor[categories], still)
        return categories[ended], products[ended]

    @cached_property
    def joined(self) -> tuple[Positions, Positions]:
        """New categories and new products: the homes that began, those of new products included."""
        categories, products = self.new.own.owners(), self.new.own.values
        began = ~_lives_in(self.old, self.predecessor[categories], self.old_numbers[products])
        return categories[began], products[began]

    @cached_property
    def old_numbers(self) -> Ints:
        """Per new product, its position in the old catalog, or -1."""
        if self.numbers is None:
            return np.arange(self.new.product_count, dtype=np.int32)
        return positions_in(self.numbers, self.new.product_count + 1)[:-1]  # the spare entry takes the -1s

    @cached_property
    def rehomed_products(self) -> Positions:
        """New products that were in the old catalog too, with other homes."""
        rehomed = flags_of(self.joined[1], self.new.product_count)
        rehomed[self._leavers] = True
        return np.flatnonzero(rehomed & (self.old_numbers >= 0))

    @cached_property
    def moved_products(self) -> Positions:
        """The rehomed products that a shopper no longer finds in a category that they had, or that gained one."""
        moved = flags_of(self.rehomed_products, self.new.product_count)
        moved[self._leavers] = False
        moved[self._leavers[self._levels_down < 0]] = True
        return np.flatnonzero(moved)

    @cached_property
    def sorted_products(self) -> Positions:
        """The rehomed products that have only gone down into a subcategory."""
        lower = flags_of(self._leavers[self._levels_down > 0], self.new.product_count)
        lower[self.moved_products] = False
        return np.flatnonzero(lower)

    @cached_property
    def _leavers(self) -> Positions:
        """The products of `left`, as new ones."""
        return self.left[1] if self.numbers is None else self.numbers[self.left[1]]

    @cached_property
    def _levels_down(self) -> Positions:
        """Per home that ended, how far beneath it the product lives now, or -1 if it is not there at all.

        A category with all of its parent's products lives on in the parent, if it is gone or has the parent's name.
        """
        old, new, homes = self.old, self.new, self.new.homes.take(self._leavers)
        widest = self.successor.copy()
        redundant = (self.successor < 0) | (old.labels.names == old.labels.names[old.parent])
        for node in np.flatnonzero(redundant & (old.parent > ROOT) & (old.sizes == old.sizes[old.parent])).tolist():
            if widest[old.parent[node]] >= 0:
                widest[node] = widest[old.parent[node]]
        levels, owners = np.full(len(homes), -1), homes.owners()
        for heirs in self.successor, widest:
            heir = heirs[self.left[0]][owners]
            inside = (heir >= 0) & beneath(new, homes.values, heir)
            levels[owners[inside]] = (new.depth[homes.values] - new.depth[heir])[inside]
        return levels

    def flows(self, old_under: int = ROOT, limit: int = 12) -> list[Flow]:
        """Where the products of an old category's subcategories went, largest first, with `limit` names a side.

        The targets are the subcategories of its destination, and top-level categories for what went elsewhere.
        """
        sources = _level(self.old, old_under)
        sources[~self.old.inside(old_under)] = -1
        targets = _level(self.new, int(self.destination[old_under]))
        before, after = self.old.homes.renumbered(sources), self.new.homes.renumbered(targets)
        if self.numbers is not None:
            kept = np.flatnonzero(self.numbers >= 0)
            before, after = before.take(kept), after.take(self.numbers[kept])
        counts = (before.matrix(len(self.old)).T @ after.matrix(len(self.new))).tocoo()
        ends = np.stack([_largest(side, counts.data, limit) for side in (counts.row, counts.col)])
        lumped = sparse.coo_array((counts.data, ends - OTHERS), shape=(len(self.old) + 1, len(self.new) + 1))
        lumped.sum_duplicates()
        flows = map(Flow, (lumped.row + OTHERS).tolist(), (lumped.col + OTHERS).tolist(), lumped.data.tolist())
        return sorted(flows, key=lambda flow: -flow.products)


def diff(old: Tree, new: Tree, *, related: bool = False, numbers: Ints | None = None) -> Diff:
    """Compare two trees. `related` says that their ids mean the same, as they do within one tree's history."""
    return Diff(old, new, related=related, numbers=numbers)


def product_numbers(old: Catalog, new: Catalog) -> Ints | None:
    """Per old product, its position in the new catalog or -1. None if every product is where it was."""
    if old is new:
        return None
    numbers = new.packed_ids.positions(old.packed_ids)
    return None if np.array_equal(numbers, np.arange(len(new))) else numbers


def adopt(old: Tree, built: Tree, first_id: int, numbers: Ints | None = None, same_ids: ArrayLike = ()) -> Tree:
    """`built`, with the ids, codes and typed names of the old categories that survive in it."""
    was = Counterparts(old, built, numbers=numbers, same_ids=same_ids).predecessor
    before, fresh = old.labels.take(was), was < 0
    typed = before.typed & ~fresh
    return built.relabelled(
        ids=np.where(fresh, first_id + np.cumsum(fresh) - 1, before.ids),
        codes=np.where(fresh, built.labels.codes, before.codes),
        names=np.where(typed, before.names, built.labels.names),
        typed=typed,
    )


def _heirs(tree: Tree, forward: Ints, backward: Ints, shared: sparse.coo_array, sizes: Positions) -> Ints:
    """`forward`, filled in with the lowest category of the other tree that holds most of each unpaired one."""
    most = (forward[shared.row] < 0) & (2 * shared.data > sizes[shared.row])
    unpaired, holder = shared.row[most], shared.col[most]
    own_subcategory = (unpaired < backward[holder]) & (backward[holder] < tree.end[unpaired])
    heirs = forward.copy()
    np.maximum.at(heirs, unpaired[~own_subcategory], holder[~own_subcategory])
    for node in np.flatnonzero(heirs < 0):
        heirs[node] = heirs[tree.parent[node]]
    return heirs


def _lives_in(tree: Tree, categories: Positions, products: Positions) -> Flags:
    """Whether each pair is a home in the tree. A pair with a negative part is not."""
    homes = tree.homes
    known = (categories >= 0) & (products >= 0)
    if len(homes.values) == len(homes):
        return known & (homes.values[products] == categories)
    return known & homes.matrix(len(tree), bool)[products, categories]


def _level(tree: Tree, under: int) -> Ints:
    """Per category, the child of `under` that it is in. Outside `under`, the top-level category."""
    heads = np.arange(len(tree))
    top = tree.path_sums(heads * (tree.parent == ROOT))
    below = tree.path_sums(heads * (tree.parent == under)).clip(min=under)
    return np.where(tree.inside(under), below, top).astype(np.int32)


def _largest(categories: Positions, counts: Positions, limit: int) -> Positions:
    largest = np.argsort(-np.bincount(categories, counts), kind="stable")[:limit]
    return np.where(np.isin(categories, largest), categories, OTHERS)
