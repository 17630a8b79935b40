"""What "Cover this" costs and changes, beside a quick re-run with the same search forced."""

from dataclasses import replace

import numpy as np

from algorithms.build import build
from algorithms.diff import diff
from algorithms.editing.cover import cover
from algorithms.editing.live import Live
from algorithms.editing.raising import room_for, winning_weight
from algorithms.editing.rerun import rerun
from algorithms.settings import BuildSettings
from tests.benchmarks.harness import Table, at_least, holds, matched, read, timed

HEAVIEST = 50
DEFAULT = BuildSettings()
TOLERATED = 0.2  # points of demand, below the re-run


def run(bench):
    columns = "Input", "Step", "Demand, points", "Products moved", "Categories changed", "ms", "All covered"
    table = Table(f"Covering one of the {HEAVIEST} heaviest uncovered searches, means", *columns)
    demo, best_buy, shop = bench.shop("demo"), bench.shared / "data" / "bestbuy", bench.shop("B")
    for name, catalog in (
        ("demo", demo / "catalog.csv"),
        ("Best Buy", best_buy / "products.csv"),
        ("shop-B", shop / "catalog.csv"),
    ):
        problem = matched(read("catalog", catalog).value, read("queries", catalog.with_name("queries.csv")).value)
        live = Live.of(build(problem, DEFAULT).tree, problem, DEFAULT)
        waiting = live.coverage.weights * ~live.coverage.covered
        rows = np.argsort(-waiting, kind="stable")[: min(HEAVIEST, np.count_nonzero(waiting))]
        (*rerun_means, rerun_covered), (points, *means, covered) = (
            np.mean([outcome(live, row, step) for row in rows], axis=0).tolist() for step in (forced_rerun, cover_this)
        )
        table.row(name, "Re-run", *rerun_means, holds(rerun_covered == 1))
        table.row(name, "Cover this", at_least(points, rerun_means[0] - TOLERATED), *means, holds(covered == 1))


def outcome(live, row, step):
    tree, seconds = timed(lambda: step(live, row, live.problem.sets.take(np.array([row]))))
    after, changes = live.step(tree).coverage, diff(live.tree, tree, related=True)
    categories = len(changes.added) + len(changes.removed) + len(changes.moved)
    return (
        100 * (after.score - live.coverage.score),
        len(changes.rehomed_products),
        categories,
        1000 * seconds,
        after.covered[row],
    )


def cover_this(live, row, asked):
    return cover(live, asked, DEFAULT, live.tree.next_id).tree


def forced_rerun(live, row, asked):
    tree, sets = live.tree, live.problem.sets
    weights = sets.weights.copy()
    weights[row] = winning_weight(live, asked)
    problem, category = (
        replace(live.problem, sets=replace(sets, weights=weights)),
        tree.labels.ids[room_for(live, asked)],
    )
    return rerun(tree, problem, int(category), replace(DEFAULT, effort="quick"), tree.next_id)
