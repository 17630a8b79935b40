from django.conf import settings
from django.db import models

from taxonomy_app.models.projects import Project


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
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.title
