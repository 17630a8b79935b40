"""Removing what covers nothing, and housing the products left over: lines 24 to 26 of Algorithm 1."""

import numpy as np

from algorithms.arrays import Flags, Ints, flags_of
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

UNASSIGNED_NAME = "Other products"
MOST_OVERLAPS = 100_000_000  # held at once: before it is condensed, a tree can be thousands of levels deep


def condensed(tree: Tree, sets: Sets, yardstick: Yardstick) -> Tree:
    """Send the products of no covered set to the root, and keep only the best cover of each set. No cover is lost."""
    covered = sets.products.take(np.flatnonzero(_covers(tree, sets, yardstick) >= 0))
    own = tree.own.among(flags_of(covered.values, tree.product_count))
    tree = tree.with_homes(own.owners(), own.values)
    return tree.without(~covering(tree, sets, yardstick))


def covering(tree: Tree, sets: Sets, yardstick: Yardstick) -> Flags:
    """Which categories are some set's best cover."""
    return np.isin(np.arange(len(tree)), _covers(tree, sets, yardstick))


def with_unassigned(tree: Tree) -> Tree:
    """Move the root's own products into a last category of their own."""
    if len(tree) == 1 or not len(tree.own[ROOT]):
        return tree
    return tree.with_remainders(np.array([ROOT]), [UNASSIGNED_NAME])


def _covers(tree: Tree, sets: Sets, yardstick: Yardstick) -> Ints:
    """Per set, its best cover, or -1."""
    blocks = np.array_split(np.arange(len(sets)), 1 + len(sets) * len(tree) // MOST_OVERLAPS)
    found = (measure(tree, sets.take(block), yardstick) for block in blocks)
    return np.concatenate([np.where(coverage.covered, coverage.category, -1) for coverage in found])
