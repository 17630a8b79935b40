"""Work for jobs that behave in one way each. It is a module of its own so that a worker can import it."""

import os
import time
from pathlib import Path

from algorithms.errors import Refused
from taxonomy_app.models import Project


def rename(job, progress):
    def commit():
        Project.objects.filter(pk=job.project_id).update(name=job.arguments["name"])
        if "refusal" in job.arguments:
            raise Refused(job.arguments["refusal"])
        return {"url": "/account/"}

    progress("Thinking of a name", 0.5, 0.25)
    return commit


def improve(job, progress):
    """Runs until it is asked to stop, or until the file named `release` exists."""
    rounds = 1
    while not progress(f"Process {os.getpid()}", 0.5, 1 - 1 / rounds) and not Path(job.arguments["release"]).exists():
        time.sleep(0.05)
        rounds += 1
    return lambda: {"url": "/account/", "rounds": rounds}


def exhaust_memory(job, progress):
    bytearray(2**60)


def crash(job, progress):
    raise ZeroDivisionError("an internal detail")
