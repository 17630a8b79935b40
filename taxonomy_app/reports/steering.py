"""The weights and thresholds that a tree's categories remember, and the searches as a re-run then sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Longs
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.tree import ROOT
from taxonomy_app.models import Revision
from taxonomy_app.reports.category import shared_with
from taxonomy_app.reports.outline import having_words
from taxonomy_app.reports.trees import state_of
from taxonomy_app.reports.uncovered import SourceName, asked_set, row_of, sets_of


@dataclass(frozen=True)
class Adjustment:
    """A change, for re-runs only, to one `search` or else to all those `containing` some words."""

    search: str | None = None
    source: SourceName = "search"
    containing: str = ""
    weight: float | None = None
    factor: float | None = None  # multiplies the weight
    threshold: float | None = None


class Memory(NamedTuple):
    node: int  # a change to many searches reaches those that lie mostly in this category
    adjustments: Sequence[Adjustment]


def still_counted(revision: Revision, stored: Sequence[dict[str, Any]]) -> list[Adjustment]:
    """Without those for a search that has gone, or is ignored."""
    adjustments = [Adjustment(**fields) for fields in stored]
    return [one for one in adjustments if one.search is None or one.search in sets_of(revision, one.source).texts]


def inherited(revision: Revision, node: int) -> list[Memory]:
    """What the categories above and beneath remember, from the top down. The node's own last run is left out."""
    return [memory for memory in _memories(revision, node) if memory.adjustments]


def steered(revision: Revision, memories: Sequence[Memory]) -> Sets:
    """The searches, followed by the candidates that are named. Where two memories meet, the later one wins."""
    searches = state_of(revision).problem.sets
    named = dict.fromkeys((one.search, one.source) for _, adjustments in memories for one in adjustments)
    candidates = [asked_set(revision, text, source) for text, source in named if text and source != "search"]
    sets = searches + sum(candidates, Sets.none()) if candidates else searches
    weights, thresholds = sets.weights.copy(), sets.thresholds.copy()
    for node, adjustments in memories:
        own = sets.weights.copy()
        for one in adjustments:
            if one.search is None:
                rows = np.intersect1d(having_words(sets.texts, one.containing), mostly_inside(revision, node))
            else:
                rows = np.flatnonzero(sets.texts == one.search)
            if one.weight is not None:
                weights[rows] = own[rows] = one.weight
            if one.factor is not None:
                weights[rows] = own[rows] = own[rows] * one.factor
            if one.threshold is not None:
                thresholds[rows] = one.threshold
    return replace(sets, weights=weights, thresholds=thresholds)


def reweighted(revision: Revision) -> Sets | None:
    """With every weight that the tree remembers, and the project's thresholds. None if it remembers nothing."""
    own = Memory(ROOT, still_counted(revision, _run_of(revision, ROOT).get("searches", ())))
    memories = [
        Memory(node, [replace(one, threshold=None) for one in adjustments])
        for node, adjustments in (own, *inherited(revision, ROOT))
        if adjustments
    ]
    return steered(revision, memories) if memories else None


def mostly_inside(revision: Revision, node: int) -> Longs:
    state = state_of(revision)
    return np.flatnonzero(2 * shared_with(state, node) > state.problem.sets.products.sizes)


def _run_of(revision: Revision, node: int) -> dict[str, Any]:
    return revision.taxonomy.runs.get(str(state_of(revision).tree.labels.ids[node]), {})


def _is_covered(revision: Revision, named: Adjustment) -> bool:
    state = state_of(revision)
    if named.source == "search":
        return bool(state.coverage.covered[row_of(state.problem.sets, str(named.search))])
    return bool(measure(state.tree, asked_set(revision, str(named.search), named.source), state.yardstick).covered[0])


def _memories(revision: Revision, node: int) -> Iterator[Memory]:
    tree = state_of(revision).tree
    for other in np.sort(tree.positions(list(map(int, revision.taxonomy.runs)))).tolist():
        if other >= 0 and (node <= other < tree.end[node] or other <= node < tree.end[other]):
            run = _run_of(revision, other)
            # A weight that "Cover this" raised lapses with the cover, such as when that is undone.
            raised = [one for one in still_counted(revision, run.get("raised", ())) if _is_covered(revision, one)]
            yield Memory(other, raised + still_counted(revision, run.get("searches", ()) if other != node else ()))
