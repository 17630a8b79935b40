import os
import signal
import sys
from argparse import SUPPRESS
from threading import Thread
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from taxonomy_app.jobs.supervisor import WARM
from taxonomy_app.jobs.worker import Worker


class Command(BaseCommand):
    help = "Run background jobs. Any number of workers can share a database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--jobs", type=int, default=1, help="long jobs at a time, beside two short ones")
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, jobs: int, supervised: bool, **options: Any) -> None:
        worker = Worker(max(jobs, 1), on_warm=lambda: print(WARM, flush=True))

        def end(*cause: object) -> None:
            worker.ending = True

        def end_with_server() -> None:
            os.read(sys.stdin.fileno(), 1)  # returns when `serve` closes the pipe, or dies
            end()

        signal.signal(signal.SIGINT, end)
        signal.signal(signal.SIGTERM, end)
        if supervised:
            Thread(target=end_with_server, daemon=True).start()
        worker.run()
