"""The builders that split by attributes. Each splits the leaves of a fixed top, which may be only a root."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Ints, Longs, flags_of
from algorithms.attributes.cost import clicks_beneath, traffic_of
from algorithms.attributes.gencat import arbitrary, improving, largest_gain
from algorithms.attributes.growth import Forest, Nodes
from algorithms.attributes.run import Run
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
MEMO_SLOTS, EXACT_MEMO_SLOTS = 2**16, 2**22
LEAF_PAGES = 5  # in a real shop, a category this long stays whole if paging through it costs less than a split


def build_attribute(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    """The default for a catalog with no searches. A root on its own, and the leaves of `start`, are always split."""
    return _build(
        lambda run: _searched(run, start is not None or len(run.top) == 1), problem, settings, progress, start
    )


def build_gencat(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    return _build(_gencat, problem, settings, progress, start)


def build_c45(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    return _build(lambda run: [run.grow("Splitting", largest_gain)], problem, settings, progress, start)


def build_attribute_exact(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    """The best tree of one link per value, if the effort's work suffices to prove it. Otherwise the best found."""
    run = Run(top_of(problem, settings, start), problem, settings, progress)
    # A proof holds beneath a top that the user gave, but the live tree's categories were our choice.
    provable = start is not None or len(run.top) == 1
    if not run.can_split:
        return Built(run.top, optimal=provable)
    search = Search.of(run.table, run.deepest, EXACT_MEMO_SLOTS, int(EXACT_WORK[settings.effort]))
    forest = _search(run, search, len(run.attributes), len(run.products))
    if search.work[0] >= 0:
        return Built(run.tree(forest), optimal=provable and run.is_the_papers_model)
    return Built(run.best_tree(forest, *_searched(run, must_split=provable)))


def subdivide(tree: Tree, problem: Problem, settings: BuildSettings, progress: Progress = silent) -> Tree:
    """Split the leaves that overflow a page, unless that adds clicks.

    Every category keeps its products, so no search loses its cover.
    """
    run = Run(tree, problem, settings, progress)
    if not run.can_split:
        return tree
    split, traffic = run.best_tree(*_searched(run)), traffic_of(problem.catalog)
    before, after = (clicks_beneath(version, traffic, settings.page_size) for version in (tree, split))
    leaves = split.positions(tree.labels.ids[run.leaves])
    dearer = flags_of(leaves[after[leaves] > before[run.leaves] * (1 + 1e-9)], len(split))
    return split.without(split.path_sums(dearer) > dearer) if dearer.any() else split


def _build(
    method: Callable[[Run], list[Forest]],
    problem: Problem,
    settings: BuildSettings,
    progress: Progress,
    start: Tree | None,
) -> Built:
    run = Run(top_of(problem, settings, start), problem, settings, progress)
    return Built(run.best_tree(*method(run)) if run.can_split else run.top)


def _gencat(run: Run) -> list[Forest]:
    initial = run.grow("Making a first tree", arbitrary(run.settings.seed))
    return [initial if run.stopped else run.grow("Improving", improving(initial))]


def _searched(run: Run, must_split: bool = False) -> list[Forest]:
    """Search the nodes that are small enough for the effort, and be greedy above them. With work to spare, offer
    the result after Improve too, and GENCAT's.
    """
    table, effort = run.table, run.settings.effort
    passes = WORK[effort] / table.values.size
    # Searching a node of n pages takes about n ** 0.8 passes over its cells.
    largest = int(min(max(passes**1.25, 16) * table.page_size, len(run.products)))
    longest_leaf = LEAF_PAGES * table.page_size * table.tidy
    if must_split:
        longest_leaf = min(longest_leaf, int(run.top.sizes[run.leaves].min()) - 1)
    search = Search.of(table, run.deepest, MEMO_SLOTS, np.iinfo(np.int64).max, longest_leaf)
    forests = [_search(run, search, WIDTHS[effort], largest)]
    if passes >= 20 and not run.stopped:
        forests.append(run.grow("Improving", improving(forests[0], longest_leaf)))
    if passes >= 200 and not run.stopped:
        forests += _gencat(run)
    return forests


def _search(run: Run, search: Search, width: int, largest: int) -> Forest:
    def choose(table: Table, tally: Tally, rows: Ints, nodes: Nodes) -> Longs:
        if run.stopped:
            search.work[0] = -1
        return best_attributes(table, tally, rows, nodes, search, width, largest)

    return run.grow("Choosing attributes", choose)
