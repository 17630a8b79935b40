"""The similarity functions of section 2.2, and the exact test of whether a category covers a set."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Longs
from algorithms.compiled import Index, kernel
from algorithms.demand.sets import Sets
from algorithms.settings import Yardstick

JACCARD, F1, PERFECT_RECALL = range(3)
KINDS = {"jaccard": JACCARD, "f1": F1, "perfect-recall": PERFECT_RECALL, "exact": JACCARD}
SCALE = 1_000_000  # thresholds are whole millionths, because floats misjudge a similarity that equals one


@kernel
def similarity(kind: int, shared: Index, set_size: Index, category_size: Index) -> float:
    if shared == 0:
        return 0.0
    if kind == F1:
        return 2 * shared / (set_size + category_size)
    if kind == PERFECT_RECALL and shared < set_size:
        return 0.0
    return shared / (set_size + category_size - shared)


def scaled_thresholds(sets: Sets, yardstick: Yardstick) -> Longs:
    if yardstick.similarity == "exact":
        return np.full(len(sets), SCALE, np.int64)
    return np.rint(np.nan_to_num(sets.thresholds, nan=yardstick.threshold) * SCALE).astype(np.int64)


class CoverTest(NamedTuple):
    """A cover is linear in two counts: a category covers set `q` when

        gain[q] * (products shared with q) - loss[q] * (its other products) >= need[q]

    The left side minus the right is the cover's slack.
    """

    gain: Longs
    loss: Longs
    need: Longs

    @classmethod
    def of(cls, sets: Sets, yardstick: Yardstick) -> CoverTest:
        threshold, sizes = scaled_thresholds(sets, yardstick), sets.products.sizes
        if yardstick.similarity == "perfect-recall":
            # One missing product costs more than the whole allowance for strangers.
            allowance = (SCALE - threshold) * sizes // threshold
            return cls(allowance + 1, np.ones_like(sizes), (allowance + 1) * sizes - allowance)
        gain = 2 * SCALE - threshold if yardstick.similarity == "f1" else np.full_like(threshold, SCALE)
        return cls(gain, threshold, threshold * sizes)

    def take(self, sets: ArrayLike) -> CoverTest:
        return CoverTest(*(column[np.asarray(sets)] for column in self))

    def slack(self, shared: Longs, category_sizes: Longs) -> Longs:
        return self.gain * shared - self.loss * (category_sizes - shared) - self.need
