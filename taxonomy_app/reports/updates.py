"""What newer data changed: in demand, in a tree's coverage and in its products."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Longs
from algorithms.demand.log import folded
from algorithms.texts import Texts
from algorithms.turnover import ProductChanges, Trends
from taxonomy_app.models import Dataset, Project, Revision, Taxonomy, Turnover, Upload
from taxonomy_app.reports.datasets import Recipe
from taxonomy_app.reports.outline import Place, place_of
from taxonomy_app.reports.problem import dataset_of
from taxonomy_app.reports.trees import state_of, tree_of
from taxonomy_app.reports.uncovered import cases, uncovered_rows

RENEWABLE = (Upload.Kind.CATALOG, Upload.Kind.QUERIES, Upload.Kind.RESULTS)
ONE_UPDATE = timedelta(days=30)  # a newer catalog and a newer log this close together belong to one update
REASONS = {
    "rule": "It meets the category’s rule",
    "searches": "It matches the searches covered here",
    "title": "Its title is closest to those here",
    "none": "Nothing similar was found",
}


class Trend(NamedTuple):
    text: str
    before: float  # share of all searches
    after: float

    @property
    def rates(self) -> tuple[float, float]:
        """Per 10,000 searches, since most shares are too small to read as percentages."""
        return 10_000 * self.before, 10_000 * self.after

    @property
    def growth(self) -> float:
        """In percent."""
        return 100 * (self.after / self.before - 1)


class Retired(NamedTuple):
    id: str
    title: str


@dataclass(frozen=True)
class Arrival:
    id: str
    title: str
    category: Place  # where it is now
    confidence: float
    reason: str
    to_review: bool


class Listing(NamedTuple):
    """A list that may be long, and how to describe one page of it."""

    items: Any
    present: Callable[[Any], list[Any]] = list


def earlier_datasets(project: Project) -> list[Dataset]:
    """The data as it stood before each update, newest first."""
    earlier: list[Dataset] = []
    renewed: set[str] = set()
    ended = None
    for newer, older in pairwise(project.datasets.order_by("-pk") if project.dataset else ()):
        before, after = Recipe.used_for(older).uploads, Recipe.used_for(newer).uploads
        if not (kinds := {kind for kind in RENEWABLE if before[kind] and before[kind] != after[kind]}):
            continue
        if ended and not kinds & renewed and ended - newer.created < ONE_UPDATE:
            earlier[-1], renewed = older, renewed | kinds
        else:
            earlier, renewed, ended = [*earlier, older], set(kinds), newer.created
    return earlier


def listings(project: Project, earlier: Dataset, taxonomy: Taxonomy | None) -> dict[str, Listing]:
    """Every list of changes since `earlier`. Without a tree, only those of demand."""
    lists = {}
    if taxonomy:
        lists["review"] = arrivals(taxonomy)
        lists["new"] = arrivals(taxonomy, earlier)
        lists["retired"] = retired(taxonomy, earlier)
        lists["uncovered"] = newly_uncovered(taxonomy, earlier)
    return lists | trends(project, earlier)


def revision_on(taxonomy: Taxonomy, dataset: Dataset) -> Revision | None:
    """The tree's last version from that data. None if it was built later."""
    return taxonomy.revisions.filter(dataset=dataset).defer("patch").order_by("number").last()


def trends(project: Project, earlier: Dataset) -> dict[str, Listing]:
    """The rising and the falling searches, by the change in their share."""
    both = Trends.between(earlier.sets.load(), dataset_of(project).sets.load())

    def present(rows: Longs) -> list[Trend]:
        return list(map(Trend, both.texts[rows], both.before[rows].tolist(), both.after[rows].tolist()))

    return {"rising": Listing(both.rising(), present), "falling": Listing(both.falling(), present)}


def newly_uncovered(taxonomy: Taxonomy, earlier: Dataset) -> Listing:
    head = taxonomy.latest
    searches = state_of(head).problem.sets
    return Listing(newly_uncovered_rows(head, earlier), lambda shown: cases(head, "search", searches.take(shown)))


def newly_uncovered_rows(head: Revision, earlier: Dataset) -> Longs:
    """The searches that are uncovered now, and that were covered then or have only since found products."""
    if (revision := revision_on(head.taxonomy, earlier)) is None:
        return np.zeros(0, np.int64)
    then, now = state_of(revision), state_of(head).problem.sets
    texts = then.problem.sets.texts
    covered, found = (set(map(folded, texts[flags])) for flags in (then.coverage.covered, then.coverage.set_sizes > 0))

    def is_news(row: int) -> bool:
        key = folded(now.texts[row])
        return key in covered or (now.products.sizes[row] > 0 and key not in found)

    return np.array([row for row in uncovered_rows(head, "search").tolist() if is_news(row)], np.int64)


def retired(taxonomy: Taxonomy, earlier: Dataset) -> Listing:
    """The ids of the products that have left the tree since, and not come back."""
    titles: dict[str, str] = {}
    for _, changes in _turnovers(taxonomy, earlier):
        absent = taxonomy.latest.dataset.catalog.load().positions(changes.retired_ids) < 0
        titles |= zip(changes.retired_ids[absent], changes.retired_titles[absent], strict=True)
    return Listing(list(titles), lambda shown: [Retired(product, titles[product]) for product in shown])


def arrivals(taxonomy: Taxonomy, since: Dataset | None = None) -> Listing:
    """The ids of the products new `since` a dataset or, with none, of those to review. The least certain come first."""
    if not (turnovers := list(_turnovers(taxonomy, since))):
        return Listing([])
    ids, titles, categories, confidence, reasons, doubtful = (
        np.concatenate([getattr(changes, column) for _, changes in turnovers])
        for column in ("ids", "titles", "categories", "confidence", "reasons", "doubtful")
    )
    tree, products = tree_of(taxonomy.latest), taxonomy.latest.dataset.catalog.load().positions(ids)
    homes = tree.homes.values[tree.homes.offsets[np.maximum(products, 0)]]
    reviewed = np.concatenate([Texts.of(one.reviewed).positions(changes.ids) >= 0 for one, changes in turnovers])
    waiting = doubtful & ~reviewed & (tree.labels.ids[homes] == categories)  # moving a product settles it
    rows = len(ids) - 1 - np.unique(products[::-1], return_index=True)[1]  # of one that came twice, the later
    rows = rows[(products[rows] >= 0) & (waiting[rows] | bool(since))]
    rows = rows[np.argsort(confidence[rows], kind="stable")]
    row_of = dict(zip(ids[rows], rows.tolist(), strict=True))

    def describe(row: int) -> Arrival:
        place, reason = place_of(tree, homes[row]), REASONS[reasons[row]]
        return Arrival(ids[row], titles[row], place, float(confidence[row]), reason, bool(waiting[row]))

    return Listing(list(row_of), lambda shown: [describe(row_of[product]) for product in shown])


def _turnovers(taxonomy: Taxonomy, earlier: Dataset | None) -> Iterator[tuple[Turnover, ProductChanges]]:
    turnovers = Turnover.objects.filter(revision__taxonomy=taxonomy, revision__dataset__gt=earlier.pk if earlier else 0)
    return ((one, one.products.load()) for one in turnovers.select_related("products").order_by("pk"))
