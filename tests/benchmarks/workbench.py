"""The workbench over HTTP, with the requests that its page makes."""

import random
import re
import time
from html import unescape
from statistics import quantiles

from tests.benchmarks._install import fresh_install
from tests.benchmarks.harness import Table, at_most, timed

EDIT_MILLISECONDS = {"B": 100, "D": 300}
REPEATS, RENAMES, POLL_SECONDS = 40, 1000, 0.15
LOAD_NEWEST = """
import time
from taxonomy_app.models import Revision
from taxonomy_app.reports.trees import tree_of
from algorithms.tree import Tree
Tree.flat(1)  # starts numba, which a server has done before its first request
started = time.perf_counter()
tree_of(Revision.objects.latest("pk"))
print(time.perf_counter() - started)
"""


class Page:
    """One open workbench."""

    def __init__(self, install, tree):
        self.install, self.path, self.version = install, tree.removeprefix("/api"), 1
        self.categories = install.listed(tree + "categories/")
        self.random = random.Random(0)
        self.get("", pane="scoreboard")

    def send(self, method, path, **options):
        response = self.install.send(method, path, headers={"HX-Request": "true"}, **options)
        response.raise_for_status()
        return response.text

    def get(self, route, **query):
        return self.send("GET", self.path + route, params=query)

    def post(self, route, **form):
        html = self.send("POST", f"{self.path}workbench/{route}", data=form | {"base": self.version})
        if version := re.search(r'data-version="(\d+)"', html):
            self.version = int(version[1])
        return html

    def pick(self, parents):
        return self.random.choice([row["id"] for row in self.categories if bool(row["children"]) == parents])

    def nearest(self, products):
        return min(self.categories, key=lambda row: abs(row["products"] - products))


def run(bench):
    table = Table("The workbench over HTTP", "Shop", "Operation", "Figure")
    for size, target in EDIT_MILLISECONDS.items():
        with fresh_install() as install:
            install.serve()
            page = Page(install, install.stock(bench.shop(size))[1])
            for operation, milliseconds in editing(page).items():
                table.row(size, f"{operation}, 95% ms", at_most(milliseconds, target))
            for operation, seconds, limit in waits(page):
                table.row(size, f"{operation}, s", at_most(seconds, limit))
            if size == "D":
                table.row(size, f"{RENAMES:,} renames, MB stored", at_most(megabytes_of_renames(page), 10))
                table.row(size, "Loading the last of them afresh, s", at_most(float(install.shell(LOAD_NEWEST)), 1))


def editing(page):
    def move():
        return {"category": page.pick(parents=False), "target": page.pick(parents=True)}

    operations = {
        "Expand": lambda: page.get("workbench/children/", category=page.pick(parents=True)),
        "Select": lambda: page.get("", category=page.pick(parents=True), pane="category"),
        "Price while dragging": lambda: page.get("workbench/preview/move/", **move()),
        "Rename": lambda: page.post("edit/rename/", category=page.pick(parents=False), name="Renamed"),
        "Move": lambda: page.post("edit/move/", **move()),
        "Move products": lambda: page.post(
            "edit/move_products/", products=["P0000001"], target=page.pick(parents=True)
        ),
        "Delete": lambda: page.post("edit/delete/", category=page.pick(parents=False)),
        "Undo": lambda: page.post("undo/"),
    }
    rounds = [[timed(operation)[1] for operation in operations.values()] for _ in range(REPEATS)]
    return {name: 1000 * quantiles(times, n=20)[-1] for name, *times in zip(operations, *rounds, strict=True)}


def waits(page):
    large, small = page.nearest(50_000), page.nearest(10_000)
    yield "Coverage report as CSV", timed(lambda: page.get("coverage/csv/"))[1], 1
    yield "Swaps at the root, first rows", timed(lambda: page.get("workbench/swaps/"))[1], 1
    swaps = timed(lambda: page.get("workbench/swaps/", category=large["id"], steps=100))[1]
    yield f"Every swap on {large['products']:,} products", swaps, 0.3
    yield f"Quick re-run of {small['products']:,} products", timed(lambda: rerun(page, small["id"]))[1], 2


def rerun(page, category):
    """From the click to the proposal, polling as the page does."""
    html = page.post(f"rerun/?category={category}", effort="quick")
    while "proposal-title" not in html:
        url, trigger = re.search(r'class="job".*?hx-get="(.*?)" hx-trigger="(.*?)"', html, re.DOTALL).groups()
        time.sleep(0 if trigger == "load" else POLL_SECONDS)
        html = page.send("GET", unescape(url))


def megabytes_of_renames(page):
    def stored():
        files = [*page.install.folder.glob("*.sqlite3*"), *(page.install.folder / "storage").rglob("*")]
        return sum(file.stat().st_size for file in files)

    before = stored()
    for number in range(RENAMES):
        page.post("edit/rename/", category=page.pick(parents=False), name=f"Name {number}")
    return (stored() - before) / 1e6
