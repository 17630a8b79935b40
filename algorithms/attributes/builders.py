"""The builders that split by attributes. Each splits the leaves of a fixed top, which may be only a root."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Ints, Longs
from algorithms.attributes.gencat import arbitrary, improving, largest_gain
from algorithms.attributes.ground import Ground
from algorithms.attributes.growth import Grown, Nodes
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
    return _build(lambda ground: [ground.grow("Splitting", largest_gain)], problem, settings, progress, start)


def build_attribute_exact(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    """The best tree of one link per value, if the effort's work suffices to prove it. Otherwise the best found."""
    ground = Ground(top_of(problem, settings, start), problem, settings, progress)
    unhindered = start is not None or len(ground.top) == 1  # keeping today's categories is not the user's constraint
    if ground.is_bare:
        return Built(ground.top, optimal=unhindered)
    search = Search.of(ground.table, ground.deepest, 2**22, int(EXACT_WORK[settings.effort]))
    grown = _search(ground, search, len(ground.attributes), len(ground.products))
    if search.work[0] >= 0:
        return Built(ground.tree(grown), optimal=unhindered and ground.is_the_papers_model)
    return Built(ground.best_tree(grown, *_searched(ground)))


def subdivide(tree: Tree, problem: Problem, settings: BuildSettings, progress: Progress = silent) -> Tree:
    """Split the leaves that overflow a page. Every category keeps its products, so no search loses its cover."""
    ground = Ground(tree, problem, settings, progress)
    return tree if ground.is_bare else ground.best_tree(*_searched(ground))


def _build(
    method: Callable[[Ground], list[Grown]],
    problem: Problem,
    settings: BuildSettings,
    progress: Progress,
    start: Tree | None,
) -> Built:
    ground = Ground(top_of(problem, settings, start), problem, settings, progress)
    return Built(ground.top if ground.is_bare else ground.best_tree(*method(ground)))


def _gencat(ground: Ground) -> list[Grown]:
    initial = ground.grow("Making a first tree", arbitrary(ground.settings.seed))
    return [initial if ground.stopped else ground.grow("Improving", improving(initial))]


def _searched(ground: Ground) -> list[Grown]:
    """Search the nodes that are small enough for the effort, and be greedy above them. With work to spare, offer
    the result after Improve too, and GENCAT's.
    """
    table, effort = ground.table, ground.settings.effort
    passes = WORK[effort] / table.values.size
    # Searching a node of n pages takes about n ** 0.8 passes over its cells.
    largest = int(min(max(passes**1.25, 16) * table.page_size, len(ground.products)))
    search = Search.of(table, ground.deepest, 2**16, np.iinfo(np.int64).max)
    forests = [_search(ground, search, WIDTHS[effort], largest)]
    if passes >= 20 and not ground.stopped:
        forests.append(ground.grow("Improving", improving(forests[0])))
    if passes >= 200 and not ground.stopped:
        forests += _gencat(ground)
    return forests


def _search(ground: Ground, search: Search, width: int, largest: int) -> Grown:
    def choose(table: Table, tally: Tally, rows: Ints, nodes: Nodes) -> Longs:
        if ground.stopped:
            search.work[0] = -1
        return best_attributes(table, tally, rows, nodes, search, width, largest)

    return ground.grow("Choosing attributes", choose)
