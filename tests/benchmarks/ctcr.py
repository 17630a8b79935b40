"""CTCR against the authors' code, at the paper's largest sizes, and on awkward input."""

import json

from tests.benchmarks.harness import Table, at_least, at_most, holds

TOLERANCE, SLOW_PEER, SPEED_UP = 0.03, 10, 10


def run(bench):
    bench.build(sets=bench.sets("bestbuy-search"), algorithm="ctcr")  # compiles
    against_the_peer(bench)
    at_size(bench)
    on_awkward_input(bench, "ctcr", most_seconds=5)


def against_the_peer(bench):
    table = Table(
        "CTCR against the authors' code",
        "input",
        "variant",
        "score",
        "peer",
        "seconds",
        "peer s",
        "process s",
        "proven",
    )
    for name, similarity, mode, threshold in bench.recorded:
        variant = {"similarity": similarity, "mode": mode, "threshold": threshold}
        built = bench.build(sets=bench.sets(name), algorithm="ctcr", **variant)
        score, seconds = bench.check(built, bench.sets(name))["score"], built.seconds
        if peer := bench.reference(name, **variant):
            score = at_least(score, peer.score - TOLERANCE)
            seconds = at_most(seconds, peer.seconds / SPEED_UP) if peer.seconds > SLOW_PEER else seconds
        proven = holds(built.document["optimal"]) if similarity == "exact" else None
        shown = f"{similarity} {mode} {threshold:g}"
        table.row(
            name, shown, score, peer and peer.score, seconds, peer and peer.seconds, built.process_seconds, proven
        )


def at_size(bench):
    """The paper reports 37 minutes for size D, on 32 cores."""
    table = Table("CTCR at size", "input", "similarity", "score", "proven", "seconds", "process s", "MB")
    for name in ("shop-C", "shop-D"):
        for similarity in ("jaccard", "exact"):
            built = bench.build(sets=bench.sets(name), algorithm="ctcr", similarity=similarity)
            score, optimal = bench.check(built, bench.sets(name))["score"], built.document["optimal"]
            seconds, memory = at_most(built.seconds, 60), at_most(built.megabytes, 4096)
            table.row(name, similarity, score, "yes" if optimal else "no", seconds, built.process_seconds, memory)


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
