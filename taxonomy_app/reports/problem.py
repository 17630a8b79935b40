"""What a project's trees are built from and measured against."""

import hashlib
import json
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Floats, Objects
from algorithms.attributes.importance import Importance
from algorithms.demand.log import folded
from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from algorithms.problem import Problem
from algorithms.settings import Yardstick
from taxonomy_app.caching import Cache
from taxonomy_app.models import Dataset, Project

# Its use adds to a catalog: an order of popularity, folded titles, candidates. Overrides copy the result sets.
_problems: Cache[Problem] = Cache(
    1500, lambda problem: 200 * len(problem.catalog) + problem.sets.products.values.nbytes
)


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
    dataset = dataset_of(project, dataset)
    return _problems.fetch(_inputs(project, dataset), lambda: _problem(project, dataset))


def problem_key(project: Project, dataset: Dataset | None = None) -> str:
    """Changes whenever `problem_of` or `yardstick_of` would, in whichever process the change was made.

    Rows store it, so it is made of nothing that an archive renames. A restored project thus has its original's keys.
    """
    inputs = [dataset_of(project, dataset).recipe, project.search_overrides, project.importance]
    return hashlib.sha256(repr((json.dumps(inputs, sort_keys=True), yardstick_of(project))).encode()).hexdigest()


def no_results(project: Project, dataset: Dataset | None = None) -> NoResults:
    sets = problem_of(project, dataset).sets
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


def _inputs(project: Project, dataset: Dataset | None) -> str:
    """Everything that a Problem depends on: the names of immutable files, and the user's choices."""
    dataset = dataset_of(project, dataset)
    files = [snapshot and snapshot.file.name for snapshot in (dataset.catalog, dataset.sets, dataset.existing)]
    return json.dumps([files, project.search_overrides, project.importance], sort_keys=True)


def _problem(project: Project, dataset: Dataset) -> Problem:
    catalog, sets = dataset.catalog.load(), dataset.sets.load()
    # Estimated before the overrides, so that reweighing one search does not move every tree's unimportance.
    importance = dataset.estimate.load().complete(Importance(**deepcopy(project.importance)))
    existing = dataset.existing.load() if dataset.existing else None
    return Problem(catalog, overridden(sets, project.search_overrides), existing, importance)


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
