"""The standard classification that an attribute tree starts beneath (section III-A).

The metrics cannot tell a department from a colour, and on real catalogs they put price or package size on top. So
unless the user pins attributes, a tree starts with the live tree's categories.
"""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Flags, Floats, objects
from algorithms.attributes.cost import Traffic, traffic_of
from algorithms.attributes.roles import usable_attributes
from algorithms.attributes.table import reading_order
from algorithms.problem import Problem
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Labels, Tree


def top_of(problem: Problem, settings: BuildSettings, start: Tree | None) -> Tree:
    """The fixed top categories: `start`, else the live tree's, else only a root."""
    if start is not None:
        tree = _with_remainders(start, settings)
        return tree.without(too_many(tree, tree.labels.ids >= start.next_id, settings.max_categories))
    existing, importance = problem.existing, problem.importance
    pinned = any(attribute.name in importance.pinned for attribute in usable_attributes(problem.catalog, importance))
    if existing is None or pinned or settings.top_levels == 0:
        return Tree.flat(len(problem.catalog))
    return _live_top(existing, traffic_of(problem.catalog), settings)


def open_categories(tree: Tree, settings: BuildSettings) -> Flags:
    """Those with more than a page of their own products, that may get subcategories."""
    return ~tree.sealed & (tree.own.sizes > settings.page_size) & (tree.depth < (settings.max_depth or np.inf))


def _live_top(existing: Tree, traffic: Traffic, settings: BuildSettings) -> Tree:
    """The live tree's categories, without those that offer a shopper no choice, and within the shape limits."""
    sizes, above = existing.sizes, existing.sizes[existing.parent]
    idle = (sizes < max(settings.min_products, 1)) | (above <= settings.page_size) | (sizes == existing.product_count)
    tree = existing.without(idle | (existing.depth > (settings.top_levels or np.inf)))
    tree = tree.without((tree.children.sizes[tree.parent] == 1) & (tree.own.sizes[tree.parent] == 0))
    tree = _with_remainders(tree, replace(settings, max_children=0))
    if settings.max_children == 1:
        return tree.without(tree.depth > 0)
    shares = np.empty(tree.product_count)
    shares[traffic.products] = traffic.shares
    while tree.children.sizes.max() > (settings.max_children or np.inf):
        visits = tree.subtree_sums(np.bincount(tree.own.owners(), shares[tree.own.values], len(tree)))
        tree = _indexed(tree, visits, settings.max_children or 0)
    tree = tree.without(tree.depth > (settings.max_depth or np.inf))
    return tree.without(too_many(tree, tree.depth > 0, settings.max_categories))


def too_many(tree: Tree, optional: Flags, most: int) -> Flags:
    """Which optional categories to drop so that `most` remain. Siblings go together, under the smallest parents."""
    if not most:
        return np.zeros(len(tree), bool)
    widths = np.bincount(tree.parent[optional], minlength=len(tree))
    order = np.argsort(-tree.sizes, kind="stable")  # every parent before its children
    full = np.empty(len(tree), bool)
    full[order] = np.cumsum(widths[order]) > most - np.count_nonzero(~optional)
    return optional & full[tree.parent]


def _indexed(tree: Tree, visits: Floats, width: int) -> Tree:
    """On each level that is too wide, the most visited categories stay, and the rest go under an alphabetical index."""
    parent, names = tree.parent.tolist(), tree.labels.names
    rank, headings = np.arange(len(tree)), []
    for node in np.flatnonzero(tree.children.sizes > width).tolist():
        children = tree.children[node][np.argsort(-visits[tree.children[node]], kind="stable")]
        parts = -(-(len(children) - width) // (width - 1))
        staying = max(width - parts, 0)
        rank[children] = np.argsort(np.argsort(objects(map(reading_order, names[children]))))
        rest = children[staying:][np.argsort(rank[children[staying:]])]
        groups = np.array_split(rest, min(parts, width))
        headings += _headings(names[node] if node != ROOT else "", [(names[g[0]], names[g[-1]]) for g in groups])
        for group in groups:
            for child in group.tolist():
                parent[child] = len(parent)
            parent.append(node)
    rank = np.append(rank, np.full(len(headings), len(tree)))
    labels = tree.labels + Labels.named(headings, tree.next_id)
    return Tree.assemble(parent, tree.own.padded(len(parent)), tree.product_count, labels, rank)


def _headings(parent: str, spans: list[tuple[str, str]]) -> list[str]:
    """Such as "More in Grocery: A to D", with as many letters as tell the groups apart."""
    more = f"More in {parent.removeprefix('More in ').partition(': ')[0]}" if parent else "More categories"
    if len(spans) == 1:
        return [more]
    for letters in (1, 3, None):
        headings = [f"{more}: {first[:letters].capitalize()} to {last[:letters].capitalize()}" for first, last in spans]
        if len(set(headings)) == len(headings):
            break
    return headings


def _with_remainders(tree: Tree, settings: BuildSettings) -> Tree:
    """Where many products lie beside subcategories, give them one of their own, so that brands never join types."""
    widths = tree.children.sizes
    has_room = (widths > 0) & (widths < (settings.max_children or np.inf))
    parents = np.flatnonzero(open_categories(tree, settings) & has_room & (tree.own.sizes >= settings.min_products))
    if not len(parents):
        return tree
    names = ["Other products" if parent == ROOT else f"Other {tree.labels.names[parent]}" for parent in parents]
    return tree.with_remainders(parents, names)
