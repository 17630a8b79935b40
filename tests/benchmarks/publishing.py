"""Placing new products, what the shape limits cost, and how well departments agree with a shop's own."""

import csv
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import positions_in
from algorithms.build import build
from algorithms.catalog import Attribute, Catalog
from algorithms.demand.coverage import measure
from algorithms.diff import diff
from algorithms.editing.mending import mended
from algorithms.problem import Problem
from algorithms.publishing.carry import carry_over
from algorithms.publishing.finish import finish
from algorithms.settings import BuildSettings
from algorithms.tree import Tree
from taxonomy_app.files import reading
from tests.benchmarks.harness import Table, at_least, read, timed

LEVEL_COLUMNS = ("masterCategory", "subCategory", "articleType")
GROCERY_COLUMNS = ("department", "product_category")


def run(bench):
    placement(bench)
    covers(bench)
    limits(bench)
    departments(bench)


def placement(bench):
    path = bench.shared / "data" / "myntra" / "styles.csv"
    live = reading.live_tree(read("catalog", path).value)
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
    columns = "Input", "Covered before", "Covered after", "Seconds", "Won back to", "Products moved", "Seconds"
    table = Table("A tenth of the products new, quick effort", *columns)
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
        before, after = measure(tree, older.sets, settings), measure(carried.tree, sets, settings)
        won, winning = timed(partial(mended, carried.tree, Problem(catalog, sets), before.covered, settings))
        moved = len(diff(carried.tree, won, related=True).rehomed_products)
        table.row(name, before.score, after.score, seconds, measure(won, sets, settings).score, moved, winning)


def limits(bench):
    table = Table("Tight shape limits, quick effort", "Input", "Limits", "Demand covered", "Categories", "Seconds")
    choices = ({}, {"max_depth": 4}, {"max_depth": 3}, {"max_depth": 2}, {"max_categories": 300}, {"min_products": 10})
    for name in ("bestbuy-search", "shop-B"):
        for options in choices:
            run = bench.build(sets=bench.sets(name), effort="quick", **options)
            checked = bench.check(run, bench.sets(name))
            shown = ", ".join(f"{option} {value}" for option, value in options.items()) or "default"
            table.row(name, shown, checked["score"], checked["categories"], run.seconds)


def departments(bench):
    """The builder sees only titles and makers, and no searches."""
    table = Table("Agreement with a shop's hidden categories", "Input", "Top level", "Second level", "Seconds")
    data = bench.shared / "data"
    shops = {
        "demo": (bench.shop("demo") / "catalog.csv", ",", ["title"], "brand", ["category"]),
        "Myntra": (data / "myntra" / "styles.csv", ",", ["productDisplayName"], None, LEVEL_COLUMNS[:2]),
        "groceries": (data / "groceries" / "products.csv", ",", ["product_type"], "manufacturer_id", GROCERY_COLUMNS),
        "IKEA": (data / "ikea" / "ikea.csv", ";", ["name", "short_description"], None, ["category"]),
    }
    for name, (path, delimiter, title, maker, levels) in shops.items():
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.DictReader(file, delimiter=delimiter) if row[title[0]]]
        titles = [" ".join(row[column] for column in title) for row in rows]
        makers = [Attribute.of("brand", [row[maker] for row in rows])] if maker else []
        problem = Problem(Catalog.of_ids(list(map(str, range(len(rows)))), titles, attributes=makers))
        tree, seconds = timed(partial(finish, Tree.flat(len(rows)), problem, BuildSettings().resolved(True)))
        paths = [" > ".join(row[column] for column in levels).split(" > ") for row in rows]
        table.row(name, *(_agreement(tree, [str(path[:depth]) for path in paths]) for depth in (1, 2)), seconds)


def _agreement(tree, truth):
    """B-cubed F1 of the built level, among the first three, that is closest to these true categories."""
    truth, scores = np.unique(truth, return_inverse=True)[1], []
    for depth in (1, 2, 3):
        built = tree.nearest(tree.depth <= depth)[tree.homes.firsts()]
        pairs = np.unique(built.astype(np.int64) << 32 | truth, return_inverse=True)[1]
        precision, recall = ((np.bincount(pairs)[pairs] / np.bincount(each)[each]).mean() for each in (built, truth))
        scores.append(2 * precision * recall / (precision + recall))
    return max(scores)
