"""Candidate categories: weighted sets of products, such as the results of searches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms.arrays import Floats, Objects, Rows, objects, require_amounts
from algorithms.errors import Refused


class Source(IntEnum):
    SEARCH = 0
    ATTRIBUTE = 1
    EXISTING = 2
    FORECAST = 3


@dataclass(frozen=True, eq=False)
class Sets:
    """Parallel arrays, one entry per set. A set may be empty, and then counts for nothing."""

    texts: Objects  # str
    products: Rows
    weights: Floats
    thresholds: Floats  # NaN takes the threshold of the settings
    sources: NDArray[np.int8]  # Source

    @classmethod
    def of(
        cls, texts: Sequence[str], products: Rows, weights: ArrayLike | None = None, source: Source = Source.SEARCH
    ) -> Sets:
        count = len(texts)
        weights = np.ones(count) if weights is None else np.asarray(weights, np.float64)
        return cls(objects(texts), products, weights, np.full(count, np.nan), np.full(count, source, np.int8))

    @classmethod
    def from_ids(cls, results: Mapping[str, tuple[Sequence[str], float]], ids: Sequence[str]) -> Sets:
        """From `{text: (product ids, weight)}`, over a catalog with these ids."""
        position = {product: index for index, product in enumerate(ids)}
        try:
            products = Rows.from_lists([[position[product] for product in found] for found, _ in results.values()])
        except KeyError as unknown:
            raise Refused(f"The catalog has no product {unknown}.") from None
        sets = cls.of(list(results), products, [weight for _, weight in results.values()])
        require_amounts(sets.weights, "A search’s weight")
        return sets

    @classmethod
    def none(cls) -> Sets:
        return cls.of([], Rows.empty(0))

    def __len__(self) -> int:
        return len(self.texts)

    def __add__(self, other: Sets) -> Sets:
        return Sets(
            np.concatenate((self.texts, other.texts)),
            Rows.stack([self.products, other.products]),
            np.concatenate((self.weights, other.weights)),
            np.concatenate((self.thresholds, other.thresholds)),
            np.concatenate((self.sources, other.sources)),
        )

    def merged(self, leader: NDArray[np.integer]) -> Sets:
        """Only the sets that stand for others or for themselves, each with their combined weight."""
        weights = np.bincount(leader, self.weights, len(self)).astype(np.float64)
        return replace(self, weights=weights).take(np.unique(leader))

    def take(self, sets: NDArray[np.integer]) -> Sets:
        return Sets(
            self.texts[sets], self.products.take(sets), self.weights[sets], self.thresholds[sets], self.sources[sets]
        )
