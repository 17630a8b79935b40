"""Letting a search or a candidate off: a lower threshold for it, or no place in the count."""

from typing import Any

from taxonomy_app.actions.locking import locked
from taxonomy_app.actions.searches import override_searches
from taxonomy_app.models import Project, Revision
from taxonomy_app.reports.sets import SourceName, asked_set


def override(revision: Revision, search: str, source: SourceName = "search", **changes: Any) -> None:
    """Set its `threshold`, or make it `ignored`, for every tree of the project."""
    asked_set(revision, search, source)
    project = revision.taxonomy.project
    if source == "search":
        override_searches(project, [search], **changes)
        return
    with locked(project):
        project.candidate_overrides.setdefault(source, {}).setdefault(search, {}).update(changes)
        project.save(update_fields=["candidate_overrides"])


def restore(project: Project, search: str, source: SourceName = "search") -> None:
    """Count it again, at the project's threshold."""
    if source == "search":
        override_searches(project, [search], threshold=None, ignored=False)
        return
    with locked(project):
        project.candidate_overrides.get(source, {}).pop(search, None)
        project.save(update_fields=["candidate_overrides"])
