"""Takes jobs from the queues and runs each in a child process.

The worker keeps the libraries and compiled loops loaded, and forks children that start at once. So it does no work of
its own, and leaves the storage alone: a child must inherit no thread, lock or connection that is in use.
"""

import logging
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable
from importlib import import_module
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Any

from django.conf import settings
from django.db.models.functions import Now

from algorithms.warmup import warm_up
from taxonomy_app.jobs import child
from taxonomy_app.jobs.lifecycle import fail, hand_back, recover_abandoned
from taxonomy_app.jobs.queue import disconnect, lane
from taxonomy_app.models import Job

logger = logging.getLogger(__name__)
PROCESSES: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
TICK, PAUSE_AFTER_ERROR = 0.05, 2.0
SHORT_JOBS = 2
# A child that has recorded its end may still have to log why, or to queue the next job.
UNINTERRUPTED = [Job.Status.RUNNING, Job.Status.DONE, Job.Status.FAILED]


class Worker:
    def __init__(self, long_jobs: int, on_warm: Callable[[], None]) -> None:
        self.room = {True: SHORT_JOBS, False: long_jobs}  # by Job.short
        self.on_warm = on_warm
        self.running: dict[BaseProcess, Job] = {}
        self.compiler: BaseProcess | None = None
        self.loader: Thread | None = None
        self.ending = False

    def run(self) -> None:
        """Work until `ending` is set, then hand back the jobs that are still running."""
        import_module(settings.ROOT_URLCONF)  # and with it every action
        if not settings.DEBUG:
            self.compiler = _start(child.call, "algorithms.warmup:warm_up")
        intervals = {self._watch: 0, self._warm: 0, self._take: 0, self._beat: 2, _recover: 3, self._tidy: 3600}
        due = dict.fromkeys(intervals, 0.0)
        try:
            while not self.ending:
                for chore, interval in intervals.items():
                    if time.monotonic() >= due[chore]:
                        due[chore] = time.monotonic() + (interval if _attempt(chore) else PAUSE_AFTER_ERROR)
                time.sleep(TICK)
        finally:
            for process in multiprocessing.active_children():
                process.kill()
                process.join()
            for job in self.running.values():
                hand_back(job)

    def _warm(self) -> None:
        """Once a child has filled the cache, load from it. Until then jobs compile what they need themselves."""
        if self.compiler and self.compiler.exitcode is not None:
            if self.compiler.exitcode == 0:
                # Thread pools that libraries start end with this thread, so that no fork inherits a dead one.
                self.loader = Thread(target=warm_up, daemon=True)
                self.loader.start()
            self.compiler = None
        if self.loader and not self.loader.is_alive():
            self.loader = None
            self.on_warm()

    def _take(self) -> None:
        if self.loader:
            return
        for short, room in self.room.items():
            queue = lane(short).huey
            has_room = sum(job.short == short for job in self.running.values()) < room
            if has_room and (message := queue.dequeue()) and (job := queue.execute(message)):
                logger.info("Job %d (%s) starts, attempt %d", job.pk, job.work, job.attempt)
                self.running[_start(child.run_job, job.pk, job.attempt)] = job

    def _watch(self) -> None:
        """End the processes of cancelled jobs, and account for those that ended by themselves."""
        for process, job in list(self.running.items()):
            if process.exitcode == -signal.SIGTERM:
                hand_back(job)
            elif process.exitcode is not None:
                fail(job, _cause_of_death(process.exitcode))  # unless it has recorded its own end
            elif Job.objects.filter(pk=job.pk, attempt=job.attempt, status__in=UNINTERRUPTED).exists():
                continue
            process.kill()
            process.join()
            del self.running[process]

    def _beat(self) -> None:
        """For the children, since one that is deep in a library call could not."""
        for job in self.running.values():
            job.this_attempt().update(heartbeat=Now())

    def _tidy(self) -> None:
        if not self.loader:
            _start(child.call, "taxonomy_app.actions.deletion:sweep_storage")


def _recover() -> None:
    """Queue again what dead workers left, and what has a row but no message. A second message does no harm."""
    recover_abandoned()
    for short in (True, False):
        if not lane(short).huey.pending_count():
            queued = Job.objects.filter(status=Job.Status.QUEUED, short=short).order_by("pk")
            for job_id in queued.values_list("pk", flat=True):
                lane(short)(job_id)


def _attempt(chore: Callable[[], None]) -> bool:
    """A full disk or a database that is away must not end the worker."""
    try:
        chore()
    except Exception:
        logger.exception("The worker will try %s again", chore.__name__)
        disconnect()
        return False
    return True


def _start(target: Callable[..., None], *arguments: int | str) -> BaseProcess:
    disconnect()
    process = PROCESSES.Process(target=target, args=arguments)
    process.start()
    return process


def _cause_of_death(code: int) -> str:
    if code == -9:
        return "The system ended this job, most likely because it ran out of memory. Nothing was changed."
    return f"The job’s process ended unexpectedly (code {code}). Nothing was changed."
