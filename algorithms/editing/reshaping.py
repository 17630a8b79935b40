"""The steps that edits are made of. They take positions and refuse nothing."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Flags, Ints, flags_of
from algorithms.catalog import Catalog
from algorithms.publishing.wording import name_key
from algorithms.rules import satisfied
from algorithms.tree import Labels, Tree


def held_by_locks(tree: Tree, above: int) -> Flags:
    """The locked categories beneath `above`, and everything beneath those."""
    locked = tree.frozen & tree.inside(above)
    locked[above] = False
    return tree.path_sums(locked) > 0


def products_of(tree: Tree, categories: Flags) -> Flags:
    """Which products have a home in one of these."""
    return flags_of(tree.own.values[np.repeat(categories, tree.own.sizes)], tree.product_count)


def with_child(tree: Tree, above: int, name: str, new_id: int, index: int | None = None) -> Tree:
    own = tree.own.padded(len(tree) + 1)
    rank = np.append(np.arange(len(tree)), _rank_at(tree, tree.children[above], index))
    labels = tree.labels + Labels.named([name], new_id)
    return Tree.assemble(np.append(tree.parent, above), own, tree.product_count, labels, rank)


def reparented(tree: Tree, nodes: list[int] | NDArray[np.integer], above: int, index: int | None = None) -> Tree:
    parent, rank = tree.parent.copy(), np.arange(len(tree), dtype=np.float64)
    parent[nodes] = above
    rank[nodes] = _rank_at(tree, np.setdiff1d(tree.children[above], nodes), index)
    moved = Tree.assemble(parent, tree.own, tree.product_count, tree.labels, rank)
    if len(tree.own.values) == tree.product_count:
        return moved
    return moved.with_homes(moved.own.owners(), moved.own.values)  # two homes may now lie on one branch


def gathered(tree: Tree, above: int, found: Ints, name: str, new_id: int) -> Tree:
    """Gather the found products beneath `above` in a new child. Categories that hold nothing else move in whole."""
    owners = tree.own.owners()
    wanted = flags_of(found, tree.product_count)[tree.own.values]
    free = tree.inside(above) & ~held_by_locks(tree, above)
    strangers = tree.subtree_sums(np.bincount(owners[~wanted], minlength=len(tree)))
    whole = free & (strangers == 0) & (tree.sizes > 0)
    whole[above] = False

    grown = with_child(tree, above, name, new_id)
    child, position = int(tree.end[above]), grown.positions(tree.labels.ids)
    homes = np.where(wanted & (free & ~whole)[owners], child, position[owners])
    return reparented(grown.with_homes(homes, tree.own.values), position[whole & ~whole[tree.parent]], child)


def with_true_rules(tree: Tree, catalog: Catalog, home: int, arrived: Ints) -> Tree:
    """Drop the rules, at and above `home`, that the products which arrived there do not meet."""
    rules = tree.labels.rules.copy()
    for node in tree.path(home):
        if rules[node] is not None and not satisfied(rules[node], catalog, arrived).all():
            rules[node] = None
    return tree.relabelled(rules=rules)


def told_apart(tree: Tree, before: Tree) -> Tree:
    """A category that has moved in beside a namesake adds the name of its former parent, unless its own was typed."""
    was, names = before.positions(tree.labels.ids), tree.labels.names.copy()
    moved = (was >= 0) & (before.parent_ids[was] != tree.parent_ids) & ~tree.labels.typed
    for parent in np.unique(tree.parent[moved]).tolist():
        siblings = tree.children[parent]
        uses = Counter(map(name_key, names[siblings]))
        for node in siblings[moved[siblings]].tolist():
            if uses[name_key(names[node])] > 1:
                names[node] += f" ({before.labels.names[before.parent[was[node]]]})"
    return tree.relabelled(names=names)


def _rank_at(tree: Tree, siblings: Ints, index: int | None) -> float:
    """A rank that sorts just before the sibling at `index`, or after them all."""
    return len(tree) if index is None or index >= len(siblings) else siblings[max(index, 0)] - 0.5
