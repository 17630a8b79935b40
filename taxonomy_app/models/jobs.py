from __future__ import annotations

from django.conf import settings
from django.db import models
from django.urls import reverse

from taxonomy_app.models.projects import Project


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> JobQuerySet:
        return self.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING])

    def doing(self, work: str, **arguments: object) -> Job | None:
        """The newest active job whose function has this name, and that has these among its arguments."""
        lookups = {f"arguments__{name}": value for name, value in arguments.items()}
        return self.active().filter(work__endswith=f":{work}", **lookups).last()


class Job(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="jobs")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    title = models.TextField()
    work = models.CharField(max_length=200)  # the import path of the function to run
    arguments = models.JSONField(default=dict)
    short = models.BooleanField(default=False)  # someone is waiting: it does not queue behind long builds
    stoppable = models.BooleanField(default=False)  # can stop and keep the best so far
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)  # how often a worker has claimed it
    started = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)
    stage = models.TextField(blank=True)
    progress = models.FloatField(default=0)  # of the stage, 0 to 1
    scores = models.JSONField(default=list)  # [seconds since the start, best score]
    stopping = models.BooleanField(default=False)  # asked to stop and keep the best so far
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    objects = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.project_id, self.pk])

    @property
    def is_active(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.RUNNING)

    def this_attempt(self) -> JobQuerySet:
        """The job's row, unless it has since been cancelled, deleted or handed to another worker."""
        return Job.objects.filter(pk=self.pk, attempt=self.attempt, status=self.Status.RUNNING)
