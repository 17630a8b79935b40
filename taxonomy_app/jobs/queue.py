"""Asking for background work."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User

from algorithms.problem import Progress
from taxonomy_app.models import Job, Project

# Work does the slow part and writes no row. It returns the quick part, which the runner calls in a transaction only if
# the attempt is still current. That returns the job's result: JSON, with "url" for the page to show next.
Commit = Callable[[], dict[str, Any]]
Work = Callable[[Job, Progress], Commit]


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
    return Job.objects.create(
        project=project,
        author=author,
        title=title,
        work=f"{work.__module__}:{work.__name__}",
        arguments=arguments,
        short=short,
        stoppable=stoppable,
    )
