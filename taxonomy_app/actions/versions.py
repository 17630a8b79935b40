"""Naming, approving, restoring and copying the versions of a tree."""

from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from algorithms.errors import Refused
from algorithms.problem import Progress
from taxonomy_app.actions.carrying import carry_tree
from taxonomy_app.actions.datasets import start_refresh
from taxonomy_app.actions.history import append, copy_tree, editable_base, revision_for
from taxonomy_app.actions.locking import locked_tree
from taxonomy_app.actions.names import LONGEST_NAME, checked_name
from taxonomy_app.jobs.queue import Commit, enqueue
from taxonomy_app.models import Job, Revision
from taxonomy_app.reports.problem import dataset_of
from taxonomy_app.reports.trees import tree_of


def name_version(revision: Revision, name: str) -> None:
    """An empty name makes it an ordinary version again."""
    revision.name = checked_name(name, optional=True)
    with locked_tree(revision.taxonomy):
        revision.save(update_fields=["name"])


def approve_version(revision: Revision, owner: User, approved: bool) -> None:
    """Approval belongs to this one version: the next edit makes another, which does not have it."""
    revision.approved_by, revision.approved_at = (owner, timezone.now()) if approved else (None, None)
    with locked_tree(revision.taxonomy):
        revision.save(update_fields=["approved_by", "approved_at"])


def restore_version(source: Revision, author: User | None, seen: int) -> Revision | Job:
    """Add an earlier version as the latest, on the current data. `seen` numbers the latest that the user has seen."""
    base = editable_base(source.taxonomy, seen)
    if source == base:
        raise Refused(f"Version {source.number} is already the latest.")
    summary = f"Restored version {source.number}" + (f" (“{source.name}”)" if source.name else "")
    project = source.taxonomy.project
    if _has_current_catalog(source):
        return append(base, tree_of(source), author=author, summary=summary, dataset=project.dataset)
    arguments = {"tree": base.taxonomy_id, "number": source.number, "base": base.number}
    return enqueue(project, author, summary, carry_version, arguments)


def copy_as_scenario(source: Revision, author: User | None, name: str) -> Revision | Job:
    """Start a tree of its own from this version, on the current data."""
    name = checked_name(name, optional=True) or f"{source.taxonomy} (copy)"[-LONGEST_NAME:]
    first = copy_tree(source, name=name, author=author).latest
    copy, project, summary = first.taxonomy, first.taxonomy.project, "Brought up to the current data"
    if first.dataset == project.dataset:
        return first
    if _has_current_catalog(first):
        return append(first, tree_of(first), author=author, summary=summary, dataset=project.dataset)
    return start_refresh(project, author, summary, copy.get_absolute_url(), tree=copy.pk)


def carry_version(job: Job, progress: Progress) -> Commit:
    """Job: place the products that a catalog has gained since a version was made."""
    source = revision_for(job)
    taxonomy, base = source.taxonomy, editable_base(source.taxonomy, job.arguments["base"])
    progress("Placing new products", 0)
    carrying = carry_tree(base, dataset_of(job.project), job.author, job.title, source)

    def commit() -> dict[str, Any]:
        carrying.save()
        return {"url": taxonomy.get_absolute_url(), "tree": taxonomy.pk}

    return commit


def _has_current_catalog(revision: Revision) -> bool:
    """If so, no product needs placing, and so no job."""
    return revision.dataset.catalog_id == dataset_of(revision.taxonomy.project).catalog_id
