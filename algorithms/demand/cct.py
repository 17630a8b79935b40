"""The Clustering-based Category Tree: Algorithm 3 of Avron et al."""

import numpy as np
from scipy import sparse

from algorithms.arrays import Ints, Rows
from algorithms.demand.assignment import assign_products
from algorithms.demand.condense import condensed
from algorithms.demand.conflicts import hubs, shared_products
from algorithms.demand.ctcr import skeleton, worth_covering
from algorithms.demand.dendrogram import dendrogram
from algorithms.demand.sets import Sets
from algorithms.problem import Progress, silent
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree


def cct_tree(sets: Sets, bounds: Ints, settings: BuildSettings, progress: Progress = silent) -> Tree:
    """A condensed, unnamed tree, with the products of no covered set in its root."""
    count = len(bounds)
    sets = worth_covering(sets, count, settings)
    # Only leaves have a set to cover, so the assignment does not depend on what stands above them.
    progress("Assigning products", 0)
    leaves, targets = skeleton(sets, np.full(len(sets), ROOT, np.int32), count)
    own = assign_products(leaves, targets, bounds, settings).own
    vectors = embeddings(sets.products, count, settings.similarity)
    tree = dendrogram(vectors, own.take(range(1, len(own))), count, settings.seed, progress)
    progress("Condensing the tree", 0)
    return condensed(tree, sets, settings)


def embeddings(products: Rows, product_count: int, similarity: str) -> sparse.csr_array:
    """Each set as its similarity to every set. Most pairs share nothing, so this is sparse."""
    overlap = shared_products(products, ~hubs(products, product_count))
    shared, one, other = overlap.data, products.sizes[overlap.row], products.sizes[overlap.col]
    if similarity == "perfect-recall":
        values = (shared / one + shared / other) / 2
    elif similarity == "f1":
        values = 2 * shared / (one + other)
    else:
        values = shared / (one + other - shared)
    half = sparse.coo_array((values, overlap.coords), shape=overlap.shape)
    return (half + half.T + sparse.eye_array(len(products))).tocsr()
