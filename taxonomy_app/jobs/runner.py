"""Running one claimed job to its end, in the calling process."""

import logging
import time
from pkgutil import resolve_name

from django.db import transaction
from django.db.models.functions import Now

from taxonomy_app.errors import explain
from taxonomy_app.jobs.lifecycle import fail
from taxonomy_app.jobs.queue import Commit, Work
from taxonomy_app.jobs.reporter import Reporter
from taxonomy_app.models import Job

logger = logging.getLogger(__name__)


def run(job: Job, reporter: Reporter) -> None:
    """Record the job's result or the reason for its failure. An error that is the program's fault is also raised."""
    began = time.monotonic()
    try:
        work: Work = resolve_name(job.work)
        with reporter:
            commit = work(job, reporter)
        if _finish(job, commit, reporter):
            logger.info("Job %d (%s) took %.1f s", job.pk, job.work, time.monotonic() - began)
    except Exception as error:
        explained = explain(error)
        fail(job, explained[1] if explained else "Something went wrong, and nothing was changed. The log says more.")
        if not explained:
            raise


@transaction.atomic
def _finish(job: Job, commit: Commit, reporter: Reporter) -> bool:
    # The UPDATE comes first: it holds the row, so that nobody cancels or reclaims the job during the commit.
    if not job.this_attempt().update(status=Job.Status.DONE, progress=1, scores=reporter.scores):
        return False
    Job.objects.filter(pk=job.pk).update(result=commit(), finished=Now())
    return True
