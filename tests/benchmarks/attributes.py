"""Trees from attributes: the experiments of Sung et al. (2002), and the default builder's quality and speed."""

import timeit
from functools import cache, partial

import numpy as np

from algorithms.attributes.importance import Importance
from algorithms.build import build
from algorithms.catalog import Attribute, Catalog
from algorithms.metrics import measure_tree
from algorithms.problem import Problem
from algorithms.settings import BuildSettings
from taxonomy_app.files.reading import File, read
from tests.benchmarks.harness import Table, at_least, at_most, holds

AS_PUBLISHED = {"page_size": 1, "max_depth": 0, "max_children": 0, "m": 8}
REAL_CATALOGS = {
    "Myntra": {"catalog": "myntra/styles.csv"},
    "groceries": {"catalog": "groceries/products.csv", "popularity": "groceries/product_sales.csv"},
    "IKEA": {"catalog": "ikea/ikea.csv"},
    "Best Buy phones": {"catalog": "bestbuy-phones/products.json"},
}


def run(bench):
    table_three(bench)
    performance_ratio(bench)
    quality(bench)
    speed(bench)
    scaling()
    real_catalogs(bench)


def synthetic(bench, products, attributes, seed):
    folder = bench.cache / f"attributes-{products}x{attributes}-seed-{seed}"
    if not (folder / "part-worths.csv").exists():
        bench.tool("make_attribute_catalog.py", products, attributes, folder, "--seed", seed)
    return {"catalog": folder / "catalog.csv", "part_worths": folder / "part-worths.csv"}


@cache
def scores(bench, algorithm, products, attributes, seeds=20):
    """Clicks and unimportance, per seed. In this process, since starting one takes far longer than a build."""
    settings, measured = BuildSettings(algorithm=algorithm, **AS_PUBLISHED), []
    for seed in range(bench.seed, bench.seed + seeds):
        catalog, worths = (
            read(kind.replace("_", "-"), File(path.name, path.read_bytes())).value
            for kind, path in synthetic(bench, products, attributes, seed).items()
        )
        problem = Problem(catalog, importance=Importance(worths))
        built = build(problem, settings)
        assert built.optimal or algorithm != "attribute-exact", "The optimum was not proven."
        metrics = measure_tree(built.tree, problem, settings)
        measured.append((metrics.clicks, metrics.unimportance))
    return np.array(measured).T


def ratio(bench, algorithm, other, size):
    return float((scores(bench, algorithm, *size)[1] / scores(bench, other, *size)[1]).mean())


def table_three(bench):
    table = Table("Table III: 50 synthetic catalogs of 500 x 20", "algorithm", "f1", "paper", "f2", "paper")
    for algorithm, f1, f2 in ("c45", "4.845 ± 0.043", "25.56 ± 0.95"), ("gencat", "4.638 ± 0.084", "14.88 ± 1.10"):
        clicks, unimportance = (f"{row.mean():.3f} ± {row.std():.3f}" for row in scores(bench, algorithm, 500, 20, 50))
        table.row(algorithm, clicks, f1, unimportance, f2)


def performance_ratio(bench):
    table = Table("Figures 6 and 7: f2 over the optimum (paper: GENCAT below 1.1)", "size", "gencat", "attribute")
    for size in (100, 4), (100, 8), (20, 12), (50, 12), (100, 12):
        ratios = (ratio(bench, algorithm, "attribute-exact", size) for algorithm in ("gencat", "attribute"))
        table.row("{} x {}".format(*size), *ratios)


def quality(bench):
    table = Table("`attribute` on 20 synthetic catalogs", "size", "% above the optimum", "% below gencat")
    for size in (100, 12), (500, 20), (1500, 20):
        above = at_most(100 * (ratio(bench, "attribute", "attribute-exact", size) - 1), 1) if size[0] <= 500 else None
        below = 100 * (1 - ratio(bench, "attribute", "gencat", size))
        table.row("{:,} x {}".format(*size), above, at_least(below, 7) if size[0] >= 500 else below)


def speed(bench):
    table = Table("Building from attributes, synthetic", "size", "algorithm", "seconds", "process s", "MB")
    for algorithm, size, seconds in (
        ("attribute-exact", (100, 12), 0.2),
        ("attribute", (1500, 20), 0.2),
        ("gencat", (1500, 20), 0.2),
        ("attribute", (100_000, 30), 5),
        ("attribute", (1_000_000, 30), 60),
    ):
        built = bench.build(**synthetic(bench, *size, bench.seed), algorithm=algorithm, **AS_PUBLISHED)
        figures = at_most(built.seconds, seconds), built.process_seconds, at_most(built.megabytes, 4096)
        table.row("{:,} x {}".format(*size), algorithm, *figures)


def scaling():
    table = Table("Figures 8 to 10: GENCAT's running time", "products", "attributes", "values", "ms")
    rng, settings = np.random.default_rng(0), BuildSettings(algorithm="gencat", **AS_PUBLISHED)
    for size in (1000, 10, 4), (1000, 20, 4), (1000, 40, 4), (4000, 20, 4), (16_000, 20, 4), (1000, 20, 32):
        problem = Problem(uniform_catalog(rng, *size))
        table.row(*size, 1000 * min(timeit.repeat(partial(build, problem, settings), number=1, repeat=3)))


def uniform_catalog(rng, products, attributes, values):
    columns = rng.integers(values, size=(attributes, products)).astype(str).tolist()
    described = [Attribute.of(f"attribute {n}", cells) for n, cells in enumerate(columns)]
    return Catalog.of_ids([str(n) for n in range(products)], None, 1 / np.arange(1, products + 1), described)


def real_catalogs(bench):
    """By default gencat has no shape limits, so its widest level stands beside that comparison."""
    against = "clicks, against gencat in the same limits", "% fewer than gencat with no limits", "its widest level"
    table = Table("`attribute` on real catalogs, default settings", "catalog", *against, "within limits", "seconds")
    for name, paths in REAL_CATALOGS.items():
        files = {option: bench.shared / "data" / path for option, path in paths.items()}
        unlimited = bench.build(**files, algorithm="gencat").document
        limited = bench.build(**files, algorithm="gencat", max_depth=8, max_children=30).document
        built = bench.build(**files)
        clicks, (depth, width) = built.document["metrics"]["clicks"], shape(built.document["categories"])
        table.row(
            name,
            at_most(clicks, limited["metrics"]["clicks"]),
            100 * (1 - clicks / unlimited["metrics"]["clicks"]),
            shape(unlimited["categories"])[1],
            holds(depth <= 8 and width <= 30),
            built.seconds,
        )


def shape(categories):
    """The most levels, and the most subcategories."""
    depth = {None: -1}
    for category in categories:
        depth[category["id"]] = depth[category["parent"]] + 1
    _, widths = np.unique([category["parent"] for category in categories[1:]], return_counts=True)
    return max(depth.values()), int(widths.max())
