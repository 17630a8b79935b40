"""Checking a large tree in the background."""

from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse

from algorithms.problem import Progress
from taxonomy_app.actions.history import revision_for
from taxonomy_app.actions.locking import locked_tree
from taxonomy_app.jobs.queue import Commit, enqueue_once
from taxonomy_app.models import Inspection, Job, Revision
from taxonomy_app.reports.checks import inspect, inspection_key


def start_checks(revision: Revision, author: User | None) -> Job:
    taxonomy = revision.taxonomy
    arguments = {"tree": taxonomy.pk, "number": revision.number}
    return enqueue_once(taxonomy.project, author, f"Check “{taxonomy}”", run_checks, arguments)


def run_checks(job: Job, progress: Progress) -> Commit:
    revision = revision_for(job)
    result = {"version": revision.number, "key": inspection_key(revision), "findings": inspect(revision, progress)}

    def commit() -> dict[str, Any]:
        with locked_tree(revision.taxonomy) as taxonomy:
            Inspection.objects.update_or_create(taxonomy=taxonomy, defaults=result)
        query = {} if revision.pk == taxonomy.head_id else {"version": revision.number}
        return {"url": reverse("checks", args=[job.project_id, taxonomy.pk], query=query)}

    return commit
