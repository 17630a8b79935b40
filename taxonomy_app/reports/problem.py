"""What a project's trees are built from and measured against."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Floats, Objects
from algorithms.attributes.estimate import effective_importance
from algorithms.attributes.importance import Importance
from algorithms.demand.log import folded
from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from algorithms.problem import Problem
from algorithms.settings import Yardstick
from taxonomy_app.models import Dataset, Project
from taxonomy_app.models.data import load_stored


class _Inputs(NamedTuple):
    """Everything that a Problem depends on: names of immutable files, and the user's choices as JSON."""

    catalog: str
    sets: str
    existing: str | None
    overrides: str
    importance: str


class Unmet(NamedTuple):
    text: str
    weight: float
    share: float


@dataclass(frozen=True, eq=False)
class NoResults:
    """The kept searches that match no product, heaviest first."""

    texts: Objects
    weights: Floats
    total: float  # the weight of all kept searches

    @property
    def count(self) -> int:
        return len(self.texts)

    @property
    def share(self) -> float:
        return float(self.weights.sum() / self.total)

    def rows(self) -> list[Unmet]:
        return list(map(Unmet, self.texts, self.weights.tolist(), (self.weights / self.total).tolist()))


def dataset_of(project: Project, dataset: Dataset | None = None) -> Dataset:
    if dataset := dataset or project.dataset:
        return dataset
    raise Refused("Upload a catalog first.")


def yardstick_of(project: Project) -> Yardstick:
    return Yardstick.pick(project.yardstick)


def problem_of(project: Project, dataset: Dataset | None = None) -> Problem:
    """With the overrides applied and ignored searches left out. The same object comes back until an input changes."""
    return _problem(_inputs(project, dataset))


def problem_key(project: Project, dataset: Dataset | None = None) -> str:
    """Changes whenever `problem_of` or `yardstick_of` would, in whichever process the change was made."""
    return hashlib.sha256(repr((_inputs(project, dataset), yardstick_of(project))).encode()).hexdigest()


def no_results(project: Project, dataset: Dataset | None = None) -> NoResults:
    inputs = _inputs(project, dataset)
    sets = _sets(inputs.sets, inputs.overrides)
    empty = np.flatnonzero(sets.products.sizes == 0)
    empty = empty[np.argsort(-sets.weights[empty], kind="stable")]
    return NoResults(sets.texts[empty], sets.weights[empty], float(sets.weights.sum() or 1))


def results_source(project: Project, dataset: Dataset | None = None) -> str:
    """What the scores rest on, as a phrase."""
    facts = dataset_of(project, dataset).facts
    if not (uploaded := facts["with_uploaded_results"]):
        return "the built-in matcher"
    if matched := facts["searches"] - uploaded:
        return f"your uploaded results for {uploaded:,} of the searches, and the built-in matcher for {matched:,}"
    return "your uploaded results"


def _inputs(project: Project, dataset: Dataset | None) -> _Inputs:
    dataset = dataset_of(project, dataset)
    return _Inputs(
        dataset.catalog.file.name,
        dataset.sets.file.name,
        dataset.existing.file.name if dataset.existing else None,
        json.dumps(project.search_overrides, sort_keys=True),
        json.dumps(project.importance, sort_keys=True),
    )


@lru_cache(maxsize=8)
def _problem(inputs: _Inputs) -> Problem:
    catalog = load_stored(inputs.catalog)
    # Estimated before the overrides, so that reweighing one search does not move every tree's unimportance.
    importance = effective_importance(Importance(**json.loads(inputs.importance)), catalog, _sets(inputs.sets, "{}"))
    existing = load_stored(inputs.existing) if inputs.existing else None
    return Problem(catalog, _sets(inputs.sets, inputs.overrides), existing, importance)


@lru_cache(maxsize=8)
def _sets(name: str, overrides: str) -> Sets:
    return overridden(load_stored(name), json.loads(overrides))


def overridden(sets: Sets, overrides: dict[str, dict[str, Any]]) -> Sets:
    """With the weights and thresholds given per folded search, and without the ignored ones."""
    if not overrides:
        return sets
    weights, thresholds, ignored = sets.weights.copy(), sets.thresholds.copy(), np.zeros(len(sets), bool)
    for row, text in enumerate(sets.texts):
        if override := overrides.get(folded(text)):
            weights[row] = override.get("weight", weights[row])
            thresholds[row] = override.get("threshold", thresholds[row])
            ignored[row] = override.get("ignored", False)
    sets = replace(sets, weights=weights, thresholds=thresholds)
    return sets.take(np.flatnonzero(~ignored)) if ignored.any() else sets
