"""What a dataset is made from, and whether the project's is up to date."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from algorithms.demand.preparation import Curation, Preparation
from taxonomy_app.models import Dataset, Project, Taxonomy, Upload

Kind = Upload.Kind


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a dataset's content. Equal recipes give equal datasets."""

    uploads: dict[str, list[str]]  # kind -> the keys of its uploads
    set_aside: list[str]
    preparation: dict[str, Any]
    curation: dict[str, Any]

    @classmethod
    def of(cls, project: Project, uploads: Iterable[Upload]) -> Recipe:
        keys = sorted((upload.kind, str(upload.key)) for upload in uploads)
        by_kind = {wanted: [key for kind, key in keys if kind == wanted] for wanted in Kind.values}
        return cls(by_kind, project.set_aside, project.preparation, project.curation)

    @classmethod
    def used_for(cls, dataset: Dataset) -> Recipe:
        return cls(**dataset.recipe)

    @property
    def cleaning(self) -> tuple[Preparation, Curation]:
        return Preparation.pick(self.preparation), Curation(**self.curation)

    @property
    def for_products(self) -> list[Any]:
        """The part that decides the catalog and the live tree."""
        return [self.set_aside, *(self.uploads[kind] for kind in (Kind.CATALOG, Kind.TREE, Kind.POPULARITY))]

    @property
    def for_index(self) -> list[Any]:
        settings, _ = self.cleaning
        return [*self.for_products, settings.language, settings.titles_only]


def uploads_in_use(project: Project) -> QuerySet[Upload]:
    return project.uploads.filter(state=Upload.State.IN_USE).select_related("content").order_by("pk")


def up_to_date(project: Project) -> bool:
    """Whether the project's dataset reflects all its uploads and cleaning choices."""
    recipe = Recipe.of(project, uploads_in_use(project))
    return recipe == Recipe.used_for(project.dataset) if project.dataset else not recipe.uploads[Kind.CATALOG]


def lagging_trees(project: Project) -> QuerySet[Taxonomy]:
    """The trees whose latest version was made from other data than the project's."""
    return project.trees.exclude(head__dataset=project.dataset) if project.dataset else project.trees.none()


def caught_up(project: Project) -> bool:
    """Whether the dataset and every tree are up to date, so that a refresh would do nothing."""
    return up_to_date(project) and not lagging_trees(project).exists()
