"""Building one subtree again, with any algorithm, and grafting it back."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.branch import Branch
from algorithms.build import build
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import SCALE, scaled_thresholds
from algorithms.diff import adopt
from algorithms.editing.live import Live
from algorithms.editing.locks import fingerprints, require_unsealed
from algorithms.editing.relocking import with_locked_parts, within_bounds
from algorithms.editing.reshaping import held_by_locks
from algorithms.errors import Refused
from algorithms.problem import Problem, Progress, silent
from algorithms.publishing.finish import label
from algorithms.publishing.limits import anchored
from algorithms.settings import BuildSettings, Yardstick
from algorithms.shape import limits_passed
from algorithms.tree import ROOT, Tree

KEEPING = 0.05  # of a search's weight


def rerun(
    tree: Tree, problem: Problem, category: int, settings: BuildSettings, first_id: int, progress: Progress = silent
) -> Tree:
    """Rebuild what lies beneath a category. Locks, typed names, and the ids and order of survivors are kept."""
    node = tree.position(category)
    require_unsealed(tree, node)
    branch = Branch(tree, node)
    if not len(branch.products):
        raise Refused(f"“{tree.labels.names[node]}” has no products to arrange.")
    old, part = branch.tree, _subproblem(branch, problem, settings)
    settings = _remaining(settings.resolved(has_searches=len(part.sets.products.values) > 0), tree, node)
    if settings.algorithm == "demand":
        built = build(part, settings, progress, within_bounds(old, part.catalog.branch_bounds)).tree
        new = adopt(old, built, first_id, same_ids=old.labels.ids[anchored(old)])
    else:  # the others take no starting tree, or take it for fixed top levels
        built = build(part, settings, progress).tree
        new = adopt(old, built.relabelled(locks=np.zeros_like(built.labels.locks)), first_id)
        new = _within_limits(with_locked_parts(new, old, part.catalog), part, settings, first_id)
    return branch.replaced_by(_in_old_order(_with_old_rules(new, old), old))


def with_standing_covers(sets: Sets, live: Live, settings: BuildSettings) -> Sets:
    """A run with other thresholds also earns a little for each of the yardstick's covers that it keeps.

    Without that, it lets every match sink to its own threshold. `sets` starts with the yardstick's searches.
    """
    yardstick, searches = live.yardstick, live.problem.sets
    kinds = yardstick.similarity, settings.similarity
    if settings.resolved(has_searches=True).algorithm != "demand" or kinds.count("perfect-recall") == 1:
        return sets
    needed = scaled_thresholds(searches, yardstick) / SCALE
    if kinds.count("f1") == 1:
        needed = _rounded_up(_as_f1(needed) if settings.similarity == "f1" else _as_jaccard(needed))
    copies = replace(searches, weights=KEEPING * sets.weights[: len(searches)], thresholds=needed)
    other = scaled_thresholds(copies, settings) != scaled_thresholds(sets, settings)[: len(searches)]
    return sets + copies.take(np.flatnonzero(other & live.coverage.covered))


def _as_jaccard(f1: Floats) -> Floats:
    return f1 / (2 - f1)


def _as_f1(jaccard: Floats) -> Floats:
    return 2 * jaccard / (1 + jaccard)


def _rounded_up(thresholds: Floats) -> Floats:
    return (np.ceil(thresholds * SCALE - 1e-6) / SCALE).clip(max=1)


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


def _subproblem(branch: Branch, problem: Problem, yardstick: Yardstick) -> Problem:
    """The branch's products, each bound to the branches that the rest of the tree leaves it."""
    old, products = branch.tree, branch.products
    allowed = problem.catalog.bounds(yardstick.max_branches)[products]
    allowed = allowed - (branch.whole.homes.sizes[products] - old.homes.sizes)
    locked = old.homes.among(held_by_locks(old, ROOT)).sizes
    bounds = np.maximum(allowed, locked).clip(min=1).astype(np.int32)
    if branch.category != ROOT:
        problem = replace(
            problem,
            catalog=problem.catalog.take(products),
            sets=_sets_at_stake(branch, problem.sets, yardstick),
            existing=problem.existing and _cut_down(problem.existing, branch),
        )
    existing = problem.existing and within_bounds(problem.existing, bounds)
    return replace(problem, catalog=replace(problem.catalog, branch_bounds=bounds), existing=existing)


def _sets_at_stake(branch: Branch, sets: Sets, yardstick: Yardstick) -> Sets:
    """The sets that only a category inside the branch can cover, cut down to its products.

    A set that reaches outside gets a higher threshold, such that a cover of the part is a cover of the whole. That
    errs on the safe side, so it stops at what the present cover reaches, which the run would otherwise give up.
    """
    parts = branch.cut(sets.products)
    sizes, part_sizes = sets.products.sizes, parts.sizes
    threshold = scaled_thresholds(sets, yardstick) / SCALE
    as_jaccard = _as_jaccard(threshold) if yardstick.similarity == "f1" else threshold
    raised = as_jaccard * sizes / np.maximum(part_sizes, 1)
    possible = part_sizes == sizes if yardstick.similarity == "perfect-recall" else raised <= 1 + 1e-12
    raised = _as_f1(raised) if yardstick.similarity == "f1" else raised
    thresholds = np.where(part_sizes == sizes, sets.thresholds, _rounded_up(raised))

    rows = np.flatnonzero(possible & (part_sizes > 0))
    today = measure(branch.whole, sets.take(rows), yardstick)
    elsewhere = today.covered & ((today.category <= branch.category) | (today.category > branch.span[-1]))
    if yardstick.graded:
        elsewhere &= today.similarity >= part_sizes[rows] / sizes[rows]
    at_stake = replace(sets, products=parts, thresholds=thresholds).take(rows[~elsewhere])
    inside = measure(branch.tree, at_stake, yardstick)
    overlooked = today.covered[~elsewhere] & ~inside.covered
    reached = np.floor(inside.similarity * SCALE) / SCALE
    return replace(at_stake, thresholds=np.where(overlooked, reached, at_stake.thresholds))


def _cut_down(existing: Tree, branch: Branch) -> Tree:
    """The categories that tell the branch's products apart."""
    cut = Tree(existing.parent, branch.cut(existing.own), existing.labels, len(branch.products))
    return cut.without((cut.sizes == 0) | (cut.sizes == cut.product_count))


def _within_limits(tree: Tree, problem: Problem, settings: BuildSettings, first_id: int) -> Tree:
    """Locked categories that were put back may not fit. The others then make room, by grouping or by going."""
    if not limits_passed(tree, settings):
        return tree
    shaped = label(tree, problem, settings)
    ids = shaped.labels.ids
    return shaped.relabelled(ids=np.where(ids < tree.next_id, ids, ids + max(first_id - tree.next_id, 0)))


def _with_old_rules(new: Tree, old: Tree) -> Tree:
    """A survivor with the very same products still stands for its rule."""
    was = old.positions(new.labels.ids)
    same = (was >= 0) & (fingerprints(old)[was] == fingerprints(new)) & ~new.labels.rules.astype(bool)
    return new.relabelled(rules=np.where(same, old.labels.rules[was], new.labels.rules))


def _in_old_order(new: Tree, old: Tree) -> Tree:
    """Siblings that were siblings before trade places until they are in the order that they had."""
    was = old.positions(new.labels.ids)
    stayed = np.flatnonzero((was >= 0) & (old.parent_ids[was] == new.parent_ids))
    parents, rank = new.parent[stayed], np.arange(len(new))
    rank[stayed[np.lexsort((was[stayed], parents))]] = stayed[np.argsort(parents, kind="stable")]
    return Tree.assemble(new.parent, new.own, new.product_count, new.labels, rank)
