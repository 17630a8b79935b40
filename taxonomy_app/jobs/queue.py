"""Asking for background work."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from huey import Huey, PostgresHuey, SqliteHuey
from huey.api import TaskWrapper

from algorithms.problem import Progress
from taxonomy_app.jobs.lifecycle import claim
from taxonomy_app.models import Job, Project

# Work does the slow part and writes no row. It returns the quick part, which the runner calls in a transaction only if
# the attempt is still current. That returns the job's result: JSON, with "url" for the page to show next.
Commit = Callable[[], dict[str, Any]]
Work = Callable[[Job, Progress], Commit]

_lanes: dict[bool, TaskWrapper] = {}


def enqueue(
    project: Project,
    author: User | None,
    title: str,
    work: Work,
    arguments: dict[str, Any],
    *,
    short: bool = False,
    stoppable: bool = False,
) -> Job:
    job = Job.objects.create(
        project=project,
        author=author,
        title=title,
        work=f"{work.__module__}:{work.__name__}",
        arguments=arguments,
        short=short,
        stoppable=stoppable,
    )
    # If the message is lost, a worker's sweep still finds the row.
    transaction.on_commit(lambda: lane(short)(job.pk), robust=True)
    return job


def enqueue_once(project: Project, author: User | None, title: str, work: Work, arguments: dict[str, Any]) -> Job:
    """Or join the job that is already doing the same."""
    return project.jobs.doing(work.__name__, **arguments) or enqueue(project, author, title, work, arguments)


def lane(short: bool) -> TaskWrapper:
    """The huey task that claims a job. Short and long jobs have a queue each, so that neither waits for the other."""
    if short not in _lanes:
        _lanes[short] = _huey("short" if short else "long").task()(claim)
    return _lanes[short]


def disconnect() -> None:
    """Close the connections to the database and the queues. They open again when they are next used."""
    connection.close()
    for task in _lanes.values():
        task.huey.storage.close()


def _huey(name: str) -> Huey:
    if connection.vendor == "sqlite":
        return SqliteHuey(name, results=False, filename=str(settings.DATA_DIR / "queue.sqlite3"), timeout=30)
    parameters = connection.get_connection_params()
    del parameters["cursor_factory"], parameters["context"]  # Django's own
    return PostgresHuey(name, results=False, blocking=False, **parameters)
