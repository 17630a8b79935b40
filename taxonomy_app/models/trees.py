from django.conf import settings
from django.db import models
from django.urls import reverse

from taxonomy_app.models.data import Dataset, Snapshot
from taxonomy_app.models.projects import Project


class Taxonomy(models.Model):
    """A named tree and its history."""

    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="trees")
    name = models.CharField(max_length=200)
    live = models.BooleanField(default=False)  # mirrors the shop's own tree: the baseline, never edited
    created = models.DateTimeField(auto_now_add=True)
    head = models.ForeignKey("Revision", null=True, on_delete=models.SET_NULL, related_name="+")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("workbench", args=[self.project_id, self.pk])


class Revision(models.Model):
    """One state of a tree. History is append-only."""

    taxonomy = models.ForeignKey(Taxonomy, on_delete=models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    dataset = models.ForeignKey(Dataset, on_delete=models.RESTRICT, related_name="+")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    summary = models.TextField()
    snapshot = models.ForeignKey(Snapshot, null=True, on_delete=models.RESTRICT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["taxonomy", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return self.summary
