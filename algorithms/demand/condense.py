"""Removing what covers nothing, and housing the products left over: lines 24 to 26 of Algorithm 1."""

import numpy as np

from algorithms.arrays import Flags, Ints
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Labels, Tree

UNASSIGNED_NAME = "Other products"
MOST_OVERLAPS = 100_000_000  # held at once: before it is condensed, a tree can be thousands of levels deep


def condensed(tree: Tree, sets: Sets, yardstick: Yardstick) -> Tree:
    """Send the products of no covered set to the root, and keep only the best cover of each set. No cover is lost."""
    claimed = np.zeros(tree.product_count, bool)
    claimed[sets.products.take(np.flatnonzero(_covers(tree, sets, yardstick) >= 0)).values] = True
    own = tree.own.keep(claimed[tree.own.values])
    tree = tree.with_homes(own.owners(), own.values)
    return tree.without(~covering(tree, sets, yardstick))


def covering(tree: Tree, sets: Sets, yardstick: Yardstick) -> Flags:
    """Which categories are some set's best cover."""
    return np.isin(np.arange(len(tree)), _covers(tree, sets, yardstick))


def with_unassigned(tree: Tree) -> Tree:
    """Move the root's own products into a last category of their own."""
    if len(tree) == 1 or not len(tree.own[ROOT]):
        return tree
    own = tree.own.padded(len(tree) + 1).take([len(tree), *range(1, len(tree)), ROOT])
    labels = tree.labels + Labels.named([UNASSIGNED_NAME], first_id=tree.labels.ids.max() + 1)
    return Tree.assemble([*tree.parent, ROOT], own, tree.product_count, labels)


def _covers(tree: Tree, sets: Sets, yardstick: Yardstick) -> Ints:
    """Per set, its best cover, or -1."""
    blocks = np.array_split(np.arange(len(sets)), 1 + len(sets) * len(tree) // MOST_OVERLAPS)
    found = (measure(tree, sets.take(block), yardstick) for block in blocks)
    return np.concatenate([np.where(coverage.covered, coverage.category, -1) for coverage in found])
