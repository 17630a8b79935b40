"""What runs in a worker's child processes. Where they are spawned, not forked, Django is not yet set up at import."""

import gc
import logging
import multiprocessing
import os
import signal
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from threading import Thread

import django
from django.apps import apps

logger = logging.getLogger(__name__)


def run_job(job_id: int, attempt: int) -> None:
    _become_child()
    from taxonomy_app.jobs.reporter import LiveReporter
    from taxonomy_app.jobs.runner import run
    from taxonomy_app.models import Job

    if job := Job.objects.filter(pk=job_id, attempt=attempt).first():
        if not job.short and hasattr(os, "nice"):
            os.nice(5)  # pages, edits and short jobs get the processor first
        try:
            run(job, LiveReporter(job))
        except Exception:
            logger.exception("Job %d (%s) crashed", job.pk, job.work)


def call(function: str) -> None:
    _become_child()
    resolve_name(function)()


def _become_child() -> None:
    gc.freeze()  # or the collector would visit all the worker's objects, and so copy their memory
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the worker, which hands the job back
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_end_with_worker, daemon=True).start()
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # out of memory, Linux ends a job and not the server
    if not apps.ready:
        django.setup()


def _end_with_worker() -> None:
    worker = multiprocessing.parent_process()
    assert worker is not None
    worker.join()
    os._exit(1)
