"""Run the benchmarks. A topic is a module with `run(bench)`. The harness and the _modules hold what they share."""

import argparse
import pkgutil
import shlex
import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import CHECKOUT, Bench, Table

MODULES = pkgutil.iter_modules([str(Path(__file__).parent)])
TOPICS = [module.name for module in MODULES if module.name != "harness" and not module.name.startswith("_")]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="topic", help=f"by default all of: {', '.join(TOPICS)}")
    parser.add_argument("--shared", type=Path, default=CHECKOUT.parent / "shared", help="the data and tools")
    parser.add_argument("--seed", type=int, default=1, help="of the synthetic shops; the recorded peer ran on 1")
    parser.add_argument(
        "--peer",
        type=shlex.split,
        help="a CTCR to time beside ours, run as PEER SETS.json TREE.json SIMILARITY MODE THRESHOLD",
    )
    options = parser.parse_args()
    if unknown := set(options.topics) - set(TOPICS):
        parser.error(f"no such topic: {', '.join(sorted(unknown))}")
    if not (options.shared / "tools" / "check_tree.py").is_file():
        parser.error(f"{options.shared} has no tools/check_tree.py: name the benchmark folder with --shared")

    bench = Bench(options.shared.resolve(), options.seed, options.peer)
    for topic in options.topics or TOPICS:
        import_module(f"tests.benchmarks.{topic}").run(bench)
    print(f"\nTargets missed: {len(Table.misses)}", *Table.misses, sep="\n  ")
    sys.exit(bool(Table.misses))


if __name__ == "__main__":
    main()
