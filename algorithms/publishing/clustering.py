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
BARS = (0.15, 0.1, 0.07, 0.05, 0.03)  # how alike clusters must be to merge: the highest that leaves few outside
OUTSIDE = 0.07  # of the weight


def cluster(vectors: sparse.csr_array, weights: Floats, count: int, strict: bool = False) -> Ints:
    """Per row of length 1, its cluster, or -1 where it is like none.

    Unlike rows stay apart, even if that leaves more than `count` clusters. With `strict`, however many it leaves.
    The first rows have weights, in falling order, and form the clusters. Short texts are nearly orthogonal, so these
    rows are also compared by the neighbours that they share.
    """
    seeds = vectors[: min(len(weights), SEEDS)]
    cosines = (seeds @ seeds.T).toarray()
    np.fill_diagonal(cosines, 0)
    ranked = -np.sort(-cosines)
    links = np.where(cosines >= ranked[:, [min(LINKS, len(cosines)) - 1]], cosines, 0) ** 2
    links += links.T + np.diag(2 * ranked[:, 0] ** 2 + 1e-6)
    links /= links.sum(axis=1, keepdims=True)
    spread = np.sqrt(links @ links)
    likeness, weights = np.sqrt(spread @ spread.T * cosines), weights[:SEEDS] / weights[:SEEDS].sum()
    for bar in BARS[: 1 if strict else None]:
        merged = _merge(likeness.copy(), np.sqrt(weights) / np.sqrt(weights).sum(), count, bar)
        if np.sort(np.bincount(merged, weights))[:-count].sum() < OUTSIDE:
            break
    clusters = np.unique(merged, return_inverse=True)[1].astype(np.int32)
    clusters = np.append(clusters, np.full(vectors.shape[0] - len(clusters), -1, np.int32))
    for _ in range(2):  # the second time, through a row that has joined
        joined, waiting = np.flatnonzero(clusters >= 0), np.flatnonzero(clusters < 0)
        if len(waiting):
            neighbours, cosines = nearest(vectors[waiting], vectors[joined], 4)
            clusters[waiting] = np.where(cosines[:, 0] > FAINT, vote(clusters[joined[neighbours]], cosines)[0], -1)
    return clusters


@kernel
def _merge(likeness: NDArray[np.float32], shares: Floats, count: int, bar: float) -> Ints:
    """Average linkage, which overwrites its input: per row, one member of its cluster.

    Two clusters must be the more alike, the larger they are beside an even share.
    """
    size = len(shares)
    leader = np.empty(size, np.int32)
    partner = np.empty(size, np.int32)  # the best cluster to merge with; -1 where that is to be found
    appeal = np.empty(size)
    for row in range(size):
        leader[row], partner[row] = row, -1
    for _ in range(size - count):
        kept = -1
        for row in range(size):
            if leader[row] != row:
                continue
            if partner[row] < 0:
                appeal[row] = -1
                for other in range(size):
                    if other != row and leader[other] == other:
                        offer = likeness[row, other] / (1 + count * (shares[row] * shares[other]) ** 0.5)
                        if offer > appeal[row]:
                            appeal[row], partner[row] = offer, other
            if kept < 0 or appeal[row] > appeal[kept]:
                kept = row
        if appeal[kept] < bar:
            break
        gone = partner[kept]
        part = shares[kept] / (shares[kept] + shares[gone])
        shares[kept] += shares[gone]
        for row in range(size):
            likeness[kept, row] = likeness[row, kept] = part * likeness[kept, row] + (1 - part) * likeness[gone, row]
            if leader[row] == gone:
                leader[row] = kept
            if partner[row] == kept or partner[row] == gone:
                partner[row] = -1
    return leader
