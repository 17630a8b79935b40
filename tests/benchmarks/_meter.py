"""The time and memory that running processes spend on a request."""

import time
from contextlib import suppress
from typing import NamedTuple

import psutil

from tests.processes import has_ended, wait_for


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float  # beyond what the processes held before


class Meter:
    """What processes and their children use from now on. Memory that a child shares is left out."""

    def __init__(self, processes):
        self.processes, self.most = processes, 0
        self.settle()
        self.processor_seconds, self.megabytes = self.sample()
        self.started = time.perf_counter()

    def sample(self):
        seconds = megabytes = 0
        for process in self.processes:
            seconds += sum(process.cpu_times()[:4])  # with that of its ended children
            megabytes += process.memory_info().rss / 1e6
            for child in process.children():
                with suppress(psutil.Error):
                    seconds += sum(child.cpu_times()[:4])
                    megabytes += child.memory_full_info().uss / 1e6
        self.most = max(self.most, megabytes)
        return seconds, megabytes

    def settle(self):
        """A job's process outlives its result by a moment, which must not be charged to the next request."""
        wait_for(lambda: all(has_ended(child) for process in self.processes for child in process.children()))

    def cost(self):
        seconds = time.perf_counter() - self.started
        self.settle()
        # A child that is reaped in the middle of a sample is missing from it, and is in the next.
        return Cost(seconds, max(self.sample(), self.sample())[0] - self.processor_seconds, self.most - self.megabytes)
