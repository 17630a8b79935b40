"""Clustering the products themselves: the baselines IC-Q and IC-S of section 5.2."""

import numpy as np
from scipy import sparse

from algorithms.arrays import Rows
from algorithms.demand.condense import covering
from algorithms.demand.dendrogram import dendrogram
from algorithms.problem import Problem, Progress
from algorithms.settings import BuildSettings
from algorithms.tree import Tree


def product_clusters(vectors: sparse.csr_array, problem: Problem, settings: BuildSettings, progress: Progress) -> Tree:
    """An unnamed tree from one vector per product."""
    count = len(problem.catalog)
    vectors.sort_indices()
    # Equal vectors, and in practice only those, project alike. Their products share a leaf.
    projection = vectors @ np.random.default_rng(0).random(vectors.shape[1])
    _, firsts, leaf = np.unique(projection, return_index=True, return_inverse=True)
    own = Rows.from_pairs(leaf, np.arange(count), len(firsts))
    tree = dendrogram(vectors[firsts], own, count, settings.seed, progress)

    # Nobody can browse a category per merge. Keep the covers, so that the score stands, and an outline of the rest:
    # each cluster of a page or more whose size is a power of four below its parent's.
    progress("Condensing the tree", 0)
    magnitude = np.log2(tree.sizes.clip(1)) // 2
    outline = (tree.sizes >= settings.page_size) & (magnitude < magnitude[tree.parent])
    return tree.without(~outline & ~covering(tree, problem.sets, settings))
