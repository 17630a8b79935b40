"""Placing new products, and what the shape limits cost."""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import positions_in
from algorithms.build import build
from algorithms.catalog import Catalog
from algorithms.demand.coverage import measure
from algorithms.problem import Problem
from algorithms.publishing.carry import carry_over
from algorithms.settings import BuildSettings
from taxonomy_app.files import reading
from tests.benchmarks.harness import Table, at_least, timed

LEVEL_COLUMNS = ("masterCategory", "subCategory", "articleType")


def run(bench):
    placement(bench)
    covers(bench)
    limits(bench)


def placement(bench):
    path = bench.shared / "data" / "myntra" / "styles.csv"
    live = reading.live_tree(reading.read("catalog", reading.File(path.name, path.read_bytes())).value)
    # The level columns would give the answer away.
    attributes = tuple(each for each in live.catalog.attributes if each.name not in LEVEL_COLUMNS)
    assert len(attributes) == len(live.catalog.attributes) - len(LEVEL_COLUMNS)
    table = Table("A tenth of Myntra withheld", "Evidence", "Placed right", "Queued", "Right if not queued", "Seconds")
    for evidence, kept in (("titles", ()), ("titles and attributes", attributes)):
        table.row(evidence, *_withhold(live.tree, replace(live.catalog, attributes=kept), bench.seed))


def _withhold(tree, catalog, seed):
    stays = np.random.default_rng(seed).random(len(catalog)) >= 0.1
    own = tree.own.renumbered(positions_in(np.flatnonzero(stays), len(catalog)))
    older = replace(tree, own=own, product_count=int(stays.sum()))
    ids = [catalog.ids[product] for product in np.flatnonzero(stays)]
    carried, seconds = timed(lambda: carry_over(older, ids, catalog))
    right = carried.categories == tree.labels.ids[tree.homes.values[tree.homes.offsets[carried.products]]]
    return at_least(right.mean(), 0.9), carried.doubtful.mean(), right[~carried.doubtful].mean(), seconds


def covers(bench):
    table = Table("A tenth of the products new, quick effort", "Input", "Covered before", "Covered after", "Seconds")
    for name in ("bestbuy-search", "shop-B"):
        path = bench.sets(name)
        sets, ids = reading.read_sets(reading.File(path.name, path.read_bytes()))
        old = np.flatnonzero(np.random.default_rng(bench.seed).random(len(ids)) >= 0.1)
        catalog, settings = Catalog.of_ids(ids), BuildSettings(effort="quick", seed=bench.seed)
        older = Problem(
            catalog.take(old), replace(sets, products=sets.products.renumbered(positions_in(old, len(ids))))
        )
        tree = build(older, settings).tree
        carried, seconds = timed(partial(carry_over, tree, older.catalog.ids, catalog, sets, settings))
        table.row(name, measure(tree, older.sets, settings).score, measure(carried.tree, sets, settings).score, seconds)


def limits(bench):
    table = Table("Tight shape limits, quick effort", "Input", "Limits", "Demand covered", "Categories", "Seconds")
    choices = ({}, {"max_depth": 4}, {"max_depth": 3}, {"max_depth": 2}, {"max_categories": 300}, {"min_products": 10})
    for name in ("bestbuy-search", "shop-B"):
        for options in choices:
            run = bench.build(sets=bench.sets(name), effort="quick", **options)
            checked = bench.check(run, bench.sets(name))
            shown = ", ".join(f"{option} {value}" for option, value in options.items()) or "default"
            table.row(name, shown, checked["score"], checked["categories"], run.seconds)
