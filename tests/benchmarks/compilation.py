"""What the first use of an install waits for: compiling every loop, which later starts load from the cache."""

import os
import subprocess
import sys
from functools import partial
from tempfile import TemporaryDirectory

from tests.benchmarks.harness import CHECKOUT, Table, at_most, timed

WARM_UP = [sys.executable, "-c", "from algorithms.warmup import warm_up; warm_up()"]


def run(bench):
    table = Table("Compiling every loop, in a new process", "first start, s", "later starts, s")
    with TemporaryDirectory() as cache:
        start = partial(subprocess.run, WARM_UP, cwd=CHECKOUT, env=os.environ | {"NUMBA_CACHE_DIR": cache}, check=True)
        table.row(at_most(timed(start)[1], 60), timed(start)[1])
