"""Hundreds of near-duplicates cannot each have a node on one branch. One set stands for each such crowd."""

from dataclasses import replace

import numpy as np

from algorithms.demand.merging import near_duplicates
from algorithms.demand.search.instance import MOST_NESTED
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import SCALE, scaled_thresholds
from algorithms.settings import Yardstick


def without_crowds(sets: Sets, product_count: int, yardstick: Yardstick) -> Sets:
    """Merge the near-duplicates among the sets whose products are mostly in more sets than a branch can nest.

    A leader's threshold rises by its Jaccard distance from the farthest of its crowd, so its cover serves them all.
    """
    thronged = np.bincount(sets.products.values, minlength=product_count) > MOST_NESTED
    sizes = sets.products.sizes
    if not thronged.any() or not len(crowded := np.flatnonzero(2 * sets.products.among(thronged).sizes > sizes)):
        return sets
    leader = np.arange(len(sets))
    leader[crowded] = crowded[near_duplicates(sets.take(crowded), yardstick)]
    matrix, distance = sets.products.matrix(product_count), np.zeros(len(sets))
    shared = matrix.multiply(matrix[leader]).sum(axis=1)
    np.maximum.at(distance, leader, 1 - shared / (sizes + sizes[leader] - shared))
    thresholds = np.minimum(scaled_thresholds(sets, yardstick) + np.ceil(distance * SCALE), SCALE) / SCALE
    return replace(sets, thresholds=thresholds).merged(leader)
