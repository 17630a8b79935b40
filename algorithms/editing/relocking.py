"""Keeping locked categories through a re-run: cutting homes down to new bounds, and putting locked parts back."""

import numpy as np

from algorithms.arrays import Flags, Ints, Rows
from algorithms.catalog import Catalog
from algorithms.editing.reshaping import held_by_locks, with_true_rules
from algorithms.tree import ROOT, Tree


def within_bounds(old: Tree, bounds: Ints) -> Tree:
    """Without the homes that exceed the branch bounds. Those in locked categories stay."""
    if (old.homes.sizes <= bounds).all():
        return old
    return old.with_homes(*_homes_around_locks(old, old, old, held_by_locks(old, ROOT), bounds))


def with_locked_parts(new: Tree, old: Tree, catalog: Catalog) -> Tree:
    """Put each locked category of `old` back under its parent, with everything that was beneath it."""
    held = held_by_locks(old, ROOT)
    if not held.any():
        return new
    copies = np.isin(new.labels.ids, old.labels.ids[held])
    restored = _with_missing_parents(old, held, new.positions(old.labels.ids) >= 0)
    labels = new.labels.take(~copies) + old.labels.take(restored)
    parent_ids = np.concatenate((new.without(copies).parent_ids, old.parent_ids[restored]))
    was = old.positions(labels.ids)
    rank = np.where(was < 0, len(old), was)
    shell = Tree.assemble(labels.positions(parent_ids), Rows.empty(len(was)), len(catalog), labels, rank)
    merged = shell.with_homes(*_homes_around_locks(shell, new, old, held, catalog.branch_bounds))
    for node in np.flatnonzero(held & ~held[old.parent]).tolist():
        merged = with_true_rules(merged, catalog, merged.position(int(old.parent_ids[node])), old.products(node))
    return merged.without((merged.sizes == 0) & ~np.isin(merged.labels.ids, old.labels.ids[old.subtree_sums(held) > 0]))


def _with_missing_parents(old: Tree, held: Flags, surviving: Flags) -> Flags:
    restored = held.copy()
    for node in np.flatnonzero(old.subtree_sums(held))[:0:-1]:
        restored[old.parent[node]] |= restored[node] and not surviving[old.parent[node]]
    return restored


def _homes_around_locks(shell: Tree, new: Tree, old: Tree, held: Flags, bounds: Ints) -> tuple[Ints, Ints]:
    """The old homes in locked categories, and the new homes for which the branch bounds then leave room."""
    locked = old.homes.among(held)
    copies = np.isin(new.labels.ids, old.labels.ids[held])
    free = new.homes.keep(~copies[new.homes.values] | (locked.sizes == 0)[new.homes.owners()])
    nth = np.arange(len(free.values)) - free.offsets[free.owners()]
    free = free.keep(nth < (bounds - locked.sizes)[free.owners()])
    heirs = new.nearest(~copies)
    ids = np.concatenate((old.labels.ids[locked.values], new.labels.ids[heirs[free.values]]))
    return shell.positions(ids), np.concatenate((locked.owners(), free.owners()))
