"""Deleting a project, and the files that nothing refers to."""

import logging
from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from taxonomy_app.actions.locking import locked
from taxonomy_app.models import Project
from taxonomy_app.models.contents import stored_names
from taxonomy_app.storage import PROJECTS

logger = logging.getLogger(__name__)
GRACE = timedelta(days=1)  # a file is written before its row, by work that may still be running


@transaction.atomic
def delete_project(project: Project) -> None:
    project_id = project.pk
    project.jobs.all().delete()  # first, in the order of the locks
    with locked(project):
        list(project.trees.select_for_update())  # or an edit could add a row that the deletion misses
        Project.objects.select_for_update().get(pk=project_id)  # unlike `locked`, it holds off new jobs and uploads
        names = stored_names(project_id)
        project.delete()
    logger.info("Project %d deleted", project_id)

    def free_storage() -> None:
        for name in names:
            default_storage.delete(name)
        if _storage_is_ours():
            _sweep(project_id, timedelta())

    transaction.on_commit(free_storage, robust=True)


def sweep_storage() -> None:
    """Delete what cancelled, failed and killed work left behind."""
    if _storage_is_ours():
        for folder in filter(str.isdecimal, _listing(PROJECTS)[0]):
            _sweep(int(folder), GRACE)


def _sweep(project_id: int, grace: timedelta) -> None:
    folder, cutoff = f"{PROJECTS}/{project_id}", timezone.now() - grace
    for name in {f"{folder}/{file}" for file in _listing(folder)[1]} - stored_names(project_id):
        if default_storage.get_modified_time(name) <= cutoff:
            default_storage.delete(name)
            logger.info("Deleted %s, to which nothing refers", name)


def _storage_is_ours() -> bool:
    """Each database leaves its mark. With two, a file unknown to this one may be the other's only copy."""
    mark = MigrationRecorder.Migration.objects.earliest("pk").applied.strftime("%Y%m%d-%H%M%S-%f")
    if not default_storage.exists(f"databases/{mark}"):
        default_storage.save(f"databases/{mark}", ContentFile(b""))
    if all(other.startswith(mark) for other in _listing("databases")[1]):
        return True
    logger.warning("Unused files are kept, because databases/ in the storage shows that another database uses it")
    return False


def _listing(folder: str) -> tuple[list[str], list[str]]:
    try:
        return default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []
