"""CTCR against the authors' code, at the paper's largest sizes, and on awkward input."""

from tests.benchmarks._awkward import on_awkward_input
from tests.benchmarks.harness import SLOW_PEER, Table, at_least, at_most, holds

TOLERANCE, SPEED_UP = 0.03, 10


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
