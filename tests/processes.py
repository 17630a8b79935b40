"""The product's commands as real processes, for the tests and benchmarks that kill them."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

CHECKOUT = Path(__file__).resolve().parents[1]
TAXONOMIST = [sys.executable, str(CHECKOUT / "manage.py")]


def wait_for(condition, seconds=120):
    """The condition's first true value. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting at line {condition.__code__.co_firstlineno}")
        time.sleep(0.02)
    return value


def environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}
    return inherited | {name: str(value) for name, value in variables.items()}


@contextmanager
def started(command, env, cwd=CHECKOUT, **options):
    """A process, which is killed at the end together with its descendants."""
    with psutil.Popen(command, env=env, cwd=cwd, text=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in [process, *process.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()


@contextmanager
def serving(env, port=0, **options):
    """`taxonomist serve`, with its `url`."""
    command = [*TAXONOMIST, "serve", "--no-browser", f"--port={port}"]
    with started(command, env, stdout=subprocess.PIPE, **options) as server:
        server.url = re.search(r"(http://\S+)/ ", server.stdout.readline())[1]
        yield server


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
