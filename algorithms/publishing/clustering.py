"""Sorting weighted vectors into a few clusters of like ones."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from algorithms.arrays import Floats, Ints
from algorithms.compiled import kernel
from algorithms.publishing.words import unit_rows

SEEDS = 300  # the heaviest vectors, which are merged pairwise; the others join the nearest cluster
ROUNDS = 2


def cluster(vectors: sparse.csr_array, weights: Floats, count: int) -> Ints:
    """Per row of length 1, its cluster below `count`, or -1 where it shares no column with any."""
    used, columns = np.unique(vectors.indices, return_inverse=True)
    vectors = sparse.csr_array((vectors.data, columns, vectors.indptr), shape=(len(weights), len(used)))
    seeds = np.argsort(-weights, kind="stable")[: max(SEEDS, 2 * count)]
    heaviest = vectors[seeds]
    clusters = np.full(len(weights), -1, np.int32)
    merged = _ward((heaviest @ heaviest.T).toarray(), weights[seeds], count)
    clusters[seeds] = np.unique(merged, return_inverse=True)[1]
    for _ in range(ROUNDS if len(seeds) < len(weights) else 0):
        members = np.flatnonzero(clusters >= 0)
        shape = (count, len(weights))
        totals = sparse.csr_array((weights[members].astype(np.float32), (clusters[members], members)), shape=shape)
        likeness = (vectors @ unit_rows(totals @ vectors).T).toarray()
        clusters = np.where(likeness.any(axis=1), likeness.argmax(axis=1), -1).astype(np.int32)
    return clusters


@kernel
def _ward(dots: NDArray[np.float32], weights: Floats, count: int) -> Ints:
    """Ward's method on a matrix of dot products, which it overwrites: per vector, one member of its cluster."""
    size = len(weights)
    leader = np.empty(size, np.int32)
    partner = np.empty(size, np.int32)  # the cheapest cluster to merge with; -1 where that is to be found
    price = np.empty(size)
    for row in range(size):
        leader[row], partner[row] = row, -1
    for _ in range(size - count):
        kept = -1
        for row in range(size):
            if leader[row] != row:
                continue
            if partner[row] < 0:
                price[row] = np.inf
                for other in range(size):
                    if other != row and leader[other] == other:
                        distance = dots[row, row] + dots[other, other] - 2 * dots[row, other]
                        cost = distance * weights[row] * weights[other] / (weights[row] + weights[other])
                        if cost < price[row]:
                            price[row], partner[row] = cost, other
            if kept < 0 or price[row] < price[kept]:
                kept = row
        gone = partner[kept]
        share = weights[kept] / (weights[kept] + weights[gone])
        square = share**2 * dots[kept, kept] + (1 - share) ** 2 * dots[gone, gone]
        square += 2 * share * (1 - share) * dots[kept, gone]
        weights[kept] += weights[gone]
        for row in range(size):
            dots[kept, row] = dots[row, kept] = share * dots[kept, row] + (1 - share) * dots[gone, row]
            if leader[row] == gone:
                leader[row] = kept
            if partner[row] == kept or partner[row] == gone:
                partner[row] = -1
        dots[kept, kept] = square
    return leader
