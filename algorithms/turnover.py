"""What changed between one quarter's data and the next."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Floats, Longs, Objects, objects
from algorithms.demand.log import folded
from algorithms.demand.sets import Sets


@dataclass(frozen=True, eq=False)
class ProductChanges:
    """The products that joined a tree, as parallel arrays, and those that left it."""

    ids: Objects  # str
    titles: Objects  # str
    categories: Longs  # the id of the category in which each was placed
    confidence: Floats
    reasons: Objects  # str
    doubtful: Flags
    retired_ids: Objects  # str
    retired_titles: Objects  # str


@dataclass(frozen=True, eq=False)
class Trends:
    """Every search of either period, as parallel arrays. Shares are compared, since logs differ in length."""

    texts: Objects  # str
    before: Floats  # share of all weight
    after: Floats

    @classmethod
    def between(cls, old: Sets, new: Sets) -> Trends:
        spellings = {folded(text): text for text in (*old.texts, *new.texts)}
        row = {key: number for number, key in enumerate(spellings)}
        shares = np.zeros((2, len(row)))
        for share, sets in zip(shares, (old, new), strict=True):
            share[[row[folded(text)] for text in sets.texts]] = sets.weights / (sets.weights.sum() or 1)
        return cls(objects(spellings.values()), *shares)

    def rising(self) -> Longs:
        return _largest_first(self.after, self.before)

    def falling(self) -> Longs:
        return _largest_first(self.before, self.after)


def _largest_first(high: Floats, low: Floats) -> Longs:
    """The rows where `high` exceeds `low` by at least a fifth, which is more than ordinary drift."""
    rows = np.flatnonzero(high > 1.2 * low)
    return rows[np.argsort((low - high)[rows], kind="stable")]
