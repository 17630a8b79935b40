from uuid import uuid4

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
    # Category id -> the "settings" and "searches" of its subtree's last run, and the weights "raised" to cover them.
    runs = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("workbench", args=[self.project_id, self.pk])

    @property
    def latest(self) -> "Revision":
        """The head, which is missing only inside the transaction that creates the tree."""
        assert self.head is not None
        self.head.taxonomy = self
        return self.head


class Revision(models.Model):
    """One state of a tree, numbered from 1. History is append-only: undo and redo add revisions too."""

    taxonomy = models.ForeignKey(Taxonomy, on_delete=models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    dataset = models.ForeignKey(Dataset, on_delete=models.RESTRICT, related_name="+")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    summary = models.TextField()
    metrics = models.JSONField(default=dict)  # as measured when it was made
    measured_by = models.CharField(max_length=64, default="")  # metrics are comparable only where this is equal

    name = models.CharField(max_length=200, blank=True)  # makes it a named version
    approved_by = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    approved_at = models.DateTimeField(null=True)

    # The tree is stored either whole or as a patch to the revision before.
    snapshot = models.ForeignKey(Snapshot, null=True, on_delete=models.RESTRICT, related_name="+")
    patch = models.BinaryField(default=b"")
    backlog = models.PositiveBigIntegerField(default=0)  # the cost of replaying the patches since the last snapshot
    state = models.UUIDField(default=uuid4)  # equal only where the trees are, so it is a safe cache key
    next_id = models.PositiveBigIntegerField(default=1)  # no category has had this id, or a higher one

    undo_to = models.PositiveIntegerField(null=True)  # the number of the revision that Undo returns to
    redo_to = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["taxonomy", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return self.summary

    def get_absolute_url(self) -> str:
        return f"{self.taxonomy.get_absolute_url()}?version={self.number}"

    @property
    def editable(self) -> bool:
        return self.taxonomy.head_id == self.pk and not self.taxonomy.live


class Proposal(models.Model):
    """The result of re-running a subtree or of winning back searches, until someone accepts or discards it."""

    base = models.ForeignKey(Revision, on_delete=models.CASCADE, related_name="proposals")
    category = models.PositiveBigIntegerField()
    patch = models.BinaryField()
    settings = models.JSONField()  # the fields of BuildSettings; empty unless it is a re-run
    searches = models.JSONField(default=dict)  # search -> the "weight" and "threshold" that it had in this run

    def __str__(self) -> str:
        return f"Proposal {self.pk}"

    @property
    def is_rerun(self) -> bool:
        return bool(self.settings)


class Comment(models.Model):
    """A remark on a category. It names the category's id, so it follows it through every edit."""

    taxonomy = models.ForeignKey(Taxonomy, on_delete=models.CASCADE, related_name="comments")
    category = models.PositiveBigIntegerField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Inspection(models.Model):
    """The findings of the last job that checked a tree."""

    taxonomy = models.OneToOneField(Taxonomy, on_delete=models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    key = models.CharField(max_length=200)  # the state and the limits that were checked
    findings = models.JSONField()

    def __str__(self) -> str:
        return f"Checks of version {self.version}"
