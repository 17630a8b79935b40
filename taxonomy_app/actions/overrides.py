"""Letting a search or a candidate off: a lower threshold for it, or no place in the count."""

from typing import Any

from django.db import transaction

from taxonomy_app.actions.searches import override_searches
from taxonomy_app.models import Project, Revision
from taxonomy_app.reports.uncovered import SourceName, asked_set


def override(revision: Revision, search: str, source: SourceName = "search", **changes: Any) -> None:
    """Set its `threshold`, or make it `ignored`, for every tree of the project."""
    asked_set(revision, search, source)
    project = revision.taxonomy.project
    if source == "search":
        override_searches(project, [search], **changes)
        return
    with transaction.atomic():
        overrides = _locked_overrides(project)
        overrides.setdefault(source, {}).setdefault(search, {}).update(changes)
        project.save(update_fields=["candidate_overrides"])


@transaction.atomic
def restore_candidates(project: Project, source: SourceName) -> None:
    """Count every candidate of a source again, at the project's threshold."""
    _locked_overrides(project).pop(source, None)
    project.save(update_fields=["candidate_overrides"])


def _locked_overrides(project: Project) -> dict[str, Any]:
    project.refresh_from_db(fields=["candidate_overrides"], from_queryset=Project.objects.select_for_update())
    return project.candidate_overrides
