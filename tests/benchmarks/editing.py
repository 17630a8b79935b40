"""The algorithms under the workbench, without HTTP, on a quickly built tree."""

import json

import numpy as np

from algorithms.build import build
from algorithms.demand.explain import explain
from algorithms.diff import diff
from algorithms.editing import edits
from algorithms.editing.cover import cover
from algorithms.editing.live import Live
from algorithms.editing.patches import Patch, patched
from algorithms.editing.rerun import rerun
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT
from tests.benchmarks.harness import Table, at_most, timed
from tests.oracles import problem_of

QUICK = BuildSettings(effort="quick")
EDIT_MILLISECONDS = {"shop-B": 40, "shop-D": 150}
PAGE_MILLISECONDS = 1000


def run(bench):
    table = Table("Editing, median of 5", "input", "categories", "operation", "ms")
    for name, edit_target in EDIT_MILLISECONDS.items():
        problem = problem_of(json.loads(bench.sets(name).read_text()))
        live = Live.of(build(problem, QUICK).tree, problem, QUICK)
        for operations, target in (edits_on(live), edit_target), (reviews_of(live), PAGE_MILLISECONDS):
            for title, operation in operations.items():
                milliseconds = 1000 * float(np.median([timed(operation)[1] for _ in range(5)]))
                table.row(name, len(live.tree), title, at_most(milliseconds, target))


def edits_on(live):
    tree, catalog, found = live.tree, live.problem.catalog, live.problem.sets.products[0]
    root, first, last = tree.labels.ids[[ROOT, *tree.children[ROOT][[0, -1]]]].tolist()
    new = int(tree.labels.ids.max()) + 1
    return {
        "move, with metrics": lambda: live.step(edits.move(tree, catalog, first, last)),
        "merge, with metrics": lambda: live.step(edits.merge(tree, catalog, first, last)),
        "split, with metrics": lambda: live.step(edits.split_by_search(tree, root, found, "Found", new)),
        "move products, with metrics": lambda: live.step(edits.move_products(tree, catalog, found, last)),
    }


def reviews_of(live):
    tree, problem, coverage = live.tree, live.problem, live.coverage
    new = int(tree.labels.ids.max()) + 1
    uncovered = np.argsort(-coverage.weights * ~coverage.covered)[:25]
    subtree = int(tree.labels.ids[np.argmin(abs(tree.sizes - 10_000))])
    other = rerun(tree, problem, subtree, QUICK, new)
    patches = [Patch.between(tree, edits.rename(tree, subtree, f"Name {n}")) for n in range(1000)]
    return {
        "replay 1,000 renames": lambda: patched(tree, patches),
        "explain 25 searches": lambda: explain(
            tree, problem.sets, QUICK, coverage, problem.sets.take(uncovered), problem.catalog.bounds(1)
        ),
        "cover the heaviest": lambda: cover(live, problem.sets.take(uncovered[:1]), QUICK, new),
        "re-run 10,000 products": lambda: rerun(tree, problem, subtree, QUICK, new),
        "compare without ids": lambda: diff(tree, other).moved_products,
    }
