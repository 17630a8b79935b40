"""Kills the server, the worker or a job's process at random moments, then looks for all that was acknowledged."""

import io
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from threading import Event
from zipfile import ZipFile

import psutil
import requests

from tests.benchmarks._install import fresh_install
from tests.benchmarks.harness import Table, at_most
from tests.processes import wait_for

KILLS = 50
VICTIMS = {"server": 1, "worker": 1, "job": 2, "all three": 1}  # with their odds


class Users:
    """They upload, build and edit all the while, and note what the server acknowledges."""

    def __init__(self, install, shop):
        self.install, self.searches = install, (shop / "queries.csv").read_bytes()
        self.project, self.tree = install.stock(shop)
        self.root = install.listed(self.tree + "categories/")[0]["id"]
        self.files, self.jobs, self.names, self.server_errors = [], [], [], []
        self.ended = Event()

    def keep_doing(self, step, pause):
        for turn in count():
            if self.ended.wait(pause):
                return
            try:
                step(turn)
            except requests.HTTPError as error:
                self.server_errors += [error] * (error.response.status_code >= 500)
            except requests.RequestException:
                pass  # the server died before it answered, so nothing was promised

    def queue_is_short(self):
        return sum(job["status"] == "queued" for job in self.install.listed(self.project + "jobs/")) < 2

    def upload(self, turn):
        content = self.searches + f"search {turn},{turn + 1}\n".encode()
        upload = self.install.upload(self.project, "queries", content)
        self.files.append(content)
        if self.queue_is_short():
            self.jobs.append(self.install.call("POST", self.project + f"uploads/{upload['id']}/import/"))

    def build(self, turn):
        if self.queue_is_short():
            self.jobs.append(self.install.build(self.project, seed=turn, cores=1))

    def edit(self, turn):
        edit = {"base": self.install.call("GET", self.tree)["version"], "category": self.root, "name": f"Edit {turn}"}
        self.install.call("POST", self.tree + "edits/add/", json=edit)
        self.names.append(edit["name"])


def kill(install, server, victim):
    """Returns the server that runs afterwards."""
    workers = wait_for(server.children)
    jobs = (
        wait_for(lambda: [job for worker in server.children() for job in worker.children()]) if victim == "job" else []
    )
    family = [server, *server.children(recursive=True)]
    doomed = {"server": [server], "worker": workers, "job": jobs[-1:], "all three": family}[victim]
    for process in doomed:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    if server not in doomed:
        return server
    server.wait()
    return install.serve()


def run(bench):
    dice = random.Random(bench.seed)
    victims = dice.choices(list(VICTIMS), list(VICTIMS.values()), k=KILLS)
    with fresh_install() as install, ThreadPoolExecutor() as threads:
        server, users = install.serve(), Users(install, bench.shop("A"))
        steps = {users.upload: 2.0, users.build: 1.5, users.edit: 0.2}
        working = [threads.submit(users.keep_doing, step, pause) for step, pause in steps.items()]
        try:
            for victim in victims:
                users.ended.wait(dice.uniform(0.5, 6))
                server = kill(install, server, victim)
        finally:
            users.ended.set()
        for thread in working:
            thread.result()
        report(bench, install, users, Counter(victims))


def report(bench, install, users, victims):
    def settled():
        jobs = install.listed(users.project + "jobs/")
        return all(job["status"] in ("done", "failed") for job in jobs) and {job["id"]: job for job in jobs}

    jobs = wait_for(settled, 600)
    names = {category["name"] for category in install.listed(users.tree + "categories/")}
    trees = {tree["id"] for tree in install.listed(users.project + "trees/")}
    with ZipFile(io.BytesIO(install.send("GET", users.project + "archive/").content)) as archive:
        stored = {hash(archive.read(name)) for name in archive.namelist()}

    def is_accounted_for(job):
        ended = jobs.get(job["id"], {"status": "lost", "error": ""})
        return ended["error"] or (ended["status"] == "done" and ended["result"].get("tree", min(trees)) in trees)

    failed = sum(job["status"] == "failed" for job in jobs.values())
    kills = ", ".join(f"{victim} {times}" for victim, times in sorted(victims.items()))
    table = Table(f"{KILLS} kills during uploads, builds and edits on shop-A ({kills})", "What", "Count", "Lost or bad")
    table.row("Acknowledged edits", len(users.names), at_most(len(set(users.names) - names), 0))
    table.row("Acknowledged uploads", len(users.files), at_most(len(set(map(hash, users.files)) - stored), 0))
    table.row("Acknowledged jobs", len(users.jobs), at_most(sum(not is_accounted_for(job) for job in users.jobs), 0))
    table.row("Jobs that failed with a reason", failed, None)
    invalid = sum(not install.is_valid(bench, users.project + f"trees/{tree}/") for tree in trees)
    table.row("Trees", len(trees), at_most(invalid, 0))
    table.row("Server errors", None, at_most(len(users.server_errors), 0))
