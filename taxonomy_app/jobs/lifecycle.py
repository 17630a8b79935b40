"""A job's changes of status. Each is a conditional UPDATE, so that of two processes only one can make it."""

import logging
from datetime import timedelta

from django.db.models.functions import Now

from taxonomy_app.models import Job

logger = logging.getLogger(__name__)
MOST_ATTEMPTS = 3
LONGEST_SILENCE = timedelta(seconds=15)  # by the database's clock, which all workers share


def claim(job_id: int) -> Job | None:
    job = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).first()
    if job is None:
        return None
    unclaimed = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED, attempt=job.attempt)
    job.status, job.attempt = Job.Status.RUNNING, job.attempt + 1
    claimed = unclaimed.update(status=job.status, attempt=job.attempt, started=Now(), heartbeat=Now(), stage="Starting")
    return job if claimed else None


def fail(job: Job, reason: str) -> None:
    if job.this_attempt().update(status=Job.Status.FAILED, error=reason, finished=Now()):
        logger.warning("Job %d failed: %s", job.pk, reason)


def hand_back(job: Job) -> None:
    """Queue an interrupted job again, unless that keeps happening."""
    if job.attempt >= MOST_ATTEMPTS:
        fail(job, f"The work was interrupted {job.attempt} times, because its worker stopped. Nothing was changed.")
    elif job.this_attempt().update(status=Job.Status.QUEUED, stage="", progress=0, scores=[]):
        logger.warning("Job %d was interrupted, and will run again", job.pk)


def recover_abandoned() -> None:
    for job in Job.objects.filter(status=Job.Status.RUNNING, heartbeat__lt=Now() - LONGEST_SILENCE):
        hand_back(job)
