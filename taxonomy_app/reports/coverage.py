"""The coverage report: how each search, or each candidate of one source, fares in a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Ints, Longs
from algorithms.demand.coverage import measure
from taxonomy_app.files.paths import category_paths
from taxonomy_app.models import Revision
from taxonomy_app.reports.category import ByPopularity
from taxonomy_app.reports.outline import Place, having_words, place_of
from taxonomy_app.reports.problem import no_results, results_source
from taxonomy_app.reports.sets import SourceName, row_of, sets_of
from taxonomy_app.reports.trees import state_of
from taxonomy_app.reports.uncovered import cases

SOURCES = {"search": "Searches", "existing": "Live tree’s categories", "attribute": "Attribute values"}
STATUSES = {"all": "All", "covered": "Covered", "uncovered": "Uncovered"}
FIGURES = ("weight", "products", "similarity", "precision", "recall", "missing", "extra")
SORTS = [sign + column for column in ("text", "category", *FIGURES) for sign in ("", "-")]  # "-" is descending
DEFAULT_SORT = "-weight"
SIDES = {"missing": "Missing", "extra": "Extra"}


@dataclass(frozen=True)
class Line:
    text: str
    covered: bool
    category: Place | None  # the most similar one; none for a search with no results
    reason: str | None  # why it is not covered
    weight: float
    products: int
    similarity: float
    precision: float
    recall: float
    missing: int  # of its products, those that the category lacks
    extra: int  # the category's other products


class Totals(NamedTuple):
    score: float
    covered: int
    scored: int  # those that have products
    no_results: int
    no_results_share: float
    results_source: str


class CoverageReport:
    def __init__(self, revision: Revision, source: SourceName = "search") -> None:
        self.revision, self.source = revision, source
        self.state, self.sets = state_of(revision), sets_of(revision, source)
        self.tree = self.state.tree
        self.coverage = (
            self.state.coverage if source == "search" else measure(self.tree, self.sets, self.state.yardstick)
        )

    @cached_property
    def summary(self) -> Totals:
        project, dataset, coverage = self.revision.taxonomy.project, self.revision.dataset, self.coverage
        empty = no_results(project, dataset)
        counts = int(coverage.covered.sum()), int(np.count_nonzero(coverage.set_sizes))
        return Totals(coverage.score, *counts, empty.count, empty.share, results_source(project, dataset))

    @cached_property
    def figures(self) -> dict[str, NDArray[Any]]:
        coverage = self.coverage
        sizes, shared = coverage.set_sizes, coverage.shared
        extra = (coverage.category_sizes - shared) * (sizes > 0)
        columns = (
            self.sets.weights,
            sizes,
            coverage.similarity,
            coverage.precision,
            coverage.recall,
            sizes - shared,
            extra,
        )
        return dict(zip(FIGURES, columns, strict=True))

    def rows(self, status: str = "all", words: str = "", sort: str = DEFAULT_SORT) -> Longs:
        """Those that pass the filters, in order, the empty last. Among equals: the heaviest, and then the largest."""
        rows = np.flatnonzero((self.coverage.covered == (status == "covered")) | (status == "all"))
        if words.strip():
            rows = rows[having_words(self.sets.texts[rows], words)]
        column = sort.removeprefix("-")
        if column in FIGURES:
            keys = self.figures[column][rows]
        else:
            texts = self.sets.texts if column == "text" else self.tree.labels.names[self.coverage.category]
            keys = np.unique(np.array([text.casefold() for text in texts[rows]], object), return_inverse=True)[1]
        keys = keys if sort == column else -keys
        sizes = self.coverage.set_sizes[rows]
        return rows[np.lexsort((-sizes, -self.sets.weights[rows], keys, sizes == 0))]

    def lines(self, rows: Longs) -> list[Line]:
        """For a page of rows: reasons are too slow to work out for all."""
        coverage = self.coverage
        uncovered = rows[~coverage.covered[rows]]
        explained = cases(self.revision, self.source, self.sets.take(uncovered))
        reasons = {row: case.reason.text for row, case in zip(uncovered.tolist(), explained, strict=True)}
        return [
            Line(
                text=self.sets.texts[row],
                covered=bool(coverage.covered[row]),
                category=place_of(self.tree, int(coverage.category[row])) if coverage.set_sizes[row] else None,
                reason=reasons.get(row),
                **{name: column[row].item() for name, column in self.figures.items()},
            )
            for row in rows.tolist()
        ]

    def table(self, rows: Longs) -> tuple[list[str], Iterator[Any]]:
        """The header and rows of a download."""
        coverage, names = self.coverage, self.tree.labels.names
        paths = np.array([" > ".join(path) or names[0] for path in category_paths(self.tree)], object)
        found = coverage.set_sizes > 0
        columns = {
            "search" if self.source == "search" else "candidate": self.sets.texts,
            "status": np.select([coverage.covered, found], ["covered", "uncovered"], "no results"),
            "best category": np.where(found, paths[coverage.category], ""),
            **{name: column.round(6) for name, column in self.figures.items()},
        }
        return list(columns), zip(*(column[rows].tolist() for column in columns.values()), strict=True)

    def differences(self, text: str) -> dict[str, ByPopularity]:
        """By side: the products that a set's most similar category lacks, and those that it has besides."""
        row = row_of(self.sets, text)
        found = self.sets.products[row]
        held = self.tree.products(int(self.coverage.category[row])) if len(found) else found

        def only_in(one: Ints, other: Ints) -> ByPopularity:
            return ByPopularity(one[~np.isin(one, other)], self.state.problem.catalog.popularity)

        return {"missing": only_in(found, held), "extra": only_in(held, found)}

    def difference_table(self, text: str) -> tuple[list[str], Iterator[Any]]:
        catalog, sides = self.state.problem.catalog, self.differences(text).items()
        rows = ((side, catalog.ids[n], catalog.titles[n]) for side, products in sides for n in products[:].tolist())
        return ["difference", "id", "title"], rows
