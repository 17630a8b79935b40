"""Where uploads and arrays are kept."""

import os
from pathlib import Path
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import FileSystemStorage

PROJECTS = "projects"


def new_name(project_id: int) -> str:
    """Never reused, so that whatever is cached under it cannot go stale."""
    return f"{PROJECTS}/{project_id}/{uuid4().hex}"


class DurableStorage(FileSystemStorage):
    """A file is whole and on the disk before a row can refer to it, or it is gone."""

    def _save(self, name: str, content: File) -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            path = Path(self.path(name))
            _flush(path, os.O_RDWR)
            if os.name == "posix":
                _flush(path.parent, os.O_RDONLY)
        except Exception:
            self.delete(name)
            raise
        return name


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
