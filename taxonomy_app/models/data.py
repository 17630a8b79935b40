from __future__ import annotations

from functools import lru_cache
from tempfile import TemporaryFile
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models

from taxonomy_app.files.arrays import read_arrays, write_arrays
from taxonomy_app.models.projects import Project


def stored_name(row: Upload | Snapshot, filename: str) -> str:
    """Never reused, so that whatever is cached under it cannot go stale."""
    return f"projects/{row.project_id}/{uuid4().hex}"


class Upload(models.Model):
    """A file as the user gave it."""

    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=stored_name)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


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
        return _load(self.file.name)


@lru_cache(maxsize=16)
def _load(name: str) -> Any:
    with default_storage.open(name) as file:
        return read_arrays(file)


class Dataset(models.Model):
    """A project's data at one moment. It never changes: an upload makes the next one, and revisions pin theirs."""

    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="datasets")
    created = models.DateTimeField(auto_now_add=True)
    catalog = models.ForeignKey(Snapshot, on_delete=models.RESTRICT, related_name="+")
    sets = models.ForeignKey(Snapshot, null=True, on_delete=models.RESTRICT, related_name="+")  # the scored searches
    existing = models.ForeignKey(Snapshot, null=True, on_delete=models.RESTRICT, related_name="+")  # the live tree

    def __str__(self) -> str:
        return f"Data of {self.created:%Y-%m-%d}"
