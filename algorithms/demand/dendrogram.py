"""Agglomerative clustering of sparse vectors, for CCT and the baselines."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from algorithms.arrays import Longs, Rows
from algorithms.problem import Progress
from algorithms.tree import Tree

EXACT_UP_TO = 4000  # vectors; the distances between them take memory quadratic in that
CELLS = 500  # a longer input is divided into this many, and so is any cell that has more vectors than this
ROUNDS = 3  # of k-means
CHUNK = 2_000  # vectors compared with the centres at once


def dendrogram(vectors: sparse.csr_array, own: Rows, product_count: int, seed: int, progress: Progress) -> Tree:
    """Average linkage by Euclidean distance, beneath a root. The leaf of vector `i` holds the products `own[i]`.

    Past `EXACT_UP_TO` vectors, k-means divides them into cells. Linkage then joins the cells' centres, and runs inside
    each cell.
    """
    count, rng = vectors.shape[0], np.random.default_rng(seed)
    longest = EXACT_UP_TO if count <= EXACT_UP_TO else CELLS
    parent = np.full(count + 1, -1).tolist()  # the leaves, then the root, then the clusters as they are made
    pending = [(np.arange(count), count)] if count else []  # leaves, and the node above their cluster
    done = 0
    while pending:
        leaves, above = pending.pop()
        if len(leaves) > longest:
            cells, centres = _cells(vectors[leaves], rng)
            pending += zip((leaves[cell] for cell in cells), _link(centres, above, parent), strict=True)
            continue
        for leaf, node in zip(leaves.tolist(), _link(vectors[leaves], above, parent), strict=True):
            parent[leaf] = node
        done += len(leaves)
        progress("Clustering", done / count)
    tree = Tree.assemble(parent, own.padded(len(parent)), product_count)
    return tree.with_homes(tree.own.owners(), tree.own.values)


def _link(vectors: sparse.csr_array, above: int, parent: list[int]) -> list[int]:
    """Add a node to `parent` for each merge, with the last beneath `above`. Returns the node above each vector."""
    count = vectors.shape[0]
    nodes = np.full(2 * count - 1, above)
    if count > 1:
        products = (vectors @ vectors.T).toarray()
        lengths = products.diagonal()
        squared = squareform(lengths[:, None] + lengths - 2 * products, checks=False)
        merged = linkage(np.sqrt(squared.clip(0)), "average")[:, :2].astype(np.int64)
        nodes[merged] = len(parent) + np.arange(count - 1)[:, None]
    parent += nodes[count:].tolist()
    return nodes[:count].tolist()


def _cells(vectors: sparse.csr_array, rng: np.random.Generator) -> tuple[Rows, sparse.csr_array]:
    """The rows in each of at least two cells, and the cells' centres."""
    count = vectors.shape[0]
    centres = vectors[rng.choice(count, min(CELLS, 2 + 10 * count // CELLS), replace=False)]
    for _ in range(ROUNDS):
        _, cell = np.unique(_nearest(vectors, centres), return_inverse=True)
        if not cell.any():  # nothing tells the vectors apart
            cell = np.arange(count) % 2
        cells = Rows.from_pairs(cell, np.arange(count), cell.max() + 1)
        centres = sparse.diags_array(1 / cells.sizes.astype(np.float32)) @ cells.matrix(count, np.float32) @ vectors
    return cells, centres.tocsr()


def _nearest(vectors: sparse.csr_array, centres: sparse.csr_array) -> Longs:
    columns, half_lengths = centres.T.tocsr(), centres.power(2).sum(axis=1) / 2
    found = []
    for start in range(0, vectors.shape[0], CHUNK):
        chunk = vectors[start : start + CHUNK]
        used = np.unique(chunk.indices)  # few enough for the centres to be dense, which multiplies much faster
        found.append((chunk[:, used] @ columns[used].toarray() - half_lengths).argmax(axis=1))
    return np.concatenate(found)
