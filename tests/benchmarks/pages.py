"""Every page, fragment and API route over HTTP, and the main writes, on the demo and three synthetic shops.

A route is timed as the first request of a server that has just started, and then again. A download is timed to its
first byte. Growth is judged by processor time, so that it means the same on a busy machine.
"""

import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import psutil

from tests.benchmarks._fresh import FreshServers
from tests.benchmarks._install import fresh_install
from tests.benchmarks._routes import addresses
from tests.benchmarks.harness import Table, at_most, holds
from tests.processes import has_ended, wait_for

SLOWEST, PAGE_SECONDS = 12, 1
GROWTH = 1.2  # of a cost, for each time that the input grows
LEAST_SECONDS, LEAST_MEGABYTES = 0.03, 20  # a smaller cost is noise, and counts as this
RENEWED = 20  # next quarter, one product in so many is retired and another takes its place
WRITE_DEMO = """
from pathlib import Path
from taxonomy_app.demo import demo_files
for name, content in zip(("catalog.csv", "queries.csv"), demo_files()):
    Path({folder!r}, name).write_bytes(content)
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float  # beyond what the processes held before


class Visit(NamedTuple):
    first: Cost
    again: Cost


def run(bench):
    shops = {"demo": None} | {size: bench.shop(size) for size in "BCD"}
    writes, visits, refused = {}, {}, {}
    for size, shop in shops.items():
        with fresh_install() as install:
            worker, servers = install.worker(), FreshServers(install)
            with servers.one() as server:
                quarter = Quarter(install, [server, worker])
                quarter.work(shop or demo_shop(install), evaluate=not shop)
            writes[size] = quarter.costs
            visits[size], refused[size] = visit_all(servers, addresses(install, quarter.facts))
    table = Table("Writes, from the request to the result, in seconds", "write", *shops, "MB on D")
    for name, largest in writes["D"].items():
        table.row(name, *(costs[name].seconds for costs in writes.values()), largest.megabytes)
    report_visits(visits, refused)
    first_visits = {size: {name: visit.first for name, visit in found.items()} for size, found in visits.items()}
    report_growth(*(writes[size] | first_visits[size] for size in "BD"), _bytes(shops["D"]) / _bytes(shops["B"]))


def demo_shop(install):
    install.shell(WRITE_DEMO.format(folder=str(install.folder)))
    return install.folder


class Quarter:
    """A taxonomist's work, which leaves something for every route to show. `facts` says what."""

    def __init__(self, install, processes):
        self.install, self.processes, self.costs = install, processes, {}
        self.facts = {"verb": "move", "key": "json"}

    def work(self, shop, evaluate):
        install = self.install
        self.facts["project_id"] = install.call("POST", "/api/projects/", json={"name": shop.name})["id"]
        self.project = f"/api/projects/{self.facts['project_id']}/"
        catalog = (shop / "catalog.csv").read_bytes()
        self.load("Import the catalog", "catalog", catalog)
        self.load("Import the searches", "queries", (shop / "queries.csv").read_bytes())
        self.facts["tree_id"] = self.post("Quick build", "trees/", settings={"effort": "quick"})["tree"]
        self.load("Import next quarter’s catalog", "catalog", _next_quarter(catalog))
        self.edit(f"trees/{self.facts['tree_id']}/")
        link = install.call("POST", self.project + "invitations/", json={"role": "viewer"})["link"]
        self.facts["secret"] = link.split("/")[-2]
        if evaluate:
            self.post("Compare the algorithms", "evaluations/")

    def edit(self, tree):
        facts = self.facts
        facts |= self.choose(tree)
        leaf, category = facts["leaf"], facts["category"]
        self.post("Rename", tree + "edits/rename/", base=2, category=leaf, name="Renamed")
        self.post("Delete a category", tree + "edits/delete/", base=3, category=leaf)
        self.post("Undo", tree + "undo/", base=4)
        self.post("Move a product", tree + "edits/move_products/", base=5, products=[facts["product"]], target=category)
        self.post("Comment", f"{tree}categories/{category}/comments/", text="Is this right?")
        rerun = self.post("Quick re-run", f"{tree}categories/{category}/rerun/", settings={"effort": "quick"})
        self.post("Check", tree + "checks/")
        self.post("Export as CSV", tree + "exports/csv/")
        facts |= {"proposal_id": rerun["proposal"], "job_id": max(job["id"] for job in self.rows("jobs/"))}

    def choose(self, tree):
        categories = self.install.listed(self.project + tree + "categories/")
        root, wanted = categories[0], categories[0]["products"] / 100
        parents, leaves = ([row for row in categories if bool(row["children"]) == kind] for kind in (True, False))
        live = next(row["id"] for row in self.rows("trees/") if row["live"])
        search = self.rows(tree + "uncovered/")[0]["text"]
        return {
            "category": min(parents, key=lambda row: abs(row["products"] - wanted))["id"],
            "leaf": leaves[-1]["id"],
            "product": self.rows(f"{tree}categories/{root['id']}/products/")[0]["id"],
            "search": search,
            "word": search.split()[0],
            "attribute": self.rows("attributes/")[0]["name"],
            "old": self.rows(f"trees/{live}/versions/")[0]["id"],
            "new": self.rows(tree + "versions/")[0]["id"],
        }

    def rows(self, path):
        return self.install.call("GET", self.project + path)["results"]

    def load(self, name, kind, content):
        self.facts["upload_id"] = self.install.upload(self.project, kind, content)["id"]
        self.post(name, f"uploads/{self.facts['upload_id']}/import/")

    def post(self, name, path, /, **body):
        """Its answer or, if that is a job, the job's result."""
        meter = Meter(self.processes)
        response = self.install.send("POST", self.project + path, json=body)
        assert response.ok, f"{name}: {response.text}"
        answer = response.json()
        if response.status_code == 202:
            answer = self.install.result_of(answer, interval=0.1, meanwhile=meter.sample)
        self.costs[name] = meter.cost()
        return answer


class Meter:
    """What processes and their children use from now on. Memory that a child shares is left out."""

    def __init__(self, processes):
        self.processes, self.most = processes, 0
        self.settle()
        self.processor_seconds, self.megabytes = self.sample()
        self.started = time.perf_counter()

    def sample(self):
        seconds = megabytes = 0
        for process in self.processes:
            seconds += sum(process.cpu_times()[:4])  # with that of its ended children
            megabytes += process.memory_info().rss / 1e6
            for child in process.children():
                with suppress(psutil.Error):
                    seconds += sum(child.cpu_times()[:4])
                    megabytes += child.memory_full_info().uss / 1e6
        self.most = max(self.most, megabytes)
        return seconds, megabytes

    def settle(self):
        """A job's process outlives its result by a moment, which must not be charged to the next request."""
        wait_for(lambda: all(has_ended(child) for process in self.processes for child in process.children()))

    def cost(self):
        seconds = time.perf_counter() - self.started
        self.settle()
        return Cost(seconds, self.sample()[0] - self.processor_seconds, self.most - self.megabytes)


def visit_all(servers, named):
    """The visit to each address that can be read, and the status of each that should be and cannot."""
    visits, refused = {}, {}
    for name, address in named.items():
        htmx = {"HX-Request": "true"} if "pane=" in address else {}
        get = partial(servers.install.send, "GET", address, headers=htmx, stream=True, allow_redirects=False)
        with servers.one() as server:
            status, first = _visit(get, server)
            if status < 400:
                visits[name] = Visit(first, _visit(get, server)[1])
            elif status != 405:
                refused[name] = status
    return visits, refused


def _visit(get, server):
    meter = Meter([server])
    with get() as response:
        next(response.iter_content(1 if "Content-Disposition" in response.headers else 2**30), None)
        return response.status_code, meter.cost()


def report_visits(visits, refused):
    columns = [*(f"{size}, first" for size in visits), "D, again", "D, processor", "D, MB"]
    table = Table(f"The slowest of {len(visits['D'])} addresses, in seconds", "address", *columns)
    ranked = sorted(visits["D"].items(), key=lambda entry: -entry[1].first.seconds)
    for rank, (name, (first, again)) in enumerate(ranked):
        if rank < SLOWEST or max(first.seconds, again.seconds) > PAGE_SECONDS:
            smaller = [visits[size][name].first.seconds if name in visits[size] else None for size in list(visits)[:-1]]
            judged = at_most(first.seconds, PAGE_SECONDS), at_most(again.seconds, PAGE_SECONDS)
            table.row(name, *smaller, *judged, first.processor_seconds, first.megabytes)
    table = Table("Addresses that were refused", "address", *refused, "timed on another, and no crash")
    for name in sorted(set().union(*refused.values())):
        statuses = [found.get(name) for found in refused.values()]
        table.row(name, *statuses, holds(None in statuses and max(filter(None, statuses)) < 500))


def report_growth(small, large, growth):
    table = Table(f"The steepest growth from shop-B to shop-D, {growth:.1f} times the input", "what", "time", "memory")
    rows = [
        (
            name,
            large[name].processor_seconds / max(small[name].processor_seconds, LEAST_SECONDS),
            large[name].megabytes / max(small[name].megabytes, LEAST_MEGABYTES),
        )
        for name in small.keys() & large.keys()
    ]
    for rank, (name, *factors) in enumerate(sorted(rows, key=lambda row: -max(row[1:]))):
        if rank < SLOWEST or max(factors) > GROWTH * growth:
            table.row(name, *(at_most(factor, GROWTH * growth) for factor in factors))


def _next_quarter(catalog):
    """The id is the first column."""
    lines = catalog.splitlines(keepends=True)
    lines[RENEWED::RENEWED] = [b"new-" + line for line in lines[RENEWED::RENEWED]]
    return b"".join(lines)


def _bytes(shop):
    """Of its products and its searches' results."""
    return sum(file.stat().st_size for file in shop.iterdir())
