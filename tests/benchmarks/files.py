"""Importing a catalog and exporting its tree, by size, and the counts of the public samples."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryFile

from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.metrics import Metrics
from algorithms.settings import Yardstick
from taxonomy_app.files.arrays import write_arrays
from taxonomy_app.files.reading import live_tree, preview
from taxonomy_app.files.writing.export import Export
from taxonomy_app.files.writing.formats import FORMATS
from tests.benchmarks.harness import Table, at_most, cost_of, file_at, holds, read, timed

SAMPLES = [
    ("catalog", "data/bestbuy/products.csv", 46_156),
    ("queries", "data/bestbuy/queries.csv", 2_120),
    ("catalog", "data/bestbuy-phones/products.json", 3_291),
    ("catalog", "data/homedepot/judgments.csv", 54_667),
    ("queries", "data/homedepot/judgments.csv", 11_793),  # of 11,795 spellings, two differ only by a doubled space
    ("catalog", "data/myntra/styles.csv", 44_446),
    ("catalog", "data/groceries/products.csv", 92_331),
    ("catalog", "data/ikea/ikea.csv", 2_962),
    ("catalog", "formats/shopify-apparel.csv", 20),
    ("catalog", "formats/shopify-jewelry.csv", 20),
    ("catalog", "formats/woocommerce-products.csv", 15),
    ("catalog", "formats/magento-products.csv", 147),
    ("catalog", "formats/akeneo-products.csv", 112),
    ("queries", "formats/wands-queries.csv", 480),
    ("results", "formats/quepid-ratings.csv", 207),
    ("tree", "formats/google-taxonomy.txt", 5_582),
    ("tree", "formats/shopify-taxonomy.txt", 10_595),
    ("tree", "formats/akeneo-categories.csv", 140),
    ("tree", "formats/iab-levels.tsv", 583),
    ("tree", "formats/skos-product-types.rdf", 255),
]
EXPORTS = ("csv", "json", "xlsx")


def run(bench):
    table = Table("Public samples, read with no mapping", "file", "as", "rows", "records", "as expected", "seconds")
    for kind, name, records in SAMPLES:
        reading, seconds = timed(lambda kind=kind, name=name: read(kind, bench.shared / name))
        table.row(name, kind, reading.account.rows, reading.records, holds(reading.records == records), seconds)

    columns = ("preview s", "import s", "MB", *(f"{key} export s" for key in EXPORTS))
    table = Table("Catalog import and export", "input", *columns)
    for size in "BCD":
        figures = bench.cache / "files.json"
        child = [sys.executable, "-m", __name__, bench.shop(size) / "catalog.csv", figures]
        megabytes = cost_of(child).megabytes
        previewing, importing, csv, *others = json.loads(figures.read_text())
        table.row(
            f"shop-{size}", previewing, at_most(importing, 20), at_most(megabytes, 2048), at_most(csv, 10), *others
        )


def imported(path):
    """From the file to the stored catalog and live tree."""
    live = live_tree(read("catalog", path).value)
    with TemporaryFile() as catalog, TemporaryFile() as tree:
        write_arrays(live.catalog, catalog)
        write_arrays(live.tree, tree)
    return live


def measured(path):
    yield timed(lambda: preview("catalog", file_at(path)))[1]
    live, seconds = timed(lambda: imported(path))
    yield seconds
    coverage = measure(live.tree, Sets.none(), Yardstick())
    export = Export(live.tree, live.catalog, Sets.none(), coverage, Metrics(None, 0, None), render_report=str)
    for key in EXPORTS:
        with TemporaryFile() as file:
            yield timed(lambda key=key, file=file: FORMATS[key].write(file, export))[1]


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(list(measured(Path(sys.argv[1])))))
