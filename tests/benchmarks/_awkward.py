"""Searches that are hard on a builder."""

import json

from tests.benchmarks.harness import Table, at_most


def on_awkward_input(bench, algorithm, most_seconds):
    table = Table(f"`{algorithm}` on shop-A with awkward searches", "added", "score", "seconds")
    plain = json.loads(bench.sets("shop-A").read_text())
    everything = sorted({product for found, _ in plain.values() for product in found})
    additions = {
        "the whole catalog": [[everything, 1]],
        "5,000 identical": [[everything[:100], 1]] * 5000,
        "5,000 nearly identical": [[[*everything[:100], product], 1] for product in everything[100:5100]],
        "empty, zero weight": [[[], 1], [everything[::2], 0]] * 10,
    }
    path = bench.cache / "awkward.json"
    for name, added in additions.items():
        path.write_text(json.dumps(plain | {f"added {number}": entry for number, entry in enumerate(added)}))
        built = bench.build(sets=path, algorithm=algorithm)
        table.row(name, bench.check(built, path)["score"], at_most(built.seconds, most_seconds))
