"""Many editors on one tree, on each database; a re-run beside a long build; and two workers against one."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median, quantiles

from tests.benchmarks._install import fresh_install
from tests.benchmarks.harness import Table, at_least, at_most, holds, timed
from tests.postgres import postgres

EDITORS, SECONDS, LONGEST_THOUGHT = 20, 60, 2.0
BATCH = 8


def run(bench):
    columns = "Saved", "Refused as stale", "Median ms", "95% ms", "Server errors", "Lost updates", "Valid tree"
    editing = Table(f"{EDITORS} editors on one tree of shop-B for {SECONDS} s", "Set-up", *columns)
    with fresh_install() as alone, postgres() as url, fresh_install(url) as shared:
        alone.serve()
        project, tree = alone.stock(bench.shop("B"))
        editing.row("SQLite, serve", *edit_together(bench, alone, tree))
        shared.gunicorn(processes=2)
        shared.worker()
        shared_project, shared_tree = shared.stock(bench.shop("B"))
        editing.row("PostgreSQL, gunicorn", *edit_together(bench, shared, shared_tree))
        rerun_beside_a_build(alone, project, tree)
        add_a_worker(shared, shared_project)


def edit_together(bench, install, tree):
    categories = [category["id"] for category in install.listed(tree + "categories/")[1:]]
    editor = partial(keep_editing, install, tree, categories, time.monotonic() + SECONDS)
    with ThreadPoolExecutor(EDITORS) as threads:
        attempts = [attempt for own in threads.map(editor, range(EDITORS)) for attempt in own]
    statuses = Counter(response.status_code for response, _ in attempts)
    saved = [(response.json(), 1000 * seconds) for response, seconds in attempts if response.ok]

    history = {version["version"]: version["summary"] for version in install.listed(tree + "versions/")}
    remaining = {category["id"] for category in install.listed(tree + "categories/")}
    lost = sum(
        history.pop(edit["version"], None) != edit["summary"] or edit["category"] not in remaining for edit, _ in saved
    )
    latencies = [milliseconds for _, milliseconds in saved]
    errors = sum(times for status, times in statuses.items() if status >= 500)
    verdicts = at_most(errors, 0), at_most(lost, 0), holds(install.is_valid(bench, tree))
    return len(saved), statuses[409], median(latencies), quantiles(latencies, n=20)[-1], *verdicts


def keep_editing(install, tree, categories, deadline, seed):
    """Each attempt's response and seconds."""
    dice, attempts = random.Random(seed), []
    while time.monotonic() < deadline:
        time.sleep(dice.uniform(0, LONGEST_THOUGHT))
        verb, (category, target) = dice.choice(["add", "rename", "move"]), dice.sample(categories, 2)
        edit = {"target": target} if verb == "move" else {"name": f"Editor {seed}, edit {len(attempts)}"}
        edit |= {"category": category, "base": install.call("GET", tree)["version"]}
        attempts.append(timed(partial(install.send, "POST", tree + f"edits/{verb}/", json=edit)))
    return attempts


def rerun_beside_a_build(install, project, tree):
    top = [category for category in install.listed(tree + "categories/") if category["level"] == 2]
    largest = max(top, key=lambda category: category["products"])

    def rerun():
        job = install.call("POST", tree + f"categories/{largest['id']}/rerun/", json={"settings": {"effort": "quick"}})
        return install.call("GET", tree + f"proposals/{install.result_of(job, 0.15)['proposal']}/")

    table = Table(f"A quick re-run of {largest['products']:,} products, until its proposal is read", "When", "Seconds")
    table.row("Idle", at_most(timed(rerun)[1], 2))
    build = install.build(project, effort="thorough")
    time.sleep(1)
    table.row("During a thorough build", at_most(timed(rerun)[1], 2))
    install.send("POST", build["url"] + "cancel/")


def add_a_worker(install, project):
    def batch():
        for job in [install.build(project, seed=seed, cores=1) for seed in range(BATCH)]:
            install.result_of(job, 0.5)

    _, one = timed(batch)
    install.worker()
    _, two = timed(batch)
    table = Table(f"{BATCH} single-core builds of shop-B, on PostgreSQL", "One worker, s", "Two workers, s", "Speed-up")
    table.row(one, two, at_least(one / two, 1.7))
