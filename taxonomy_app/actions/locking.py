"""How simultaneous writers take turns. Rows are locked in one order: a job's, its project's, a tree's."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from taxonomy_app.errors import Stale
from taxonomy_app.models import Project, Taxonomy


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which `project` is fresh and other writers to it wait."""
    with transaction.atomic():
        try:
            project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
        except Project.DoesNotExist:
            raise Stale("This project has been deleted.") from None
        yield


@contextmanager
def locked_tree(taxonomy: Taxonomy) -> Iterator[Taxonomy]:
    """A transaction in which other writers to the tree wait. Yields its row as it is now."""
    with transaction.atomic():
        yield find_tree(taxonomy.project.trees.select_for_update(no_key=True), taxonomy.pk)


def find_tree(trees: QuerySet[Taxonomy], tree_id: int) -> Taxonomy:
    """A tree that was there when the work on it was asked for."""
    if taxonomy := trees.filter(pk=tree_id).first():
        return taxonomy
    raise Stale("This tree has been deleted.")
