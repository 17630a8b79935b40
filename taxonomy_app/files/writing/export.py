"""One version of a tree, with all that writers need to know about it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.arrays import Ints, Objects, Rows, objects
from algorithms.catalog import Catalog
from algorithms.demand.coverage import Coverage
from algorithms.demand.sets import Sets
from algorithms.diff import Diff
from algorithms.metrics import Metrics
from algorithms.problem import Progress, silent
from algorithms.tree import ROOT, Tree
from taxonomy_app.files.paths import category_paths
from taxonomy_app.files.reading import File, Options
from taxonomy_app.files.reading.live import find_paths


@dataclass(frozen=True, eq=False)
class Baseline:
    """How the version differs from the live tree, over the same catalog."""

    diff: Diff
    metrics: Metrics  # of the live tree
    gained: Sequence[str]  # searches, heaviest first
    lost: Sequence[str]


@dataclass(frozen=True, eq=False)
class Export:
    """What is slow to get is passed as a function, because most formats never ask for it."""

    tree: Tree
    catalog: Catalog
    sets: Sets
    coverage: Coverage
    metrics: Metrics
    render_report: Callable[[dict[str, Any]], str]  # the page of the change report, from its figures
    compare: Callable[[], Baseline | None] = lambda: None
    catalog_file: Callable[[], tuple[File, Options] | None] = lambda: None
    progress: Progress = silent

    @cached_property
    def baseline(self) -> Baseline | None:
        return self.compare()

    @property
    def platform(self) -> str:
        return self.catalog.origin.platform if self.catalog.origin else "table"

    @cached_property
    def paths(self) -> list[tuple[str, ...]]:
        return category_paths(self.tree)

    @cached_property
    def codes(self) -> Objects:
        """Per category, the shop's own code where it has one, or else one that lasts as long as the category."""
        given, reserved = self.tree.labels.codes, set()
        if self.baseline:
            diff = self.baseline.diff
            given = np.where(diff.predecessor >= 0, diff.old.labels.codes[diff.predecessor], "")
            given, reserved = np.where(given == "", self.tree.labels.codes, given), set(diff.old.labels.codes)
        made = [f"c{category}" for category in self.tree.labels.ids.tolist()]
        return objects(distinct(given, made, reserved, "_"))

    @cached_property
    def kept_aside(self) -> Rows:
        """Per product, those of the catalog's paths that are no part of the live tree. An import must not lose them."""
        origin = self.catalog.origin
        if not origin or not self.baseline:
            return Rows.from_pairs([], [], len(self.catalog))
        outside = find_paths(self.baseline.diff.old, origin.paths).sizes == 0
        return origin.listed.keep(outside[origin.listed.values])

    @cached_property
    def placements(self) -> tuple[Rows, Ints]:
        """The distinct sets of homes, and that of each product. The first are the single categories."""
        homes, count = self.tree.homes, len(self.tree)
        of_product, several = homes.firsts(), np.flatnonzero(homes.sizes > 1)
        numbers: dict[tuple[int, ...], int] = {(category,): category for category in range(count)}
        of_product[several] = [numbers.setdefault(tuple(held.tolist()), len(numbers)) for held in homes.take(several)]
        return Rows.from_lists(list(numbers)), of_product

    def shop_ids(self) -> tuple[Objects, np.ndarray]:
        """The ids by which the shop knows its products, and the product of each."""
        ids, origin = objects(self.catalog.ids), self.catalog.origin
        if not origin or not origin.stands_in.any():
            return ids, np.arange(len(ids))
        grouped = origin.alias_of[origin.stands_in]
        single = np.setdiff1d(np.arange(len(ids)), grouped)
        return np.append(ids[single], objects(origin.aliases)[origin.stands_in]), np.append(single, grouped)

    def memberships(self, categories: Iterable[str], aside: Iterable[str], separator: str) -> Objects:
        """Per product, one cell that lists its homes and what is kept aside, given how each of those is spelled."""
        homes, placement = self.placements
        cells = joined(homes.keep(homes.values != ROOT), objects(categories), separator)[placement]
        texts = objects(aside)
        others = joined(self.kept_aside.keep(texts[self.kept_aside.values] != ""), texts, separator)
        both = (cells != "") & (others != "")
        cells[both] += separator
        return cells + others


def joined(rows: Rows, texts: Objects, separator: str) -> Objects:
    """Per row, the texts of its values."""
    cells = np.full(len(rows), "", object)
    cells[rows.sizes == 1] = texts[rows.values[rows.offsets[:-1][rows.sizes == 1]]]
    for row in np.flatnonzero(rows.sizes > 1).tolist():
        cells[row] = separator.join(texts[rows[row]])
    return cells


def distinct(kept: Iterable[str], made: Iterable[str], reserved: Iterable[str], joiner: str) -> list[str]:
    """For each place its `kept` text, if it has one and is the first to. Else its `made` one, numbered if taken."""
    texts = list(kept)
    first = {text: place for place, text in reversed(list(enumerate(texts))) if text}
    taken = {*first, *reserved}
    numbers: dict[str, int] = {}  # per made text, the last that it was given
    for place, base in enumerate(made):
        if first.get(texts[place]) != place:
            texts[place] = base
            while texts[place] in taken:
                numbers[base] = numbers.get(base, 1) + 1
                texts[place] = f"{base}{joiner}{numbers[base]}"
            taken.add(texts[place])
    return texts


def spelled_paths(paths: Iterable[Sequence[str]]) -> Objects:
    return objects(map(" > ".join, paths))


def xml_text(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", text)
