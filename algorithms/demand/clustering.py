"""Agglomerative clustering of sparse vectors, for CCT and the baselines."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from algorithms.arrays import Flags, Floats, Longs, Rows
from algorithms.problem import Progress
from algorithms.tree import Tree

EXACT_UP_TO = 4000  # vectors; the distances between them take memory quadratic in that
BLOCK = 500  # a longer input is halved until no part has more vectors than this
HALVING_ROUNDS = 8


def dendrogram(vectors: sparse.csr_array, own: Rows, product_count: int, seed: int, progress: Progress) -> Tree:
    """Average linkage by Euclidean distance, beneath a root. The leaf of vector `i` holds the products `own[i]`.

    Past `EXACT_UP_TO` vectors, the top of the tree comes from 2-means instead, and only its blocks from linkage.
    """
    count, rng = vectors.shape[0], np.random.default_rng(seed)
    block = EXACT_UP_TO if count <= EXACT_UP_TO else BLOCK
    parent = np.full(max(2 * count, 1), -1)
    pending = [(np.arange(count), count)] if count else []  # leaves, and the node above their cluster
    unused, done = count + 1, 0
    while pending:
        leaves, above = pending.pop()
        if len(leaves) > block:
            side = _halved(vectors[leaves], rng)
            pending += [(leaves[side], unused), (leaves[~side], unused)]
            parent[unused] = above
            unused += 1
            continue
        merges = np.arange(unused, unused + len(leaves) - 1)
        nodes = np.concatenate((leaves, merges))
        parent[nodes[-1]] = above
        if len(merges):
            parent[nodes[_merge_order(vectors[leaves])]] = merges[:, None]
        unused, done = unused + len(merges), done + len(leaves)
        progress("Clustering", done / count)
    tree = Tree.assemble(parent, own.padded(len(parent)), product_count)
    return tree.with_homes(tree.own.owners(), tree.own.values)


def _merge_order(vectors: sparse.csr_array) -> Longs:
    products = (vectors @ vectors.T).toarray()
    lengths = products.diagonal()
    squared: Floats = squareform(lengths[:, None] + lengths - 2 * products, checks=False)
    return linkage(np.sqrt(squared.clip(0)), "average")[:, :2].astype(np.int64)


def _halved(vectors: sparse.csr_array, rng: np.random.Generator) -> Flags:
    """2-means, from an even split along a random direction, which keeps the sides of similar size."""
    order = np.argsort(vectors @ rng.standard_normal(vectors.shape[1]), kind="stable")
    side = np.zeros(len(order), bool)
    side[order[: len(order) // 2]] = True
    for _ in range(HALVING_ROUNDS):
        one, other = (members @ vectors / members.sum() for members in (side, ~side))
        nearer = vectors @ (one - other) > (one @ one - other @ other) / 2
        if nearer.all() or not nearer.any() or (nearer == side).all():
            break
        side = nearer
    return side
