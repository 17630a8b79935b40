"""The default builder: score and time at each effort, and the optimum on small inputs."""

import numpy as np

from algorithms.build import build
from algorithms.demand.coverage import measure
from algorithms.settings import BuildSettings
from tests.benchmarks._awkward import on_awkward_input
from tests.benchmarks.harness import NO_LIMITS, SLOW_PEER, Table, at_least, at_most, holds
from tests.oracles import VARIANTS, best_possible_score, random_problem

# Per input: the least score, the score aimed at, and the most seconds.
TARGETS = {
    "bestbuy-search": (0.95, 0.97, 5),
    "homedepot-search": (0.92, 0.94, 5),
    "homedepot-judged": (0.81, 0.889, 5),
    "shop-A": (0.71, 0.743, 5),
    "shop-B": (0.70, 0.774, 15),
    "shop-C": (0.71, 0.75, 40),
    "shop-D": (0.67, 0.72, 110),
}


def run(bench):
    standard_effort(bench)
    quick_effort(bench)
    on_awkward_input(bench, "demand", most_seconds=10)
    small_inputs(bench)


def standard_effort(bench):
    columns = ("input", "peer", "no limits", "goal", "default limits", "within limits", "seconds", "process s", "MB")
    table = Table("Standard effort, threshold Jaccard 0.8", *columns)
    for name, (floor, goal, most_seconds) in TARGETS.items():
        sets, peer = bench.sets(name), bench.reference(name)
        lifted = bench.check(bench.build(sets=sets, **NO_LIMITS), sets)
        built = bench.build(sets=sets)
        limited = bench.check(built, sets)
        table.row(
            name,
            peer and peer.score,
            at_least(lifted["score"], floor),
            goal,
            at_least(limited["score"], max(floor, lifted["score"]) - 0.01),
            holds(limited["depth"] <= 8 and limited["widest"] <= 30),
            at_most(built.seconds, most_seconds),
            built.process_seconds,
            at_most(built.megabytes, 4096),
        )


def quick_effort(bench):
    table = Table("Quick effort, threshold Jaccard 0.8", "input", "score", "seconds", "times faster", "process s")
    for name in TARGETS:
        built = bench.build(sets=bench.sets(name), effort="quick")
        score, faster = bench.check(built, bench.sets(name))["score"], None
        if peer := bench.reference(name):
            score, faster = at_least(score, peer.score), peer.seconds / built.seconds
            if peer.seconds > SLOW_PEER:
                faster = at_least(faster, 100 if name == "shop-B" else 20)
        table.row(name, score, built.seconds, faster, built.process_seconds)


def small_inputs(bench):
    table = Table("Thorough effort against brute force: 7 products, 4 to 9 searches", "variant", "optimal of 100")
    for variant in VARIANTS:
        rng, optimal = np.random.default_rng(bench.seed), 0
        for _ in range(100):
            problem = random_problem(rng, products=7, searches=rng.integers(4, 10))
            settings = BuildSettings(**variant, threshold=rng.choice([0.6, 0.7, 0.8]), effort="thorough")
            found = measure(build(problem, settings).tree, problem.sets, settings).score
            optimal += found > best_possible_score(problem, settings) - 1e-9
        table.row(" ".join(variant.values()), at_least(optimal, 99))
