"""Every search of a project, with what cleaning and the user made of it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Flags, Ints, Longs
from algorithms.demand.log import folded
from algorithms.demand.merging import near_duplicates
from algorithms.demand.preparation import Ledger, Step, find_products
from algorithms.remembered import remembered
from taxonomy_app.caching import Cache
from taxonomy_app.models import Project, Revision, Upload
from taxonomy_app.reports.datasets import Recipe, uploads_in_use
from taxonomy_app.reports.outline import having_words
from taxonomy_app.reports.problem import dataset_of, problem_key, problem_of, yardstick_of
from taxonomy_app.reports.trees import state_of

STATUSES = {
    "counted": "Counted",
    "no-results": "No results",
    "ignored": "Ignored",
    Step.STOP_LIST.value: "On the stop list",
    Step.OUTDATED.value: "Before the date window",
    Step.RARE.value: "Too rare",
    Step.NARROW.value: "Too few products",
    Step.SCATTERED.value: "Scattered",
}
FILTERS = STATUSES | {
    Step.IRRELEVANT.value: "Lost results to the cut-off",
    Step.MERGED.value: "Merged for building",
    "adjusted": "Adjusted by you",
}
_mergers: Cache[dict[str, str]] = Cache(50, lambda leaders: 200 * len(leaders))


@dataclass(frozen=True)
class Search:
    text: str
    status: str
    searched: float
    weight: float
    own_weight: bool
    threshold: float | None  # its own
    products: int
    uploaded_results: bool
    own_products: bool
    results_cut: int
    departments: int
    restored_from: list[str]
    merged_into: str | None

    @property
    def status_label(self) -> str:
        return STATUSES[self.status]

    @property
    def removed_by(self) -> str:
        return self.status if self.status in set(Step) else ""


class Effect(NamedTuple):
    """What one cleaning step did."""

    step: str
    label: str
    searches: int
    share: float  # of all the times that anything was searched
    restored: int


class Result(NamedTuple):
    id: str
    title: str
    added: bool  # by the user


class SearchTable:
    """A row is a position in the dataset's ledger."""

    def __init__(self, project: Project) -> None:
        self.project, self.dataset = project, dataset_of(project)
        self.ledger: Ledger = self.dataset.ledger.load()
        self.preparation, self.curation = Recipe.used_for(self.dataset).cleaning
        self.row_of = _rows_by_key(self.ledger)
        self.weights = self.ledger.weights.copy()
        self.status = np.where(self.ledger.sizes > 0, "counted", "no-results").astype(object)
        for key, override in project.search_overrides.items():
            if (row := self.row_of.get(key)) is not None:
                self.weights[row] = override.get("weight", self.weights[row])
                self.status[row] = "ignored" if override.get("ignored") else self.status[row]
        self.status = np.where(self.ledger.kept, self.status, self.ledger.removed_by)

    def find(self, status: str = "", words: str = "") -> Longs:
        """Heaviest first. A cleaning step lists the searches restored from it too, so that this can be undone."""
        rows = np.flatnonzero(self._having(status) | self._named(self.curation.restored.get(status, ())))
        if words.strip():
            rows = rows[having_words(self.ledger.texts[rows], words)]
        return rows[np.argsort(-self.weights[rows], kind="stable")]

    def searches(self, rows: Iterable[int]) -> list[Search]:
        return [self._search(row) for row in rows]

    def named(self, text: str) -> Search | None:
        row = self.row_of.get(folded(text))
        return None if row is None else self._search(row)

    def effect(self, step: Step) -> Effect:
        hit, counts = self._having(step), self.ledger.counts
        restored = int(self._named(self.curation.restored.get(step, ())).sum())
        return Effect(
            step.value, FILTERS[step], int(hit.sum()), float(counts[hit].sum() / (counts.sum() or 1)), restored
        )

    def products(self, text: str) -> Ints:
        """What any text matches, whether or not shoppers searched for it. The most popular come first."""
        key, ledger, catalog = folded(text), self.ledger, self.dataset.catalog.load()
        row = self.row_of.get(key)
        if row is not None and ledger.kept[row]:
            products = self.dataset.sets.load().products[int(ledger.kept[:row].sum())]
        else:
            upload = uploads_in_use(self.project).filter(kind=Upload.Kind.RESULTS).first()
            results = upload.load() if upload and row is not None and ledger.uploaded[row] else None
            index = self.dataset.index.load()
            products = find_products([key], catalog, results, None, self.preparation, self.curation, index).products[0]
        return products[np.argsort(-catalog.popularity[products], kind="stable")]

    def products_to_add(self, words: str, present: Ints) -> Ints:
        """The product with this id, or else those with these words, unless they are `present` already."""
        if not words:
            return present[:0]
        products = self.dataset.index.load().match([words])[0]
        if " " not in words and (named := self.dataset.catalog.load().positions([words]))[0] >= 0:
            products = named
        return products[~np.isin(products, present)]

    def matches(self, text: str, products: Iterable[int]) -> list[Result]:
        catalog, added = self.dataset.catalog.load(), set(self.curation.added.get(folded(text), ()))
        return [Result(catalog.ids[n], catalog.titles[n], catalog.ids[n] in added) for n in products]

    def taken_out(self, text: str) -> list[Result]:
        """The products that the user removed from a search."""
        if not (ids := self.curation.removed.get(folded(text))):
            return []
        products = self.dataset.catalog.load().positions(ids)
        return self.matches(text, products[products >= 0])

    def _having(self, status: str) -> Flags:
        match status:
            case "":
                return np.ones(len(self.status), bool)
            case Step.IRRELEVANT:
                return self.ledger.cut > 0
            case Step.MERGED:
                return self._named(self._leaders)
            case "adjusted":
                return self._named([*self.project.search_overrides, *self.curation.added, *self.curation.removed])
        return self.status == str(status)

    def _named(self, keys: Iterable[str]) -> Flags:
        named = np.zeros(len(self.status), bool)
        named[[self.row_of[key] for key in keys if key in self.row_of]] = True
        return named

    @cached_property
    def _leaders(self) -> dict[str, str]:
        spared = frozenset(self.curation.restored.get(Step.MERGED, ()))
        if not self.preparation.merge_similar:
            return {}
        key = self.project.dataset_id, problem_key(self.project), spared
        return _mergers.fetch(key, lambda: _merged(self.project, spared))

    @cached_property
    def _restored(self) -> dict[str, set[str]]:
        return {step: set(keys) for step, keys in self.curation.restored.items()}

    def _search(self, row: int) -> Search:
        ledger, key = self.ledger, folded(self.ledger.texts[row])
        override = self.project.search_overrides.get(key, {})
        return Search(
            text=ledger.texts[row],
            status=self.status[row],
            searched=float(ledger.counts[row]),
            weight=float(self.weights[row]),
            own_weight="weight" in override,
            threshold=override.get("threshold"),
            products=int(ledger.sizes[row]),
            uploaded_results=bool(ledger.uploaded[row]),
            own_products=key in self.curation.added or key in self.curation.removed,
            results_cut=int(ledger.cut[row]),
            departments=int(ledger.spread[row]),
            restored_from=[step for step, keys in self._restored.items() if key in keys],
            merged_into=self._leaders.get(key),
        )


def found_by(revision: Revision, text: str) -> Ints:
    """The results of one of the revision's searches or, for any other words, what they match in its catalog."""
    sets, dataset = state_of(revision).problem.sets, revision.dataset
    if len(rows := np.flatnonzero(sets.texts == text)):
        return sets.products[rows[0]]
    _, curation = Recipe.used_for(dataset).cleaning
    return dataset.index.load().match([folded(text)], curation.synonyms)[0]


@remembered
def _rows_by_key(ledger: Ledger) -> dict[str, int]:
    return dict(zip(map(folded, ledger.texts), count()))


def _merged(project: Project, spared: frozenset[str]) -> dict[str, str]:
    """Per folded search that a build merges away, the one that stands for it."""
    sets = problem_of(project).sets
    leaders = near_duplicates(sets, yardstick_of(project), spared).tolist()
    return {folded(sets.texts[row]): sets.texts[leader] for row, leader in enumerate(leaders) if leader != row}
