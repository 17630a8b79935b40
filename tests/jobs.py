"""Runs jobs in the tests' own process."""

from taxonomy_app.jobs.lifecycle import claim
from taxonomy_app.jobs.reporter import Reporter
from taxonomy_app.jobs.runner import run
from taxonomy_app.models import Job


def run_queued(reporter=Reporter):
    """Run every queued job, and those that they queue. Returns their rows as they ended."""
    ran = []
    while waiting := Job.objects.filter(status=Job.Status.QUEUED).order_by("pk").first():
        if job := claim(waiting.pk):
            run(job, reporter(job))
            ran.append(job.pk)
    return list(Job.objects.filter(pk__in=ran).order_by("pk"))


def just_before_saving(interruption):
    """A reporter under which this happens once, between a job's work and its commit."""
    waiting = [interruption]

    class Interrupted(Reporter):
        def __exit__(self, *error):
            if waiting:
                waiting.pop()()

    return Interrupted
