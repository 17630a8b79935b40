"""The sets that a tree is asked to cover: the searches, the live tree's categories, and attribute values."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from algorithms.demand.candidates import attribute_candidates, existing_candidates
from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from algorithms.problem import Problem
from algorithms.remembered import remembered
from taxonomy_app.models import Project, Revision
from taxonomy_app.reports.trees import state_of

SourceName = Literal["search", "existing", "attribute"]


def sets_of(revision: Revision, source: SourceName) -> Sets:
    """The searches, or the candidates of one source, with the thresholds set for them and without the ignored."""
    problem = state_of(revision).problem
    if source == "search":
        return problem.sets
    sets = _existing(problem) if source == "existing" else _attribute_values(problem)
    overrides = revision.taxonomy.project.candidate_overrides.get(source)
    if not overrides:
        return sets
    chosen = [overrides.get(text, {}) for text in sets.texts]
    sets = replace(sets, thresholds=np.array([override.get("threshold") for override in chosen], float))
    return sets.take(np.flatnonzero([not override.get("ignored") for override in chosen]))


def let_off(project: Project, source: SourceName) -> dict[str, dict[str, Any]]:
    """The overrides of those that are ignored or have their own threshold. Searches go by their folded text."""
    overrides = project.search_overrides if source == "search" else project.candidate_overrides.get(source, {})
    return {text: chosen for text, chosen in overrides.items() if chosen.get("ignored") or chosen.get("threshold")}


def row_of(sets: Sets, text: str) -> int:
    rows = np.flatnonzero(sets.texts == text)
    if not len(rows):
        raise Refused(f"“{text}” is not among the searches and candidates that count for this tree.")
    return int(rows[0])


def asked_set(revision: Revision, text: str, source: SourceName = "search") -> Sets:
    sets = sets_of(revision, source)
    return sets.take(np.array([row_of(sets, text)]))


@remembered
def _existing(problem: Problem) -> Sets:
    return Sets.none() if problem.existing is None else existing_candidates(problem.existing)


@remembered
def _attribute_values(problem: Problem) -> Sets:
    return attribute_candidates(problem.catalog, problem.importance)
