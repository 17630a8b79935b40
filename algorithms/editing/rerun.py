"""Building one subtree again, with any algorithm, and grafting it back."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints, Rows
from algorithms.build import build
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import SCALE, scaled_thresholds
from algorithms.diff import adopt
from algorithms.editing.locks import fingerprints, require_unsealed
from algorithms.editing.relocking import with_locked_parts, within_bounds
from algorithms.editing.surgery import flags_of, held_by_locks
from algorithms.errors import Refused
from algorithms.problem import Problem, Progress, silent
from algorithms.settings import BuildSettings, Yardstick
from algorithms.tree import ROOT, Tree


def rerun(
    tree: Tree, problem: Problem, category: int, settings: BuildSettings, first_id: int, progress: Progress = silent
) -> Tree:
    """Rebuild what lies beneath a category. Locks, typed names and the ids of surviving categories are kept."""
    node = tree.position(category)
    require_unsealed(tree, node)
    products = tree.products(node)
    if not len(products):
        raise Refused(f"“{tree.labels.names[node]}” has no products to arrange.")
    old = _subtree(tree, node, products)
    part = _subproblem(tree, problem, node, old, products, settings)
    settings = _remaining(settings.resolved(has_searches=len(part.sets.products.values) > 0), tree, node)
    # Other builders would take a starting tree for fixed top levels.
    start = within_bounds(old, part.catalog.branch_bounds) if settings.algorithm == "demand" else None
    built = build(part, settings, progress, start).tree
    new = _with_old_rules(adopt(old, built.relabelled(locks=np.zeros_like(built.labels.locks)), first_id), old)
    return _grafted(tree, node, with_locked_parts(new, old, part.catalog), products)


def _remaining(settings: BuildSettings, tree: Tree, node: int) -> BuildSettings:
    """The limits that the rest of the tree leaves for this subtree."""
    name, depth, others = tree.labels.names[node], int(tree.depth[node]), len(tree) - int(tree.end[node] - node)
    if settings.max_depth and settings.max_depth <= depth:
        raise Refused(f"“{name}” is already on level {depth}. Allow more levels, or re-run a category above it.")
    if settings.max_categories and settings.max_categories <= others:
        raise Refused(f"The tree has {others:,} categories outside “{name}”. Allow more categories.")
    return replace(
        settings,
        max_depth=settings.max_depth and settings.max_depth - depth,
        max_categories=settings.max_categories and settings.max_categories - others,
    )


def _subtree(tree: Tree, node: int, products: Ints) -> Tree:
    """The subtree as a tree of its own, whose products are numbered by their position in `products`."""
    inside = np.arange(node, tree.end[node])
    own = tree.own.take(inside)
    own = Rows(own.offsets, np.searchsorted(products, own.values).astype(np.int32))
    return Tree((tree.parent[inside] - node).clip(min=-1), own, tree.labels.take(inside), len(products))


def _subproblem(tree: Tree, problem: Problem, node: int, old: Tree, products: Ints, yardstick: Yardstick) -> Problem:
    allowed = problem.catalog.bounds(yardstick.max_branches)[products] - (tree.homes.sizes[products] - old.homes.sizes)
    locked = old.homes.keep(held_by_locks(old, ROOT)[old.homes.values]).sizes
    bounds = np.maximum(allowed, locked).clip(min=1).astype(np.int32)
    if node == ROOT:
        return replace(problem, catalog=replace(problem.catalog, branch_bounds=bounds))
    return replace(
        problem,
        catalog=replace(problem.catalog.take(products), branch_bounds=bounds),
        sets=_sets_at_stake(tree, problem.sets, node, products, yardstick),
        existing=problem.existing and _cut_down(problem.existing, products),
    )


def _sets_at_stake(tree: Tree, sets: Sets, node: int, products: Ints, yardstick: Yardstick) -> Sets:
    """The sets that only a category beneath `node` can cover, cut down to its products.

    A set that reaches outside gets a higher threshold, such that a cover of the part is a cover of the whole.
    """
    inside = np.flatnonzero(flags_of(products, tree.product_count)[sets.products.values])
    sizes, part_sizes = sets.products.sizes, np.diff(np.searchsorted(inside, sets.products.offsets))
    threshold = scaled_thresholds(sets, yardstick) / SCALE
    as_jaccard = threshold / (2 - threshold) if yardstick.similarity == "f1" else threshold
    raised = as_jaccard * sizes / np.maximum(part_sizes, 1)
    possible = part_sizes == sizes if yardstick.similarity == "perfect-recall" else raised <= 1 + 1e-12
    raised = 2 * raised / (1 + raised) if yardstick.similarity == "f1" else raised
    thresholds = np.where(part_sizes == sizes, sets.thresholds, (np.ceil(raised * SCALE - 1e-6) / SCALE).clip(max=1))

    rows = np.flatnonzero(possible & (part_sizes > 0))
    today = measure(tree, sets.take(rows), yardstick)
    elsewhere = today.covered & ((today.category <= node) | (today.category >= tree.end[node]))
    if yardstick.graded:
        elsewhere &= today.similarity >= part_sizes[rows] / sizes[rows]
    return replace(sets, thresholds=thresholds).take(rows[~elsewhere]).within(products, tree.product_count)


def _cut_down(existing: Tree, products: Ints) -> Tree:
    """The categories that tell these products apart."""
    cut = Tree(existing.parent, existing.homes.take(products).transposed(len(existing)), existing.labels, len(products))
    return cut.without((cut.sizes == 0) | (cut.sizes == len(products)))


def _with_old_rules(new: Tree, old: Tree) -> Tree:
    """A survivor with the very same products still stands for its rule."""
    was = old.positions(new.labels.ids)
    same = (was >= 0) & (fingerprints(old)[was] == fingerprints(new)) & ~new.labels.rules.astype(bool)
    return new.relabelled(rules=np.where(same, old.labels.rules[was], new.labels.rules))


def _grafted(tree: Tree, node: int, new: Tree, products: Ints) -> Tree:
    """`tree`, with what `new` has beneath its root in place of what was beneath `node`."""
    outside = np.flatnonzero(~tree.inside(node))
    labels = tree.labels.take(np.append(outside, node)) + new.labels.take(np.arange(1, len(new)))
    parent_ids = np.concatenate((tree.parent_ids[outside], [tree.parent_ids[node]], new.parent_ids[1:]))
    own = Rows.stack([tree.own.take(outside), Rows(new.own.offsets, products[new.own.values])])
    rank = np.concatenate((outside, node + np.arange(len(new))))
    return Tree.assemble(labels.positions(parent_ids), own, tree.product_count, labels, rank)
