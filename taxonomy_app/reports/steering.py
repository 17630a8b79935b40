"""The weights and thresholds that a tree's categories remember, and the searches as a re-run then sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from algorithms.arrays import Longs
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets, Source
from algorithms.tree import ROOT
from taxonomy_app.models import Revision
from taxonomy_app.reports.category import shared_with
from taxonomy_app.reports.outline import having_words
from taxonomy_app.reports.sets import SourceName, asked_set, row_of, sets_of
from taxonomy_app.reports.trees import state_of


@dataclass(frozen=True)
class Adjustment:
    """A change, for re-runs only, to one `search` or else to all those `containing` some words."""

    search: str | None = None
    source: SourceName = "search"
    containing: str = ""
    weight: float | None = None
    factor: float | None = None  # multiplies the weight
    threshold: float | None = None

    def row_in(self, sets: Sets) -> int:
        """Of its one search. A category of the live tree may have the same text."""
        return int(np.argmax((sets.texts == self.search) & (sets.sources == Source[self.source.upper()])))


class Memory(NamedTuple):
    node: int  # a change to many searches reaches those that lie mostly in this category
    adjustments: Sequence[Adjustment]


def still_counted(revision: Revision, stored: Sequence[dict[str, Any]]) -> list[Adjustment]:
    """Without those for a search that has gone, or is ignored."""
    adjustments = [Adjustment(**fields) for fields in stored]
    return [one for one in adjustments if one.search is None or one.search in sets_of(revision, one.source).texts]


def inherited(revision: Revision, node: int) -> list[Memory]:
    """What the categories above and beneath remember: their last runs from the top down, then the raised weights.

    The node's own last run is left out.
    """
    tree = state_of(revision).tree
    holders = np.sort(tree.positions(list(map(int, revision.taxonomy.runs)))).tolist()
    related = [other for other in holders if node <= other < tree.end[node] or 0 <= other <= node < tree.end[other]]
    memories = [Memory(other, _stored(revision, other, "searches")) for other in related if other != node]
    # A weight that "Cover this" raised lapses with the cover, such as when that is undone.
    memories += [
        Memory(other, [one for one in _stored(revision, other, "raised") if _is_covered(revision, one)])
        for other in related
    ]
    return [memory for memory in memories if memory.adjustments]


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
                rows = np.array([one.row_in(sets)])
            if one.weight is not None:
                weights[rows] = own[rows] = one.weight
            if one.factor is not None:
                weights[rows] = own[rows] = own[rows] * one.factor
            if one.threshold is not None:
                thresholds[rows] = one.threshold
    return replace(sets, weights=weights, thresholds=thresholds)


def reweighted(revision: Revision) -> Sets | None:
    """With every weight that the tree remembers, and the project's thresholds. None if it remembers nothing."""
    own = Memory(ROOT, _stored(revision, ROOT, "searches"))
    memories = [
        Memory(node, [replace(one, threshold=None) for one in adjustments])
        for node, adjustments in (own, *inherited(revision, ROOT))
        if adjustments
    ]
    return steered(revision, memories) if memories else None


def mostly_inside(revision: Revision, node: int) -> Longs:
    state = state_of(revision)
    return np.flatnonzero(2 * shared_with(state, node) > state.problem.sets.products.sizes)


def _stored(revision: Revision, node: int, entry: Literal["searches", "raised"]) -> list[Adjustment]:
    run = revision.taxonomy.runs.get(str(state_of(revision).tree.labels.ids[node]), {})
    return still_counted(revision, run.get(entry, ()))


def _is_covered(revision: Revision, named: Adjustment) -> bool:
    state = state_of(revision)
    if named.source == "search":
        return bool(state.coverage.covered[row_of(state.problem.sets, str(named.search))])
    return bool(measure(state.tree, asked_set(revision, str(named.search), named.source), state.yardstick).covered[0])
