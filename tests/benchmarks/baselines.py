"""The paper's five algorithms side by side. Its finding is that CTCR leads, and CCT comes second."""

from tests.benchmarks.harness import Table

ALGORITHMS = ("ctcr", "cct", "ic-q", "ic-s", "existing")


def run(bench):
    table = Table("The paper's algorithms", "input", "algorithm", "score", "categories", "seconds", "process s", "MB")
    for size in "AC":
        sets = bench.sets(f"shop-{size}")
        for algorithm in ALGORITHMS:
            built = bench.build(catalog=bench.shop(size) / "catalog.csv", sets=sets, algorithm=algorithm)
            report = bench.check(built, sets)
            figures = report["score"], report["categories"], built.seconds, built.process_seconds, built.megabytes
            table.row(f"shop-{size}", algorithm, *figures)
