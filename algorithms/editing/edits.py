"""The edits that a taxonomist makes by hand. Each takes category ids and returns a new tree, or raises Refused."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Ints, flags_of
from algorithms.catalog import Catalog
from algorithms.editing.locks import locked_refusal, require_locks_kept, require_unlocked, require_unsealed
from algorithms.editing.reshaping import gathered, reparented, with_child, with_true_rules
from algorithms.errors import Refused
from algorithms.tree import ROOT, Lock, Tree

LONGEST_NAME = 200


def rename(tree: Tree, category: int, name: str) -> Tree:
    node = tree.position(category)
    require_unlocked(tree, node)
    return _labelled(tree, node, names=_tidy(name), typed=True)


def lock(tree: Tree, category: int, kind: Lock) -> Tree:
    """Lock a category or its whole subtree, or unlock it with `Lock.NONE`."""
    node = tree.position(category)
    if node != ROOT and tree.labels.locks[node] == Lock.NONE and tree.sealed[node]:
        raise locked_refusal(tree, node)
    return _labelled(tree, node, locks=kind)


def add(tree: Tree, parent: int, name: str, first_id: int, index: int | None = None) -> Tree:
    """A new, empty category with the id `first_id`."""
    above = tree.position(parent)
    require_unsealed(tree, above)
    grown = with_child(tree, above, _tidy(name), first_id, index)
    return _labelled(grown, grown.position(first_id), typed=True)


def move(tree: Tree, catalog: Catalog, category: int, parent: int, index: int | None = None) -> Tree:
    """Put a category under `parent`, at `index` among its other children, or last."""
    node, above = _movable(tree, category, "moved"), tree.position(parent)
    if node <= above < tree.end[node]:
        raise Refused(f"“{tree.labels.names[node]}” cannot go inside itself or one of its own subcategories.")
    moved = reparented(tree, [node], above, index)
    require_locks_kept(tree, moved)
    return with_true_rules(moved, catalog, moved.position(parent), tree.products(node))


def reorder(tree: Tree, category: int, index: int) -> Tree:
    node = _movable(tree, category, "moved")
    return reparented(tree, [node], int(tree.parent[node]), index)


def delete(tree: Tree, category: int) -> Tree:
    """Its products and subcategories pass to its parent."""
    smaller = tree.without(flags_of([_movable(tree, category, "deleted")], len(tree)))
    require_locks_kept(tree, smaller)
    return smaller


def merge(tree: Tree, catalog: Catalog, source: int, target: int) -> Tree:
    """`target` takes the products and subcategories of `source`, which goes."""
    _movable(tree, source, "merged into another")
    return delete(move(tree, catalog, source, target), source)


def split_by_search(tree: Tree, category: int, found: Ints, name: str, first_id: int) -> Tree:
    """Gather those of a category's products that a search found in a new subcategory, with the id `first_id`."""
    node = tree.position(category)
    require_unsealed(tree, node)
    split = gathered(tree, node, found, _tidy(name), first_id)
    child = split.position(first_id)
    if not split.sizes[child]:
        raise Refused(f"The search finds no product in “{tree.labels.names[node]}” that is free to move.")
    if split.sizes[child] == tree.sizes[node]:
        raise Refused(f"The search finds every product in “{tree.labels.names[node]}”, so there is nothing to split.")
    return _labelled(split, child, typed=True)


def move_products(tree: Tree, catalog: Catalog, products: ArrayLike, target: int, source: int | None = None) -> Tree:
    """Make `target` the home of these products. They keep any homes that lie outside `source`."""
    products = np.unique(np.asarray(products, np.int64))
    if not len(products) or products[0] < 0 or products[-1] >= tree.product_count:
        raise Refused("Choose one or more of the catalog’s products.")
    home, left = tree.position(target), ROOT if source is None else tree.position(source)
    owners, held = tree.own.owners(), tree.own.values
    leaving = flags_of(products, tree.product_count)[held] & tree.inside(left)[owners]
    if len(np.unique(held[leaving])) < len(products):
        raise Refused(f"Some of these products are not in “{tree.labels.names[left]}”.")
    owners[leaving] = home
    moved = tree.with_homes(owners, held)
    require_locks_kept(tree, moved)
    return with_true_rules(moved, catalog, home, products.astype(np.int32))


def _movable(tree: Tree, category: int, verb: str) -> int:
    node = tree.position(category)
    if node == ROOT:
        raise Refused(f"“{tree.labels.names[ROOT]}” holds the whole tree, and cannot be {verb}.")
    require_unlocked(tree, node)
    return node


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refused(f"A category needs a name, of at most {LONGEST_NAME} characters.")
    return name


def _labelled(tree: Tree, node: int, **values: Any) -> Tree:
    columns = {name: getattr(tree.labels, name).copy() for name in values}
    for name, value in values.items():
        columns[name][node] = value
    return tree.relabelled(**columns)
