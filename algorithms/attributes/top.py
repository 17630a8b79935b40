"""The standard classification that an attribute tree starts beneath (section III-A).

The metrics cannot tell a department from a colour, and on real catalogs they put price or package size on top. So
unless the user pins attributes, a tree starts with what the shop says that its products are.
"""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Flags, Rows
from algorithms.attributes.roles import classification, usable_attributes
from algorithms.attributes.sprouts import next_id
from algorithms.problem import Problem
from algorithms.publishing.finish import label
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Labels, Lock, Tree


def top_of(problem: Problem, settings: BuildSettings, start: Tree | None) -> tuple[Tree, Problem]:
    """The fixed top categories, and the problem with the attributes that are to come next pinned."""
    flat, existing, importance = Tree.flat(len(problem.catalog)), problem.existing, problem.importance
    usable = usable_attributes(problem.catalog, importance)
    if start is not None and len(start) > 1:
        return _with_remainders(start, settings), problem
    if settings.top_levels == 0 or any(attribute.name in importance.pinned for attribute in usable):
        return start or flat, problem
    if existing is not None and existing.sizes[1:].any():
        return _todays_top(existing, problem, settings), problem
    kinds = classification(usable)[: settings.top_levels]
    pinned = tuple(attribute.name for attribute in kinds)
    return start or flat, replace(problem, importance=replace(importance, pinned=pinned))


def open_categories(tree: Tree, settings: BuildSettings) -> Flags:
    """Those with more than a page of their own products, that may get subcategories."""
    unsealed = tree.path_sums(tree.labels.locks == Lock.SUBTREE) == 0
    return unsealed & (tree.own.sizes > settings.page_size) & (tree.depth < (settings.max_depth or np.inf))


def _todays_top(existing: Tree, problem: Problem, settings: BuildSettings) -> Tree:
    levels = min(settings.top_levels or np.inf, settings.max_depth or np.inf)
    tree = existing.without((existing.depth > levels) | (existing.sizes < max(settings.min_products, 1)))
    # A category that holds all of its parent's products is a click that offers no choice.
    idle = np.append(False, tree.sizes[1:] == tree.sizes[tree.parent[1:]]) & (tree.children.sizes[tree.parent] == 1)
    tree = _with_remainders(tree.without(idle), replace(settings, max_children=0))
    too_wide = tree.children.sizes.max() > (settings.max_children or np.inf)
    return label(tree, problem, settings) if too_wide or 0 < settings.max_categories < len(tree) else tree


def _with_remainders(tree: Tree, settings: BuildSettings) -> Tree:
    """Where many products lie beside subcategories, give them one of their own, so that brands never join types."""
    widths = tree.children.sizes
    parents = np.flatnonzero(
        open_categories(tree, settings) & (widths > 0) & (widths < (settings.max_children or np.inf))
    )
    if not len(parents):
        return tree
    names = ["More products" if parent == ROOT else f"More in {tree.labels.names[parent]}" for parent in parents]
    moved = np.isin(tree.own.owners(), parents)
    return Tree.assemble(
        np.concatenate((tree.parent, parents)),
        Rows.stack([tree.own.keep(~moved), tree.own.take(parents)]),
        tree.product_count,
        tree.labels + Labels.named(names, next_id(tree)),
    )
