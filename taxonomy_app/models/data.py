from __future__ import annotations

from tempfile import TemporaryFile
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models
from django.urls import reverse

from taxonomy_app.caching import Cache
from taxonomy_app.files.arrays import read_arrays, write_arrays
from taxonomy_app.models.projects import Project
from taxonomy_app.storage import new_name

_loaded: Cache[tuple[Any, int]] = Cache(3000, lambda loaded: loaded[1])  # mostly mapped, so the system can reclaim it


def stored_name(row: Upload | Snapshot, filename: str) -> str:
    return new_name(row.project_id)


class Snapshot(models.Model):
    """Immutable bulk data, such as a catalog, result sets or a tree."""

    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="snapshots")
    file = models.FileField(upload_to=stored_name)

    def __str__(self) -> str:
        return str(self.file.name)

    @classmethod
    def write(cls, project: Project, value: Any) -> Snapshot:
        """Write the file, which is slow, and leave saving the row to the caller's transaction."""
        snapshot = cls(project=project)
        with TemporaryFile() as file:
            write_arrays(value, file)
            snapshot.file.save("arrays", File(file), save=False)
        return snapshot

    def load(self) -> Any:
        return _loaded.fetch(self.file.name, self._read)[0]

    def _read(self) -> tuple[Any, int]:
        with default_storage.open(str(self.file.name)) as file:
            return read_arrays(file), file.size


class Upload(models.Model):
    """A file as the user gave it and, once imported, what was read from it."""

    class Kind(models.TextChoices):
        CATALOG = "catalog", "Catalog"
        QUERIES = "queries", "Searches"
        RESULTS = "results", "Search results"
        TREE = "tree", "Live tree"
        POPULARITY = "popularity", "Popularity"

    class State(models.TextChoices):
        PENDING = "pending", "Not imported"
        IN_USE = "in-use", "In use"
        REPLACED = "replaced", "Replaced"

    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="uploads")
    key = models.UUIDField(default=uuid4)  # names one import of the file and, unlike the id, survives an archive
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=stored_name)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    options = models.JSONField(default=dict)  # how the user chose to read it: the fields of Options
    account = models.JSONField(default=dict)  # what became of every row
    content = models.ForeignKey(Snapshot, null=True, on_delete=models.RESTRICT, related_name="+")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.project_id, self.pk])

    def load(self) -> Any:
        """What was read from it, or None before its import."""
        return self.content.load() if self.content else None

    @property
    def unit(self) -> str:
        """What its records are."""
        return {"queries": "searches", "results": "results", "tree": "categories"}.get(self.kind, "products")


class Dataset(models.Model):
    """A project's data at one moment. It never changes: an upload makes the next one, and revisions pin theirs."""

    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="datasets")
    created = models.DateTimeField(auto_now_add=True)
    summary = models.TextField(blank=True)  # the change that led to it
    recipe = models.JSONField(default=dict)  # what it was made from: see reports.datasets.Recipe
    facts = models.JSONField(default=dict)  # counts and notes, so that a page need not load the arrays
    catalog = models.ForeignKey(Snapshot, on_delete=models.RESTRICT, related_name="+")
    existing = models.ForeignKey(Snapshot, null=True, on_delete=models.RESTRICT, related_name="+")  # the live tree
    index = models.ForeignKey(Snapshot, on_delete=models.RESTRICT, related_name="+")  # of words
    sets = models.ForeignKey(Snapshot, on_delete=models.RESTRICT, related_name="+")  # the scored searches
    ledger = models.ForeignKey(Snapshot, on_delete=models.RESTRICT, related_name="+")  # all the searches
    estimate = models.ForeignKey(Snapshot, on_delete=models.RESTRICT, related_name="+")  # of the part-worths

    def __str__(self) -> str:
        return f"Data of {self.created:%Y-%m-%d}"
