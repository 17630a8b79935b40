"""Every page, fragment and API route over HTTP, and the writes, on the demo and three synthetic shops.

A route is timed as the first request of a server that has just started, and then again. A download is timed to its
first byte. Growth is judged by processor time, so that it means the same on a busy machine.
"""

from functools import partial
from typing import NamedTuple

from tests.benchmarks._fresh import FreshServers
from tests.benchmarks._install import fresh_install
from tests.benchmarks._meter import Cost, Meter
from tests.benchmarks._quarter import Quarter
from tests.benchmarks._routes import addresses
from tests.benchmarks.harness import GROWTH, Table, at_most, holds

SLOWEST, PAGE_SECONDS = 12, 1
LEAST_SECONDS, LEAST_MEGABYTES = 0.03, 20  # a smaller cost is noise, and counts as this


class Visit(NamedTuple):
    first: Cost
    again: Cost


def run(bench):
    shops = {size: bench.shop(size) for size in ("demo", *"BCD")}
    writes, visits, refused = {}, {}, {}
    for size, shop in shops.items():
        with fresh_install() as install:
            worker, servers = install.worker(), FreshServers(install)
            with servers.one() as server:
                quarter = Quarter(install, [server, worker])
                quarter.work(shop, evaluate=size == "demo")
            writes[size] = quarter.costs
            visits[size], refused[size] = visit_all(servers, addresses(install, quarter.facts))
    table = Table("Writes, from the request to the result, in seconds", "write", *shops, "D, processor", "D, MB")
    for name, largest in writes["D"].items():
        smaller = [costs[name].seconds if name in costs else None for costs in writes.values()][:-1]
        judged = largest.seconds if name in quarter.jobs else at_most(largest.seconds, PAGE_SECONDS)
        table.row(name, *smaller, judged, largest.processor_seconds, largest.megabytes)
    report_visits(visits, refused)
    first_visits = {size: {name: visit.first for name, visit in found.items()} for size, found in visits.items()}
    report_growth(*(writes[size] | first_visits[size] for size in "BD"), bench.growth)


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
