"""What the benchmarks share: inputs, builds in a child process, independent rescoring, and tables."""

import csv
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from algorithms.demand.preparation import prepare
from algorithms.problem import Problem
from taxonomy_app.files import reading
from tests.benchmarks._meter import Cost
from tests.processes import TAXONOMIST, environment

CHECKOUT = Path(__file__).resolve().parents[2]
MANAGE = sys.executable, CHECKOUT / "manage.py"
GROWTH = 1.2  # of a cost, for each time that the input grows
SLOW_PEER = 10  # seconds, from which speed is compared with the peer's
NO_LIMITS = {"max_depth": 0, "max_children": 0}
SCORING_OPTIONS = ("similarity", "mode", "threshold", "max_branches")
# A child's peak memory starts from its parent's, so a fresh interpreter starts the command and reports on it.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""
WRITE_DEMO = """
from pathlib import Path
from taxonomy_app.demo import demo_files
for name, content in zip(("catalog.csv", "queries.csv"), demo_files()):
    Path({folder!r}, name).write_bytes(content)
"""


class Peer(NamedTuple):
    score: float
    seconds: float


@dataclass(frozen=True)
class Run:
    """One child process that wrote a tree. The next run overwrites its file."""

    path: Path
    options: dict
    process_seconds: float
    megabytes: float

    @cached_property
    def document(self):
        return json.loads(self.path.read_text(encoding="utf-8"))

    @property
    def seconds(self):
        return self.document["seconds"]


@dataclass(frozen=True)
class Bench:
    shared: Path
    seed: int = 1
    peer: list[str] | None = None

    @cached_property
    def cache(self):
        return user_cache_path("taxonomist-bench", ensure_exists=True)

    def tool(self, name, *arguments):
        command = [sys.executable, self.shared / "tools" / name, *map(str, arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def shop(self, size):
        """The folder of a synthetic shop or of the demo, made on first use."""
        if size == "demo":
            return self._demo
        folder = self.cache / f"shop-{size}-seed-{self.seed}"
        if not folder.exists():
            unfinished = folder.with_suffix(".part")
            self.tool("make_shop.py", size, unfinished, "--seed", self.seed)
            unfinished.rename(folder)
        return folder

    @cached_property
    def _demo(self):
        folder = self.cache / "demo"
        folder.mkdir(exist_ok=True)
        command = [*TAXONOMIST, "shell", "-v0", "-c", WRITE_DEMO.format(folder=str(folder))]
        subprocess.run(command, env=environment(TAXONOMIST_DATA_DIR=folder), check=True)
        return folder

    @cached_property
    def growth(self):
        """How many times shop-D is larger than shop-B, in products and search results."""
        small, large = (sum(file.stat().st_size for file in self.shop(size).iterdir()) for size in "BD")
        return large / small

    def sets(self, name):
        if name.startswith("shop-"):
            return self.shop(name.removeprefix("shop-")) / "sets.json"
        return self.shared / "data" / "sets" / f"{name}.json"

    def build(self, **options):
        """Run `build_tree`, whose options these keywords are."""
        path = self.cache / f"tree-{os.getpid()}.json"
        command = [*MANAGE, "build_tree", "-v0", "--out", path, *_flags(options)]
        return _run(command, path, options)

    def check(self, run, sets):
        """Validate and score a tree with check_tree.py, under the variant that it was built for."""
        scoring = {name: value for name, value in run.options.items() if name in SCORING_OPTIONS}
        return json.loads(self.tool("check_tree.py", sets, run.path, *_flags(scoring)))

    @cached_property
    def recorded(self):
        """The peer's recorded results, by (input, similarity, mode, threshold)."""
        with (self.shared / "reference-ctcr.tsv").open(newline="") as file:
            _, *rows = csv.reader(file, delimiter="\t")
        return {(*row[:3], float(row[3])): Peer(float(row[4]), float(row[5])) for row in rows}

    def reference(self, name, similarity="jaccard", mode="threshold", threshold=0.8):
        """The peer's result: measured now when there is a peer command, else as recorded, else None."""
        recorded = self.recorded.get((name, similarity, mode, threshold))
        if recorded and self.peer:
            path, sets = self.cache / f"peer-{os.getpid()}.json", self.sets(name)
            options = {"similarity": similarity, "mode": mode, "threshold": threshold}
            run = _run([*self.peer, sets, path, *options.values()], path, options)
            return Peer(self.check(run, sets)["score"], run.process_seconds)
        return None if name.startswith("shop-") and self.seed != 1 else recorded


def _flags(options):
    for name, value in options.items():
        yield f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")


def _run(command, path, options):
    cost = cost_of(command)
    return Run(path, options, cost.seconds, cost.megabytes)


def cost_of(command):
    measured, before = [sys.executable, "-c", MEASURE, *map(str, command)], sum(os.times()[2:4])
    megabytes, seconds = timed(lambda: subprocess.check_output(measured))
    return Cost(seconds, sum(os.times()[2:4]) - before, float(megabytes))


def file_at(path):
    return reading.File(path.name, path.read_bytes())


def read(kind, path):
    return reading.read(kind, file_at(path))


def matched(catalog, log):
    live = reading.live_tree(catalog)
    catalog, tree = (live.catalog, live.tree) if live else (catalog, None)
    return Problem(catalog, prepare(catalog, log, None, tree).sets, tree)


def timed(function):
    started = time.perf_counter()
    return function(), time.perf_counter() - started


class Judged(NamedTuple):
    """A figure beside its target."""

    text: str
    passed: bool


def at_least(figure, target):
    return Judged(f"{_shown(figure)} ≥ {_shown(target)}", figure >= target)


def at_most(figure, target):
    return Judged(f"{_shown(figure)} ≤ {_shown(target)}", figure <= target)


def holds(condition):
    return Judged("yes" if condition else "no", bool(condition))


def _shown(cell):
    if isinstance(cell, Judged):
        return f"{cell.text} {'pass' if cell.passed else 'MISS'}"
    if isinstance(cell, float):
        return f"{cell:,.{3 if abs(cell) < 10 else 1}f}"
    return "" if cell is None else str(cell)


class Table:
    """A Markdown table whose rows are printed as they are measured."""

    misses = []  # of all tables

    def __init__(self, title, *columns):
        self.title = title
        print(f"\n## {title}\n")
        self._print(columns)
        self._print(["---"] * len(columns))

    def row(self, *cells):
        self._print(cells)
        if any(isinstance(cell, Judged) and not cell.passed for cell in cells):
            self.misses.append(f"{self.title}: {', '.join(map(_shown, cells))}")

    @staticmethod
    def _print(cells):
        print("|", " | ".join(_shown(cell).ljust(20) for cell in cells), "|", flush=True)
