"""Creating a project, changing its name and yardstick, and keeping its list of trees tidy."""

from dataclasses import asdict, replace
from itertools import chain
from typing import Any

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import transaction

from algorithms.errors import Refused
from taxonomy_app.actions.datasets import locked
from taxonomy_app.actions.uploads import start_import_and_build, store_upload
from taxonomy_app.demo import DEMO_NAME, demo_files
from taxonomy_app.models import Job, Project, Role, Snapshot, Taxonomy, Upload
from taxonomy_app.reports.problem import yardstick_of

LONGEST_NAME = 200


@transaction.atomic
def create_project(owner: User, name: str, *, synthetic: bool = False) -> Project:
    project = Project.objects.create(name=_checked(name), synthetic=synthetic)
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
        project.name = project.name if name is None else _checked(name)
        project.yardstick = asdict(replace(yardstick_of(project), **(yardstick or {})))
        project.save(update_fields=["name", "yardstick"])


def rename_tree(taxonomy: Taxonomy, name: str) -> None:
    taxonomy.name = _checked(name)
    taxonomy.save(update_fields=["name"])


def delete_tree(taxonomy: Taxonomy, role: Role) -> None:
    """Delete a tree with its whole history."""
    if taxonomy.live:
        raise Refused("The live tree mirrors your uploads. Remove or replace its file instead.")
    if role < Role.OWNER and taxonomy.revisions.filter(approved_at__isnull=False).exists():
        raise Refused("This tree has an approved version, so only an owner can delete it.")
    with locked(taxonomy.project):
        stored = [*taxonomy.revisions.values_list("snapshot", "turnover__products")]
        taxonomy.delete()
        Snapshot.objects.filter(pk__in=set(chain.from_iterable(stored)) - {None}).delete()


def _checked(name: str) -> str:
    if 0 < len(name := name.strip()) <= LONGEST_NAME and "\0" not in name:
        return name
    raise Refused(f"A name needs between 1 and {LONGEST_NAME} characters.")
