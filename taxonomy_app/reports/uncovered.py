"""What a tree does not cover, why not, and what could be done about it."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Ints, Longs
from algorithms.demand.candidates import PATH_SEPARATOR, VALUE_SEPARATOR
from algorithms.demand.coverage import measure
from algorithms.demand.explain import Reason, explain
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import SCALE, scaled_thresholds
from algorithms.editing.live import Live
from algorithms.editing.raising import room_for, winning_weight
from algorithms.remembered import remembered
from algorithms.rules import attribute_label
from taxonomy_app.models import Revision
from taxonomy_app.reports.outline import Place, having_words, place_of
from taxonomy_app.reports.sets import SourceName, asked_set, row_of, sets_of
from taxonomy_app.reports.steering import reweighted
from taxonomy_app.reports.trees import state_of


@dataclass(frozen=True)
class Case:
    """A search or a candidate, and how it fares."""

    text: str
    source: SourceName
    weight: float
    share: float | None  # of all demand; candidates have none
    products: int
    threshold: float
    closest: Place
    reason: Reason

    @property
    def parts(self) -> list[str]:
        """A candidate's name, after its attribute or the categories above it."""
        if self.source == "attribute":
            attribute, value = self.text.split(VALUE_SEPARATOR, 1)
            return [attribute_label(attribute), value]
        return self.text.split(PATH_SEPARATOR) if self.source == "existing" else [self.text]


@dataclass(frozen=True)
class Steps:
    """The ways forward other than covering it outright. Only a search changes demand covered."""

    coverage_if_lowered: float | None
    coverage_if_ignored: float | None
    raised_weight: float
    rerun: Place  # the smallest subtree in which a re-run can cover it


def uncovered_rows(revision: Revision, source: SourceName, words: str = "") -> Ints:
    """Rows of `sets_of`: searches heaviest first, and candidates largest first.

    Searches with no results come last, as no tree can help them.
    """
    state, sets = state_of(revision), sets_of(revision, source)
    known, key = _covered(state), (source, repr(revision.taxonomy.project.candidate_overrides.get(source)))
    if key not in known:
        known[key] = (state.coverage if source == "search" else measure(state.tree, sets, state.yardstick)).covered
    rows = np.flatnonzero(~known[key])
    return _in_order(sets, source, rows[having_words(sets.texts[rows], words)] if words.strip() else rows)


def next_after(revision: Revision, case: Case, words: str = "") -> str | None:
    """What follows it among the `uncovered_rows`, also once it has been covered."""
    sets = sets_of(revision, case.source)
    own = row_of(sets, case.text)
    rows = _in_order(sets, case.source, np.union1d(uncovered_rows(revision, case.source, words), [own]))
    return next(iter(sets.texts[rows[np.argmax(rows == own) + 1 :]]), None)


def _in_order(sets: Sets, source: SourceName, rows: Longs) -> Ints:
    stake = sets.weights if source == "search" else sets.products.sizes
    return rows[np.lexsort((-stake[rows], sets.products.sizes[rows] == 0))].astype(np.int32)


def cases(revision: Revision, source: SourceName, asked: Sets) -> list[Case]:
    if not len(asked):
        return []
    state = state_of(revision)
    tree, yardstick, total = state.tree, state.yardstick, state.coverage.weights.sum()
    bounds = state.problem.catalog.bounds(yardstick.max_branches)
    reasons = explain(tree, state.problem.sets, yardstick, state.coverage, asked, bounds)
    thresholds, sizes = scaled_thresholds(asked, yardstick) / SCALE, asked.products.sizes
    return [
        Case(
            text=asked.texts[row],
            source=source,
            weight=float(asked.weights[row]),
            share=float(asked.weights[row] / total) if source == "search" and sizes[row] and total else None,
            products=int(sizes[row]),
            threshold=float(thresholds[row]),
            closest=place_of(tree, tree.position(reason.category)),
            reason=reason,
        )
        for row, reason in enumerate(reasons)
    ]


def case_of(revision: Revision, text: str, source: SourceName) -> tuple[Case, Steps]:
    state, asked = state_of(revision), asked_set(revision, text, source)
    [case] = cases(revision, source, asked)
    lowered = ignored = None
    if case.share is not None and case.reason.kind != "covered":
        if case.reason.reachable_threshold:
            lowered = state.coverage.score + case.share * (case.reason.similarity if state.yardstick.graded else 1)
        ignored = state.coverage.score / (1 - case.share) if case.share < 1 else None
    room = place_of(state.tree, room_for(state, asked))
    return case, Steps(lowered, ignored, winning_weight(state, asked, reweighted(revision)), room)


@remembered
def _covered(state: Live) -> dict[tuple[SourceName, str], Flags]:
    """By source and overrides. Attribute values are slow to measure, as each product has many."""
    return {}
