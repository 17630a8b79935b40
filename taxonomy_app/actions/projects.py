"""Creating a project, and changing its name and yardstick."""

from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import transaction

from taxonomy_app.actions.locking import locked
from taxonomy_app.actions.names import checked_name
from taxonomy_app.actions.uploads import start_import_and_build, store_upload
from taxonomy_app.demo import DEMO_NAME, demo_files
from taxonomy_app.models import Job, Project, Role, Upload
from taxonomy_app.reports.problem import yardstick_of


@transaction.atomic
def create_project(owner: User, name: str, *, synthetic: bool = False) -> Project:
    project = Project.objects.create(name=checked_name(name), synthetic=synthetic)
    project.memberships.create(user=owner, role=Role.OWNER)
    return project


def load_demo(owner: User) -> Job:
    """A new project with the synthetic shop. The job imports its files, and hands over to a build."""
    files = demo_files()
    with transaction.atomic():
        project = create_project(owner, DEMO_NAME, synthetic=True)
        uploads = [
            store_upload(project, owner, Upload.Kind.CATALOG, ContentFile(files.catalog, "demo-catalog.csv")),
            store_upload(project, owner, Upload.Kind.QUERIES, ContentFile(files.searches, "demo-searches.csv")),
        ]
        return start_import_and_build(project, owner, "Load the demo shop", uploads)


def change_project(project: Project, name: str | None = None, yardstick: dict[str, Any] | None = None) -> None:
    """Rename a project, or change some fields of its yardstick. Every tree is then measured by the new one."""
    with locked(project):
        project.name = project.name if name is None else checked_name(name)
        project.yardstick = asdict(replace(yardstick_of(project), **(yardstick or {})))
        project.save(update_fields=["name", "yardstick"])
