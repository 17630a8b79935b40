"""Ending a job early."""

from django.db.models.functions import Now

from algorithms.errors import Refused
from taxonomy_app.models import Job

ENDED = "This job has already ended."


def cancel_job(job: Job) -> None:
    """Nothing of it is kept. The worker sees the new status and ends the job's process."""
    if not Job.objects.filter(pk=job.pk).active().update(status=Job.Status.CANCELLED, finished=Now()):
        raise Refused(ENDED)


def stop_job(job: Job) -> None:
    """Ask the work to finish with its best result so far."""
    if not job.stoppable:
        raise Refused("This job has no best result so far to keep. Cancel it instead.")
    if not Job.objects.filter(pk=job.pk).active().update(stopping=True):
        raise Refused(ENDED)
