"""Carries a running job's progress to its row, and the wish to stop back."""

import logging
import math
import time
from threading import Event, Thread
from typing import Any

from django.db import DatabaseError, connection
from numba.core import event

from taxonomy_app.models import Job

logger = logging.getLogger(__name__)
INTERVAL = 0.25
MOST_SCORES = 200
COMPILING = "Compiling for this computer (first use only)"


class Reporter:
    """The `Progress` that work calls, from any thread and as often as it likes."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.stage, self.done, self.stopping = "Starting", 0.0, job.stopping
        self.scores: list[tuple[float, float]] = []
        self._began = time.monotonic()

    def __call__(self, stage: str, done: float, score: float | None = None) -> bool:
        self.stage, self.done = stage, min(1.0, max(0.0, float(done)))
        if score is not None and math.isfinite(score) and not (self.scores and self.scores[-1][1] == score):
            kept = self.scores[::2] if len(self.scores) >= MOST_SCORES else self.scores
            self.scores = [*kept, (round(time.monotonic() - self._began, 2), float(score))]
        return self.stopping

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass


class LiveReporter(Reporter, event.Listener):
    """Also writes to the job's row, from a thread of its own, so that the work never waits for the database."""

    def __enter__(self) -> None:
        self._compiling = 0
        self._ended = Event()
        self._writer = Thread(target=self._keep_writing, daemon=True)
        self._writer.start()
        event.register("numba:compile", self)

    def __exit__(self, *error: object) -> None:
        event.unregister("numba:compile", self)
        self._ended.set()
        self._writer.join()

    def on_start(self, compilation: Any) -> None:
        self._compiling += 1

    def on_end(self, compilation: Any) -> None:
        self._compiling -= 1

    def _keep_writing(self) -> None:
        written = None
        while not self._ended.wait(INTERVAL):
            state = {
                "stage": COMPILING if self._compiling else self.stage,
                "progress": self.done,
                "scores": self.scores,
            }
            try:
                if state != written:
                    self.job.this_attempt().update(**state)
                    written = state
                self.stopping = self.job.this_attempt().filter(stopping=True).exists()
            except DatabaseError as error:
                logger.warning("Job %d could not report its progress: %s", self.job.pk, error)
                connection.close()
        connection.close()
