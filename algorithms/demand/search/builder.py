"""The `demand` builder: the best of several starts, improved by local search, then made fit to publish."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints
from algorithms.attributes.builders import subdivide
from algorithms.demand.condense import condensed
from algorithms.demand.coverage import measure
from algorithms.demand.ctcr import ctcr_tree, worth_covering
from algorithms.demand.search.pools import Search
from algorithms.demand.search.twins import without_twins
from algorithms.demand.sets import Sets
from algorithms.problem import Built, Problem, Progress, silent
from algorithms.publishing.finish import finish
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree


def build_demand(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    """Cover as much weight as can be found, and with no shape limits never less than `start` or CTCR does.

    A locked category of `start` keeps its products, and so do its ancestors.
    """
    bounds = problem.catalog.bounds(settings.max_branches)
    sets = worth_covering(problem.sets, len(bounds), settings)
    frame = Tree.flat(len(bounds)) if start is None else start.without(start.subtree_sums(start.frozen) == 0)
    total_weight = float(problem.sets.weights @ (problem.sets.products.sizes > 0))
    with ThreadPoolExecutor(settings.cores or os.cpu_count()) as threads:
        search = Search(settings, total_weight, threads, progress)
        papers = _papers_trees(sets, bounds, search) if not frame.frozen.any() and len(sets) else []
        starts = [built.tree for built in papers] + ([start] if start is not None else [])
        proven = bool(papers) and papers[0].optimal
        found = [] if proven else [_searched(frame, problem.sets, sets, bounds, starts, search)]

    def score(tree: Tree) -> float:
        return measure(tree, problem.sets, settings).score

    # The search's tree comes first, so that it wins a tie.
    ranked = sorted(((score(tree), tree) for tree in found + starts), key=lambda entry: -entry[0])
    reached, tree = 0.0, None
    for possible, candidate in ranked:
        if tree is None or possible > reached + 1e-9:  # the shape limits took more than the runner-up lacks
            finished = finish(candidate, problem, settings, progress)
            if (kept := score(finished)) > reached or tree is None:
                reached, tree = kept, finished
    assert tree is not None
    if settings.subdivide:
        tree = subdivide(tree, problem, settings, progress)
    return Built(tree, optimal=reached > 1 - 1e-9 or (proven and reached > ranked[0][0] - 1e-9))


def _papers_trees(sets: Sets, bounds: Ints, search: Search) -> list[Built]:
    """CTCR's tree and the Exact solution. Quick effort takes only what can spare it the search."""
    settings = search.settings
    variants = [settings] if settings.similarity == "exact" else [settings, replace(settings, similarity="exact")]
    if settings.effort == "quick" and settings.similarity in ("jaccard", "f1"):
        return []
    return [ctcr_tree(sets, bounds, variant, search.report) for variant in variants if not search.stopped]


def _searched(frame: Tree, scored: Sets, sets: Sets, bounds: Ints, starts: list[Tree], search: Search) -> Tree:
    """Search among the own products of each category of the frame, then in further branches while that helps."""
    tree = frame
    for category in np.flatnonzero((frame.own.sizes > 0) & ~frame.sealed).tolist():
        tree = _extended(tree, int(frame.labels.ids[category]), frame.own[category], scored, sets, starts, search)
    while not search.stopped and (bounds > 1).any():
        used = np.bincount(tree.own.values[tree.own.offsets[1] :], minlength=len(bounds))
        pool, before = np.flatnonzero(used < bounds).astype(np.int32), len(tree)
        tree = _extended(tree, int(frame.labels.ids[ROOT]), pool, scored, sets, [], search)
        if len(tree) == before:
            break
    return tree


def _extended(
    tree: Tree, category_id: int, pool: Ints, scored: Sets, sets: Sets, starts: list[Tree], search: Search
) -> Tree:
    """With new categories under this one, of the pool's products, for sets that are not yet covered."""
    settings, category = search.settings, tree.position(category_id)
    coverage = measure(tree, sets, settings)
    search.earned = measure(tree, scored, settings).earned.sum() if len(tree) > 1 else 0.0
    wanted = sets.take(np.flatnonzero(~coverage.covered | (settings.graded & (coverage.category == category))))
    layer = search.cover(wanted, pool, tree.product_count, int(tree.depth[category]), starts)
    layer = condensed(layer, wanted, settings) if settings.graded else without_twins(layer, wanted, settings)
    return tree.grafted(category, layer)
