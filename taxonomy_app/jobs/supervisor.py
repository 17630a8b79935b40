"""Keeps one worker running beside the web server."""

import logging
import os
import subprocess
import sys
from collections.abc import Callable
from threading import Event, Thread
from typing import IO

logger = logging.getLogger(__name__)
WARM = "The worker has its compiled code loaded."
LONG_JOBS = 2  # so that an import need not wait for a build


class Supervisor:
    """The worker ends when its standard input closes, so it goes with this process however that ends."""

    def __init__(self, on_warm: Callable[[], None]) -> None:
        self.on_warm = on_warm
        self.ending = Event()
        self.thread = Thread(target=self._keep_running, daemon=True)

    def __enter__(self) -> None:
        self.worker = self._start()
        self.thread.start()

    def __exit__(self, *error: object) -> None:
        self.ending.set()
        while self.thread.is_alive():
            assert self.worker.stdin
            self.worker.stdin.close()
            self.thread.join(0.2)

    def _keep_running(self) -> None:
        while True:
            code = self.worker.wait()
            if self.ending.wait(1):
                return
            logger.warning("The worker ended with code %d. Starting another.", code)
            self.worker = self._start()

    def _start(self) -> subprocess.Popen[str]:
        # -P keeps a folder named like one of our packages from shadowing it.
        command = [sys.executable, "-P", "-m", "taxonomy_app", "worker", "--supervised", f"--jobs={LONG_JOBS}"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}  # a clone is not installed
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)
        Thread(target=self._listen, args=[worker.stdout], daemon=True).start()
        return worker

    def _listen(self, output: IO[str]) -> None:
        for line in output:
            if line.strip() == WARM:
                self.on_warm()
