"""The difference between two trees over one catalog, in a form that is small to store and quick to replay."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Ints, Longs, Rows, objects
from algorithms.traversal import preorder
from algorithms.tree import NO_ID, Labels, Tree


@dataclass(frozen=True, eq=False)
class Patch:
    """Categories are named by id, and ordered by naming the sibling before, so an edit never shifts the others."""

    removed: tuple[int, ...]
    cells: dict[str, list[list[Any]]]  # per column that changed: the ids, and their new values
    homes: Longs | None  # two rows, product and category id: every home of each product that moved

    @classmethod
    def between(cls, old: Tree, new: Tree) -> Patch:
        was = old.positions(new.labels.ids)
        before, cells = _columns(old), {}
        for name, column in _columns(new).items():
            if column is before[name] and new.labels.ids is old.labels.ids:
                continue
            changed = (was < 0) | (before[name][was] != column)
            if changed.any():
                cells[name] = [new.labels.ids[changed].tolist(), column[changed].tolist()]
        successor = new.positions(old.labels.ids)
        return cls(tuple(old.labels.ids[successor < 0].tolist()), cells, _new_homes(old, new, successor))

    @property
    def size(self) -> int:
        """How many entries changed."""
        moved = 0 if self.homes is None else self.homes.shape[1]
        return len(self.removed) + sum(len(ids) for ids, _ in self.cells.values()) + moved


def patched(tree: Tree, patches: Sequence[Patch]) -> Tree:
    """Apply patches in order. The tree is put together once, however many there are."""
    if not patches:
        return tree
    ids, columns = _patched_columns(tree, patches)
    unordered = Labels(ids, **{name: columns[name] for name in tree.labels.columns() if name != "ids"})
    parent, previous = unordered.positions(columns["parents"]), unordered.positions(columns["previous"])
    rank = np.argsort(preorder(np.where(previous < 0, parent, previous), np.arange(len(ids))))
    categories, products = _patched_homes(tree, unordered, patches)
    own = Rows.from_pairs(categories, products, len(ids))
    return Tree.assemble(parent, own, tree.product_count, unordered, rank)


def _columns(tree: Tree) -> dict[str, NDArray[Any]]:
    ids, children = tree.labels.ids, tree.children.values
    follows = tree.parent[children[1:]] == tree.parent[children[:-1]]
    previous = np.full(len(tree), NO_ID)
    previous[children[1:][follows]] = ids[children[:-1][follows]]
    labels = {name: column for name, column in tree.labels.columns().items() if name != "ids"}
    return labels | {"parents": tree.parent_ids, "previous": previous}


def _new_homes(old: Tree, new: Tree, successor: Ints) -> Longs | None:
    if old.own is new.own and (successor == np.arange(len(old))).all():
        return None
    gone = len(new)  # a column for the removed categories
    carried = Rows(old.homes.offsets, np.where(successor < 0, gone, successor)[old.homes.values])
    moved = np.flatnonzero(np.diff((carried.matrix(gone + 1) - new.homes.matrix(gone + 1)).indptr))
    homes = new.homes.take(moved)
    return np.stack((moved[homes.owners()], new.labels.ids[homes.values])) if len(moved) else None


def _patched_columns(tree: Tree, patches: Sequence[Patch]) -> tuple[Longs, dict[str, NDArray[Any]]]:
    removed: set[int] = set()
    latest: dict[str, dict[int, Any]] = defaultdict(dict)
    for patch in patches:
        removed.update(patch.removed)
        for name, (ids, values) in patch.cells.items():
            removed.difference_update(ids)  # an undo brings a category back
            latest[name].update(zip(ids, values, strict=True))
    every_id = np.union1d(tree.labels.ids, np.fromiter(latest["parents"], np.int64))
    was, kept = tree.positions(every_id), ~np.isin(every_id, list(removed))
    columns = {name: column[was] for name, column in _columns(tree).items()}
    for name, cells in latest.items():
        columns[name][np.searchsorted(every_id, list(cells))] = objects(cells.values())
    return every_id[kept], {name: column[kept] for name, column in columns.items()}


def _patched_homes(tree: Tree, labels: Labels, patches: Sequence[Patch]) -> tuple[Ints, Ints]:
    """(Category, product) pairs, with categories numbered as in `labels`. A product's last move decides."""
    decided = np.zeros(tree.product_count, bool)
    moves = [np.empty((2, 0), np.int64)]
    for patch in reversed(patches):
        if patch.homes is not None:
            moves.append(patch.homes[:, ~decided[patch.homes[0]]])
            decided[patch.homes[0]] = True
    products, home_ids = np.concatenate(moves, axis=1)
    stayed = tree.own.among(~decided)
    categories = np.concatenate((labels.positions(tree.labels.ids)[stayed.owners()], labels.positions(home_ids)))
    return categories, np.concatenate((stayed.values, products.astype(np.int32)))
