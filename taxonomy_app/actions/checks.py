"""Checking a large tree in the background."""

from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse

from algorithms.problem import Progress
from taxonomy_app.jobs.queue import Commit, enqueue
from taxonomy_app.models import Inspection, Job, Revision
from taxonomy_app.reports.checks import inspect, inspection_key, running_inspection


def start_checks(revision: Revision, author: User | None) -> Job:
    """Or join the job that is already checking this tree."""
    taxonomy = revision.taxonomy
    arguments = {"inspected": taxonomy.pk, "number": revision.number}
    return running_inspection(taxonomy) or enqueue(
        taxonomy.project, author, f"Check “{taxonomy}”", run_checks, arguments
    )


def run_checks(job: Job, progress: Progress) -> Commit:
    taxonomy = job.project.trees.get(pk=job.arguments["inspected"])
    revision = taxonomy.revisions.get(number=job.arguments["number"])
    progress("Comparing each product with its neighbours", 0)
    result = {"version": revision.number, "key": inspection_key(revision), "findings": inspect(revision)}

    def commit() -> dict[str, Any]:
        Inspection.objects.update_or_create(taxonomy=taxonomy, defaults=result)
        query = {} if revision.pk == taxonomy.head_id else {"version": revision.number}
        return {"url": reverse("checks", args=[job.project_id, taxonomy.pk], query=query)}

    return commit
