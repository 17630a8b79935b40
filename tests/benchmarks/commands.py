"""`inspect_file`, and `build_tree` with every builder, as whole processes on the demo and three synthetic shops."""

from algorithms.settings import ALGORITHMS
from tests.benchmarks.harness import GROWTH, MANAGE, Table, at_most, cost_of

SIZES = ("demo", *"BCD")


def run(bench):
    title = f"Whole commands in seconds, and their growth from shop-B to shop-D, {bench.growth:.1f} times the input"
    table = Table(title, "command", *SIZES, "D, MB", "processor time", "memory")
    for name in commands(bench, "demo"):
        costs = {size: cost_of([*MANAGE, *commands(bench, size)[name]]) for size in SIZES}
        small, large = costs["B"], costs["D"]
        factors = large.processor_seconds / small.processor_seconds, large.megabytes / small.megabytes
        judged = (at_most(factor, GROWTH * bench.growth) for factor in factors)
        table.row(name, *(cost.seconds for cost in costs.values()), large.megabytes, *judged)


def commands(bench, size):
    files = {kind: bench.shop(size) / f"{kind}.csv" for kind in ("catalog", "queries")}
    inputs = [f"--{kind}={path}" for kind, path in files.items()]
    build = ["build_tree", "-v0", "--out", bench.cache / "command.json", "--effort=quick", *inputs]
    inspections = {f"inspect_file {kind}": ["inspect_file", kind, path] for kind, path in files.items()}
    return inspections | {f"build_tree {name}": [*build, f"--algorithm={name}"] for name in ALGORITHMS}
