"""How a tree serves searches that it was not built from, with and without preparing for them.

myntra_searches.csv is model-written: the Myntra catalog comes with no searches.
"""

import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from algorithms.build import build
from algorithms.demand.anticipation import MOST_LOST
from algorithms.demand.coverage import measure
from algorithms.demand.log import SearchLog
from algorithms.evaluation import halves, short_log
from algorithms.problem import Problem
from algorithms.settings import BuildSettings
from algorithms.warmup import warm_up
from taxonomy_app.files import reading
from tests.benchmarks.harness import Table, at_least, at_most, file_at, matched, read

DEFAULT = BuildSettings(cores=1)
BUILDS = replace(DEFAULT, anticipate=False), DEFAULT
ROUNDS = {"demo": 5, "Best Buy phones": 5, "Myntra": 5, "Best Buy": 3, "Home Depot": 1, "shop-A": 2, "shop-B": 1}


def run(bench):
    warm_up()
    problems = dict(inputs(bench))
    columns = "Input", "Live tree", "Not prepared", "Default"
    table = Table("Built from all searches", *columns, "Categories", "CPU time, times")
    for name, problem in problems.items():
        (plain, before), (tree, after) = (timed_build(problem, settings) for settings in BUILDS)
        live, unprepared, default = scores([problem.existing, plain, tree], problem.sets)
        judged = (
            at_least(default, unprepared - MOST_LOST),
            f"{len(plain)} to {len(tree)}",
            at_most(after / before, 1.25),
        )
        table.row(name, live, unprepared, *judged)
    splits = {
        "Built from half of the searches, and scored on the other half": halves,
        "Built from a short log, and scored on all the demand": lambda sets, rng: (short_log(sets, rng), sets),
    }
    for title, split in splits.items():
        table = Table(title, *columns)
        for name, problem in problems.items():
            rng = np.random.default_rng(bench.seed)
            rounds = [held_out(problem, *split(problem.sets, rng)) for _ in range(ROUNDS[name])]
            live, unprepared, default = (None if None in each else fmean(each) for each in zip(*rounds, strict=True))
            table.row(name, live, unprepared, default if live is None else at_least(default, live))


def timed_build(problem, settings):
    started = time.process_time()
    fresh = replace(problem, catalog=replace(problem.catalog))  # of which nothing is remembered yet
    return build(fresh, settings).tree, time.process_time() - started


def held_out(problem, seen, scored):
    trees = [build(replace(problem, sets=seen), settings).tree for settings in BUILDS]
    return scores([problem.existing, *trees], scored)


def scores(trees, sets):
    return [measure(tree, sets, DEFAULT).score if tree else None for tree in trees]


def inputs(bench):
    data, demo = bench.shared / "data", bench.shop("demo")
    best_buy = read("queries", data / "bestbuy" / "queries.csv").value
    yield "demo", matched(read("catalog", demo / "catalog.csv").value, read("queries", demo / "queries.csv").value)
    yield "Best Buy phones", matched(read("catalog", data / "bestbuy-phones" / "products.json").value, best_buy)
    written = read("queries", Path(__file__).with_name("myntra_searches.csv")).value
    yield "Myntra", matched(read("catalog", data / "myntra" / "styles.csv").value, written)
    yield "Best Buy", matched(read("catalog", data / "bestbuy" / "products.csv").value, best_buy)
    judgments = data / "homedepot" / "judgments.csv"
    texts = read("results", judgments).value.texts
    yield "Home Depot", matched(read("catalog", judgments).value, SearchLog(texts, np.ones(len(texts))))
    for size in "AB":
        live, path = (
            reading.live_tree(read("catalog", bench.shop(size) / "catalog.csv").value),
            bench.sets(f"shop-{size}"),
        )
        sets, ids = reading.read_sets(file_at(path))
        sets = replace(sets, products=sets.products.renumbered(live.catalog.positions(ids)))
        yield f"shop-{size}", Problem(live.catalog, sets, live.tree)
