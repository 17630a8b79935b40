"""The builders that split by attributes. Each splits the leaves of a fixed top, which may be only a root."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints, Longs
from algorithms.attributes.gencat import arbitrary, improving, largest_gain
from algorithms.attributes.ground import Ground
from algorithms.attributes.growth import Grown, Nodes
from algorithms.attributes.roles import classification
from algorithms.attributes.search import Search, best_attributes
from algorithms.attributes.splits import Tally
from algorithms.attributes.table import Table
from algorithms.attributes.top import top_of
from algorithms.problem import Built, Problem, Progress, silent
from algorithms.settings import BuildSettings
from algorithms.tree import Tree

# Per effort: the attributes tried at a node, and about how many cells of the table may be read.
WIDTHS = {"quick": 2, "standard": 3, "thorough": 4}
WORK = {"quick": 2e7, "standard": 2e8, "thorough": 2e9}
EXACT_WORK = {"quick": 2e8, "standard": 2e9, "thorough": 2e10}
_KIND_WEIGHT = 1.5  # "Nike > Shoes" reads better than "Nike > Black", even at a few more clicks


def build_attribute(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    return _build(_searched, problem, settings, progress, start)


def build_gencat(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    return _build(_gencat, problem, settings, progress, start)


def build_c45(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    return _build(lambda ground: ground.grow("Splitting", largest_gain), problem, settings, progress, start)


def build_attribute_exact(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    """The best tree of one link per value, if the effort's work suffices to prove it. Otherwise the best found."""
    ground = Ground(*top_of(problem, settings, start), settings, progress)
    if ground.is_bare:
        return Built(ground.top, optimal=True)
    search = Search.of(ground.table, ground.deepest, 2**22, int(EXACT_WORK[settings.effort]))
    grown = _search(ground, search, len(ground.attributes), len(ground.products))
    if search.work[0] >= 0:
        return Built(ground.tree(grown), optimal=ground.is_the_papers_model)
    return Built(ground.tree(_cheapest(grown, _searched(ground))))


def subdivide(tree: Tree, problem: Problem, settings: BuildSettings, progress: Progress = silent) -> Tree:
    """Split the leaves that overflow a page. Every category keeps its products, so no search loses its cover."""
    importance = problem.importance
    kinds = {attribute.name: _KIND_WEIGHT for attribute in classification(list(problem.catalog.attributes))}
    problem = replace(problem, importance=replace(importance, weights=kinds | dict(importance.weights)))
    ground = Ground(tree, problem, settings, progress)
    return tree if ground.is_bare else ground.tree(_searched(ground))


def _build(
    method: Callable[[Ground], Grown], problem: Problem, settings: BuildSettings, progress: Progress, start: Tree | None
) -> Built:
    ground = Ground(*top_of(problem, settings, start), settings, progress)
    return Built(ground.top if ground.is_bare else ground.tree(method(ground)))


def _gencat(ground: Ground) -> Grown:
    initial = ground.grow("Making a first tree", arbitrary(ground.settings.seed))
    return initial if ground.stopped else ground.grow("Improving", improving(initial))


def _searched(ground: Ground) -> Grown:
    """Search the nodes that are small enough for the effort, be greedy above them, and end with Improve."""
    table, effort = ground.table, ground.settings.effort
    passes = WORK[effort] / table.values.size
    # Searching a node of n pages takes about n ** 0.8 passes over its cells.
    largest = int(min(max(passes**1.25, 16) * table.page_size, len(ground.products)))
    search = Search.of(table, ground.deepest, 2**16, np.iinfo(np.int64).max)
    grown = _search(ground, search, WIDTHS[effort], largest)
    if ground.stopped or passes < 20:
        return grown
    return _cheapest(grown, ground.grow("Improving", improving(grown)))


def _search(ground: Ground, search: Search, width: int, largest: int) -> Grown:
    def choose(table: Table, tally: Tally, rows: Ints, nodes: Nodes) -> Longs:
        if ground.stopped:
            search.work[0] = -1
        return best_attributes(table, tally, rows, nodes, search, width, largest)

    return ground.grow("Choosing attributes", choose)


def _cheapest(*forests: Grown) -> Grown:
    return min(forests, key=lambda grown: grown.cost)
