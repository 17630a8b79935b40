"""From an upload to the report in a real browser, and matching at size D."""

import shutil
from contextlib import contextmanager
from functools import partial

from playwright.sync_api import sync_playwright

from algorithms.demand.preparation import prepare
from taxonomy_app.files.reading import File, live_tree, read
from tests.benchmarks._install import fresh_install
from tests.benchmarks.harness import Table, at_most, holds, timed
from tests.browser import walks
from tests.browser.conftest import BROWSERS

WALKS = {
    "bestbuy": {"upload catalog": "bestbuy/products.csv", "upload searches": "bestbuy/queries.csv"},
    "homedepot": {"upload catalog": "homedepot/judgments.csv"},
}
# Each sample, the button that takes it, and what its page must then say.
SAMPLES = [
    ("data/bestbuy-phones/products.json", "catalog", "3,291 products"),
    ("data/myntra/styles.csv", "catalog", "44,446 products"),
    ("data/groceries/products.csv", "catalog", "92,331 products"),
    ("data/ikea/ikea.csv", "catalog", "2,962 products"),
    ("formats/shopify-apparel.csv", "catalog", "20 products"),
    ("formats/shopify-jewelry.csv", "catalog", "20 products"),
    ("formats/woocommerce-products.csv", "catalog", "15 products"),
    ("formats/magento-products.csv", "catalog", "147 products"),
    ("formats/akeneo-products.csv", "catalog", "112 products"),
    ("formats/wands-queries.csv", "searches", "480 searches"),
    ("formats/quepid-ratings.csv", "search results", "207 results"),
    ("formats/google-taxonomy.txt", "live tree", "5,582 categories"),
    ("formats/shopify-taxonomy.txt", "live tree", "10,595 categories"),
    ("formats/akeneo-categories.csv", "live tree", "140 categories"),
    ("formats/iab-levels.tsv", "live tree", "583 categories"),
    ("formats/skos-product-types.rdf", "live tree", "255 categories"),
]


def run(bench):
    matching(bench)
    with fresh_install() as install:
        install.serve()
        install.stock(bench.shop("S"))  # waits for the compiled code
        with browser_page(install) as page:
            upload_to_report(bench, page)
            samples(bench, page)


def matching(bench):
    table = Table("Matching searches, indexing included", "input", "products", "searches", "matches", "seconds")
    for size in "BD":
        catalog, log = (
            read(kind, File(kind, (bench.shop(size) / f"{kind}.csv").read_bytes())).value
            for kind in ("catalog", "queries")
        )
        tree = live_tree(catalog).tree
        prepared, seconds = timed(partial(prepare, catalog, log, None, tree))
        matches = len(prepared.sets.products.values)
        table.row(f"shop-{size}", len(catalog), len(log.texts), matches, at_most(seconds, 40))


@contextmanager
def browser_page(install):
    url = f"http://127.0.0.1:{install.port}"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, BROWSERS))))
        context = browser.new_context(base_url=url)
        context.add_cookies([{"name": name, "value": value, "url": url} for name, value in install.cookies.items()])
        context.set_default_timeout(300_000)
        yield context.new_page()


def upload_to_report(bench, page):
    table = Table("From upload to report in Chromium, in seconds", "input", "upload", "build", "report", "in all")
    for name, files in WALKS.items():
        walks.create_project(page, name)
        steps = [
            partial(walks.import_file, page, button, bench.shared / "data" / file) for button, file in files.items()
        ]
        *uploads, build, report = (
            timed(step)[1] for step in (*steps, partial(walks.build_tree, page), partial(walks.open_report, page))
        )
        table.row(name, sum(uploads), build, report, at_most(sum(uploads) + build + report, 30))


def samples(bench, page):
    table = Table("Exports through the upload page, with no manual mapping", "file", "read as", "right")
    for file, button, expected in SAMPLES:
        walks.create_project(page, file)
        page.get_by_role("link", name="Data", exact=True).click()
        walks.import_file(page, f"upload {button}", bench.shared / file)
        said = page.get_by_role("heading", level=2).first.inner_text()
        table.row(file, said, holds(said.endswith(f" {expected}")))
