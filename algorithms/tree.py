"""The category tree that every builder returns, every edit changes and every metric measures."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.arrays import Flags, Ints, Longs, Objects, Rows, objects, positions_in
from algorithms.errors import Refused
from algorithms.traversal import common_ancestors, nearest_flagged, preorder, sum_downward, sum_upward

ROOT = 0
NO_ID = -1
ROOT_NAME = "All products"


class Lock(IntEnum):
    NONE = 0
    CATEGORY = 1  # keeps its name, its place and the set of products beneath it
    SUBTREE = 2  # the same, for everything beneath it too


class InvalidTree(Refused):
    """Arrays that do not describe a valid tree."""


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
        position = positions_in(order, len(order) + 1)  # the spare last entry maps -1 to -1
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
        return self.path_sums(self.parent >= 0).astype(np.int32)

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
        return Rows(*common_ancestors(self.parent, self.end, self.homes.offsets, self.homes.values))

    @cached_property
    def sizes(self) -> Longs:
        """The number of distinct products at or beneath each category."""
        return self.subtree_sums(self.own.sizes - np.bincount(self.forks.values, minlength=len(self)))

    @cached_property
    def parent_ids(self) -> Longs:
        return np.append(self.labels.ids, NO_ID)[self.parent]

    @property
    def next_id(self) -> int:
        """An id above those of all its categories."""
        return int(self.labels.ids.max()) + 1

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
        sums = sum_upward(self.parent, values.astype(np.float64))
        return sums if values.dtype.kind == "f" else sums.astype(np.int64)

    def path_sums(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """Per category, the sum of `values` over it and its ancestors."""
        return sum_downward(self.parent, values.astype(np.float64))

    def nearest(self, flagged: Flags) -> Ints:
        """Per category, the lowest flagged one among itself and its ancestors, else the root."""
        return nearest_flagged(self.parent, flagged)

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

    def grafted(self, category: int, subtree: Tree) -> Tree:
        """With all that is beneath the root of `subtree` added under a category, unnamed and with new ids."""
        parent = np.append(self.parent, np.where(subtree.parent == ROOT, category, subtree.parent + len(self) - 1)[1:])
        labels = self.labels + Labels.named([""] * (len(subtree) - 1), self.next_id)
        own = Rows.stack([self.own, subtree.own.take(np.arange(1, len(subtree)))])
        joined = Tree.assemble(parent, own, self.product_count, labels)
        return joined.with_homes(joined.own.owners(), joined.own.values)

    def with_remainders(self, parents: Longs, names: list[str]) -> Tree:
        """Give each of these categories a last child, which takes over its own products."""
        staying = self.own.keep(~np.isin(self.own.owners(), parents))
        own, labels = Rows.stack([staying, self.own.take(parents)]), self.labels + Labels.named(names, self.next_id)
        return Tree.assemble(np.append(self.parent, parents), own, self.product_count, labels)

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


def beneath(tree: Tree, categories: Ints | int, above: Ints | int) -> Flags:
    """Pair by pair, whether a category is at or beneath the other."""
    return np.logical_and(above <= categories, categories < tree.end[above])
