"""Placing new products, and what the shape limits cost."""

from dataclasses import replace

import numpy as np

from algorithms.publishing.carry import carry_over
from taxonomy_app.files import reading
from tests.benchmarks.harness import Table, at_least, timed

LEVEL_COLUMNS = ("masterCategory", "subCategory", "articleType")


def run(bench):
    placement(bench)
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
    own = tree.own.renumbered(np.where(stays, np.cumsum(stays) - 1, -1))
    older = replace(tree, own=own, product_count=int(stays.sum()))
    ids = [catalog.ids[product] for product in np.flatnonzero(stays)]
    carried, seconds = timed(lambda: carry_over(older, ids, catalog))
    right = carried.categories == tree.labels.ids[tree.homes.values[tree.homes.offsets[carried.products]]]
    return at_least(right.mean(), 0.9), carried.doubtful.mean(), right[~carried.doubtful].mean(), seconds


def limits(bench):
    table = Table("Tight shape limits, quick effort", "Input", "Limits", "Demand covered", "Categories", "Seconds")
    choices = ({}, {"max_depth": 4}, {"max_depth": 3}, {"max_depth": 2}, {"max_categories": 300}, {"min_products": 10})
    for name in ("bestbuy-search", "shop-B"):
        for options in choices:
            run = bench.build(sets=bench.sets(name), effort="quick", **options)
            checked = bench.check(run, bench.sets(name))
            shown = ", ".join(f"{option} {value}" for option, value in options.items()) or "default"
            table.row(name, shown, checked["score"], checked["categories"], run.seconds)
