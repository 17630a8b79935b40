"""The category tree that every builder returns, every edit changes and every metric measures."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.arrays import Flags, Ints, Longs, Objects, Rows, objects
from algorithms.compiled import kernel
from algorithms.errors import Refused

ROOT = 0
NO_ID = -1
ROOT_NAME = "All products"


class Lock(IntEnum):
    NONE = 0
    CATEGORY = 1  # keeps its name, its place and the set of products beneath it
    SUBTREE = 2  # the same, for everything beneath it too


class InvalidTree(Refused):
    pass


@dataclass(frozen=True, eq=False)
class Labels:
    """What a category carries wherever it moves: parallel arrays, one entry per category."""

    ids: Longs  # distinct, and stable across edits
    names: Objects  # str
    rules: Objects  # Rule or None
    codes: Objects  # str: the shop's own identifier of an imported category, else empty
    locks: NDArray[np.int8]  # Lock
    typed: Flags  # the user chose the name, so builders keep it

    @classmethod
    def named(cls, names: ArrayLike | list[str], first_id: int = 1) -> Labels:
        names = objects(names)  # type: ignore[arg-type]
        count = len(names)
        return cls(
            np.arange(first_id, first_id + count, dtype=np.int64),
            names,
            np.full(count, None, object),
            np.full(count, "", object),
            np.zeros(count, np.int8),
            np.zeros(count, bool),
        )

    def columns(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def positions(self, ids: ArrayLike) -> Ints:
        """The position of each id, or -1 where there is no such category."""
        order = np.argsort(self.ids, kind="stable")
        nearest = order[np.searchsorted(self.ids[order], ids).clip(max=len(order) - 1)]
        return np.where(self.ids[nearest] == ids, nearest, -1).astype(np.int32)

    def take(self, categories: NDArray[Any]) -> Labels:
        return Labels(*(column[categories] for column in self.columns().values()))

    def __add__(self, other: Labels) -> Labels:
        return Labels(*map(np.concatenate, zip(self.columns().values(), other.columns().values(), strict=True)))


@dataclass(frozen=True, eq=False)
class Tree:
    """An immutable tree in preorder. In code a category is its position; outside, it is its id.

    The root is at 0, siblings stand in their display order, and the subtree of `v` is `range(v, end[v])`.
    Make one with `Tree.assemble`, which establishes that order.
    """

    parent: Ints  # -1 for the root
    own: Rows  # per category, the products whose most specific category (home) it is
    labels: Labels
    product_count: int

    @classmethod
    def assemble(
        cls,
        parent: ArrayLike,
        own: Rows,
        product_count: int,
        labels: Labels | None = None,
        rank: ArrayLike | None = None,
    ) -> Tree:
        """Put categories given in any order into preorder. Siblings are sorted by `rank`, then as given."""
        parent = np.asarray(parent, np.int32)
        if np.count_nonzero(parent < 0) != 1 or parent.max() >= len(parent):
            raise InvalidTree("A tree needs exactly one root, and a parent for every other category.")
        if labels is None:
            labels = Labels.named(np.where(parent < 0, ROOT_NAME, "").tolist())
        siblings = np.arange(len(parent)) if rank is None else np.argsort(rank, kind="stable")
        order = preorder(parent, siblings)
        if len(order) < len(parent):
            raise InvalidTree("A category cannot be its own ancestor.")
        position = np.full(len(order) + 1, -1, np.int32)  # the spare last entry maps -1 to -1
        position[order] = np.arange(len(order))
        return cls(position[parent[order]], own.take(order), labels.take(order), product_count)

    @classmethod
    def flat(cls, product_count: int) -> Tree:
        """Only a root, which holds every product."""
        return cls.assemble([-1], Rows.from_lists([np.arange(product_count)]), product_count)

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def end(self) -> Ints:
        return (np.arange(len(self)) + self.subtree_sums(np.ones(len(self), np.int64))).astype(np.int32)

    @cached_property
    def depth(self) -> Ints:
        return _path_sums(self.parent, (self.parent >= 0).astype(np.float64)).astype(np.int32)

    @cached_property
    def children(self) -> Rows:
        return Rows.from_pairs(self.parent[1:], np.arange(1, len(self)), len(self))

    @cached_property
    def homes(self) -> Rows:
        """Per product, its most specific categories."""
        return self.own.transposed(self.product_count)

    @cached_property
    def forks(self) -> Rows:
        """Per product, where its branches meet, once for each home after the first (so values may repeat).

        Counting +1 at each home and -1 at each fork, then summing subtrees, counts a product once per category.
        """
        return Rows(*_forks(self.parent, self.end, self.homes.offsets, self.homes.values))

    @cached_property
    def sizes(self) -> Longs:
        """The number of distinct products at or beneath each category."""
        return self.subtree_sums(self.own.sizes - np.bincount(self.forks.values, minlength=len(self)))

    @cached_property
    def parent_ids(self) -> Longs:
        return np.append(self.labels.ids, NO_ID)[self.parent]

    @cached_property
    def frozen(self) -> Flags:
        """Which categories are locked, themselves or by a locked subtree around them."""
        return (self.labels.locks != Lock.NONE) | self.sealed

    @cached_property
    def sealed(self) -> Flags:
        """Which categories are in a locked subtree, so that nothing beneath them may change."""
        return self.path_sums(self.labels.locks == Lock.SUBTREE) > 0

    @cached_property
    def _positions(self) -> dict[int, int]:
        return dict(zip(self.labels.ids.tolist(), range(len(self)), strict=True))

    def position(self, category_id: int) -> int:
        if category_id not in self._positions:
            raise Refused(f"This tree has no category {category_id}.")
        return self._positions[category_id]

    def positions(self, ids: ArrayLike) -> Ints:
        return self.labels.positions(ids)

    def inside(self, category: int) -> Flags:
        """Which categories are at or beneath this one."""
        flags = np.zeros(len(self), bool)
        flags[category : self.end[category]] = True
        return flags

    def subtree_sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """Per category, the sum of `values` over it and its descendants. Integers stay integers."""
        sums = _subtree_sums(self.parent, values.astype(np.float64))
        return sums if values.dtype.kind == "f" else sums.astype(np.int64)

    def path_sums(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """Per category, the sum of `values` over it and its ancestors."""
        return _path_sums(self.parent, values.astype(np.float64))

    def nearest(self, flagged: Flags) -> Ints:
        """Per category, the lowest flagged one among itself and its ancestors, else the root."""
        return _nearest_kept(self.parent, flagged)

    def path(self, category: int) -> list[int]:
        """The categories from the root down to this one."""
        path = [category]
        while path[-1] != ROOT:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def products(self, category: int) -> Ints:
        """The distinct products at or beneath a category, ascending."""
        products = np.sort(self.own.values[self.own.offsets[category] : self.own.offsets[self.end[category]]])
        return products[np.diff(products, prepend=-1) > 0]

    def relabelled(self, **columns: Any) -> Tree:
        unchanged = {name: vars(self)[name] for name in ("homes", "forks", "sizes") if name in vars(self)}
        return replace(self, labels=replace(self.labels, **columns))._knowing(**unchanged)

    def with_homes(self, categories: ArrayLike, products: ArrayLike) -> Tree:
        """The same categories, holding these (category, product) pairs.

        A product given twice on one branch lives in the lower category, and one not given lives in the root.
        """
        homeless = np.ones(self.product_count, bool)
        homeless[np.asarray(products, np.int32)] = False
        products = np.concatenate((np.asarray(products, np.int32), np.flatnonzero(homeless).astype(np.int32)))
        categories = np.concatenate((np.asarray(categories, np.int32), np.full(homeless.sum(), ROOT, np.int32)))
        homes = Rows.from_pairs(products, categories, self.product_count)
        if len(homes.values) > self.product_count:
            lowest = np.ones(len(homes.values), bool)
            lowest[:-1] = homes.values[1:] >= self.end[homes.values[:-1]]
            lowest[homes.offsets[1:] - 1] = True
            homes = homes.keep(lowest)
        return replace(self, own=homes.transposed(len(self)))._knowing(homes=homes)

    def _knowing(self, **cached: Any) -> Tree:
        """Fill in cached properties that are already at hand."""
        vars(self).update(cached)
        return self

    def without(self, dropped: Flags) -> Tree:
        """Dissolve the flagged categories, never the root: their products and children pass to the parent."""
        kept = ~dropped
        kept[ROOT] = True
        heir = (np.cumsum(kept, dtype=np.int32) - 1)[self.nearest(kept)]
        parent = np.concatenate(([-1], heir[self.parent[kept][1:]])).astype(np.int32)
        shell = Tree(parent, self.own, self.labels.take(kept), self.product_count)
        return shell.with_homes(heir[self.own.owners()], self.own.values)

    def grafted(self, category: int, scion: Tree) -> Tree:
        """With all that is beneath the root of `scion` added under a category, unnamed and with new ids."""
        parent = np.append(self.parent, np.where(scion.parent == ROOT, category, scion.parent + len(self) - 1)[1:])
        labels = self.labels + Labels.named([""] * (len(scion) - 1), first_id=self.labels.ids.max() + 1)
        own = Rows.stack([self.own, scion.own.take(np.arange(1, len(scion)))])
        joined = Tree.assemble(parent, own, self.product_count, labels)
        return joined.with_homes(joined.own.owners(), joined.own.values)

    def validate(self, bounds: Ints | None = None) -> None:
        """Raise InvalidTree unless each product has a home, on distinct branches, within its branch bound."""
        homes = self.homes
        if len(self._positions) < len(self):
            raise InvalidTree("Two categories have the same id.")
        if not homes.sizes.all():
            raise InvalidTree("A product is in no category.")
        if bounds is not None and (homes.sizes > bounds).any():
            raise InvalidTree("A product is in more branches than its bound allows.")
        if ((np.diff(homes.owners()) == 0) & (homes.values[1:] < self.end[homes.values[:-1]])).any():
            raise InvalidTree("A product is listed twice on one branch.")


@kernel
def preorder(parent: Ints, siblings: Longs) -> Ints:
    """The categories that the root reaches, in preorder."""
    first_child = np.full(len(parent), -1, np.int32)
    next_sibling = np.full(len(parent), -1, np.int32)
    node = 0
    for index in range(len(parent) - 1, -1, -1):
        child = siblings[index]
        if parent[child] < 0:
            node = child
        else:
            next_sibling[child] = first_child[parent[child]]
            first_child[parent[child]] = child
    order = np.empty(len(parent), np.int32)
    count = 0
    while node >= 0:
        order[count] = node
        count += 1
        if first_child[node] >= 0:
            node = first_child[node]
            continue
        while parent[node] >= 0 and next_sibling[node] < 0:
            node = parent[node]
        node = next_sibling[node]
    return order[:count]


@kernel
def _subtree_sums(parent: Ints, values: NDArray[np.float64]) -> NDArray[np.float64]:
    for node in range(len(parent) - 1, 0, -1):
        values[parent[node]] += values[node]
    return values


@kernel
def _path_sums(parent: Ints, values: NDArray[np.float64]) -> NDArray[np.float64]:
    for node in range(1, len(parent)):
        values[node] += values[parent[node]]
    return values


@kernel
def _nearest_kept(parent: Ints, kept: Flags) -> Ints:
    nearest = np.zeros(len(parent), np.int32)
    for node in range(1, len(parent)):
        nearest[node] = node if kept[node] else nearest[parent[node]]
    return nearest


@kernel
def _forks(parent: Ints, end: Ints, offsets: Longs, homes: Ints) -> tuple[Longs, Ints]:
    fork_offsets = np.zeros(len(offsets), np.int64)
    forks = np.empty(len(homes), np.int32)
    count = 0
    for product in range(len(offsets) - 1):
        for entry in range(offsets[product] + 1, offsets[product + 1]):
            node = homes[entry - 1]
            while end[node] <= homes[entry]:
                node = parent[node]
            forks[count] = node
            count += 1
        fork_offsets[product + 1] = count
    return fork_offsets, forks[:count]
