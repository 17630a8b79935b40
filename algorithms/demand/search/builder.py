"""The `demand` builder: the best of several starts, improved by local search, then made fit to publish."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial

import numpy as np

from algorithms.arrays import Ints
from algorithms.attributes.builders import subdivide
from algorithms.demand.anticipation import anticipate
from algorithms.demand.coverage import measure
from algorithms.demand.ctcr import ctcr_tree, worth_covering
from algorithms.demand.search.crowds import without_crowds
from algorithms.demand.search.pools import Search
from algorithms.demand.search.twins import without_twins
from algorithms.demand.sets import Sets
from algorithms.problem import Built, Problem, Progress, silent
from algorithms.publishing.finish import finish
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree

ROUNDING = 1e-9


def build_demand(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    """Cover as much weight as can be found, and with no shape limits never less than `start` or CTCR does.

    CTCR gets the same sets as the search, with any crowds merged. A locked category of `start` keeps its products,
    and so do its ancestors.
    """
    bounds = problem.catalog.bounds(settings.max_branches)
    distinct = worth_covering(problem.sets, len(bounds), settings)
    sets = without_crowds(distinct, len(bounds), settings)
    unclaimed = float(problem.sets.weights[problem.sets.products.sizes > 0].sum() - sets.weights.sum())
    frame = Tree.flat(len(bounds)) if start is None else start.without(start.subtree_sums(start.frozen) == 0)

    @cache
    def score(tree: Tree) -> float:
        return round(measure(tree, problem.sets, settings).score, 12)

    with ThreadPoolExecutor(settings.cores or os.cpu_count()) as threads:
        search = Search(sets, unclaimed, settings, threads, progress)
        papers = [] if frame.frozen.any() else _papers_trees(search, bounds)
        starts = [without_twins(built.tree, sets, settings) for built in papers] + ([] if start is None else [start])
        promised = max(map(score, starts), default=0)
        proven = bool(papers) and papers[0].optimal and len(sets) == len(distinct)
        trees = starts if proven else [_searched(search, frame, bounds, starts), *starts]
        research = None if settings.effort == "quick" or search.stopped else partial(_researched, search, frame, bounds)

        def finished(tree: Tree) -> Tree:
            return finish(*anticipate(tree, problem, settings, research, promised - ROUNDING), settings, progress)

        tree, reached = _best_finished(trees, score, finished)
    if settings.subdivide:
        tree = subdivide(tree, problem, settings, progress)
    return Built(tree, optimal=reached > (promised if proven else 1) - ROUNDING)


def _papers_trees(search: Search, bounds: Ints) -> list[Built]:
    """CTCR's tree and the Exact solution. For Jaccard and F1 a greedy pass does as well, so quick effort skips them."""
    settings = search.settings
    if settings.effort == "quick" and settings.similarity in ("jaccard", "f1"):
        return []
    variants = dict.fromkeys([settings, replace(settings, similarity="exact")])
    return [ctcr_tree(search.sets, bounds, variant, search.report) for variant in variants if not search.stopped]


def _searched(search: Search, frame: Tree, bounds: Ints, starts: list[Tree]) -> Tree:
    """Search among the own products of each category of the frame, then in further branches while that helps."""
    tree = frame
    for category in np.flatnonzero((frame.own.sizes > 0) & ~frame.sealed).tolist():
        tree = search.extend(tree, tree.position(int(frame.labels.ids[category])), frame.own[category], starts)
    while (bounds > 1).any() and not (search.stopped or frame.sealed[ROOT]):
        branches = np.bincount(tree.own.values[tree.own.offsets[ROOT + 1] :], minlength=len(bounds))
        wider = search.extend(tree, ROOT, np.flatnonzero(branches < bounds).astype(np.int32))
        if len(wider) == len(tree):
            break
        tree = wider
    return tree


def _researched(search: Search, frame: Tree, bounds: Ints, sets: Sets, start: Tree) -> Tree:
    """A quick search for other sets. Its scores would mean nothing to the user."""
    search.report("Preparing for unseen searches", 0)
    settings = replace(search.settings, effort="quick")
    sets = without_crowds(worth_covering(sets, len(bounds), settings), len(bounds), settings)
    again = Search(sets, 0, settings, search.threads, silent, start.homes.firsts())
    return _searched(again, frame, bounds, [start])


def _best_finished(
    trees: list[Tree], score: Callable[[Tree], float], finished: Callable[[Tree], Tree]
) -> tuple[Tree, float]:
    """The best tree once finished, and its score. The first wins a tie, and one that cannot win is not finished."""
    best, reached = trees[0], -1.0
    for tree in sorted(trees, key=score, reverse=True):
        if score(tree) > reached + ROUNDING and score(result := finished(tree)) > reached:
            best, reached = result, score(result)
    return best, reached
