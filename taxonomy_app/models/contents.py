"""What a project consists of. It is read off the models, so that a new one is archived and deleted with the rest."""

from collections.abc import Iterator
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.db.models import FileField, ForeignKey, Model, QuerySet

from taxonomy_app.models.jobs import Job
from taxonomy_app.models.projects import Membership, Project

LOCAL = (Job, Membership)  # these mean nothing on another install


def foreign_keys(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if isinstance(field, ForeignKey)]


def file_fields(model: type[Model]) -> list[str]:
    return [field.name for field in model._meta.concrete_fields if isinstance(field, FileField)]


@cache
def content_models() -> dict[type[Model], str]:
    """Each model that must have a project, with the lookup of that project's id, after the models that it needs."""
    needs = {
        model: {key.related_model: key.name for key in foreign_keys(model) if not key.null}
        for model in Project._meta.app_config.get_models()
        if model not in LOCAL
    }
    lookups: dict[type[Model], str] = {Project: "pk"}
    for model in TopologicalSorter(needs).static_order():
        for parent, name in needs.get(model, {}).items():
            if parent in lookups:
                lookups.setdefault(model, f"{name}__{lookups[parent]}")
    return lookups


def contents(project_id: int) -> Iterator[QuerySet]:
    for model, lookup in content_models().items():
        yield model._default_manager.filter(**{lookup: project_id}).order_by("pk")


def stored_names(project_id: int) -> set[str]:
    """The files that a project's rows refer to."""
    return {
        name
        for rows in contents(project_id)
        for field in file_fields(rows.model)
        for name in rows.values_list(field, flat=True)
        if name
    }
