"""How simultaneous writers take turns. Whoever needs both locks takes the project's first."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from taxonomy_app.models import Project


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which `project` is fresh and other writers to it wait."""
    with transaction.atomic():
        project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
        yield
