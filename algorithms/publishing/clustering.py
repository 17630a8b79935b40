"""Sorting weighted vectors into a few clusters of like ones."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from algorithms.arrays import Floats, Ints
from algorithms.compiled import kernel
from algorithms.publishing.neighbours import nearest, vote

SEEDS = 400  # the heaviest vectors, which are merged pairwise; the others join the most alike of those
LINKS = 8  # the neighbours that stand for a seed
FAINT = 0.05  # a cosine that says nothing


def cluster(vectors: sparse.csr_array, weights: Floats, count: int) -> Ints:
    """Per row of length 1, its cluster below `count`, or -1 where it is like none.

    The first rows have weights, in falling order, and form the clusters. Short texts are nearly orthogonal, so these
    rows are compared by the neighbours that they share.
    """
    seeds = vectors[: min(len(weights), SEEDS)]
    cosines = (seeds @ seeds.T).toarray()
    np.fill_diagonal(cosines, 0)
    ranked = -np.sort(-cosines)
    links = np.where(cosines >= ranked[:, [min(LINKS, len(cosines)) - 1]], cosines, 0) ** 2
    links += links.T + np.diag(2 * ranked[:, 0] ** 2 + 1e-6)
    links /= links.sum(axis=1, keepdims=True)
    spread = np.sqrt(links @ links)
    merged = _ward(spread @ spread.T, weights[:SEEDS].copy(), count)
    clusters = np.unique(merged, return_inverse=True)[1].astype(np.int32)
    clusters = np.append(clusters, np.full(vectors.shape[0] - len(clusters), -1, np.int32))
    for _ in range(2):  # the second time, through a row that has joined
        joined, waiting = np.flatnonzero(clusters >= 0), np.flatnonzero(clusters < 0)
        if len(waiting):
            neighbours, likeness = nearest(vectors[waiting], vectors[joined], 4)
            clusters[waiting] = np.where(likeness[:, 0] > FAINT, vote(clusters[joined[neighbours]], likeness)[0], -1)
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
