"""The search gives every set a category. Sets as alike as "macbook" and "mac book" should share one."""

import numpy as np

from algorithms.arrays import Rows
from algorithms.demand.condense import condensed
from algorithms.demand.coverage import from_overlaps, overlaps
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree


def without_twins(tree: Tree, sets: Sets, yardstick: Yardstick) -> Tree:
    """Heaviest first, a set keeps its best category only if none kept so far covers it. No cover is lost.

    Where a cover earns its similarity, each set keeps its best.
    """
    if yardstick.graded:
        return condensed(tree, sets, yardstick)
    shared = overlaps(tree, sets.products)
    coverage = from_overlaps(shared, tree.sizes, sets, yardstick)
    met = Rows(shared.indptr.astype(np.int64), shared.indices)
    test = CoverTest.of(sets, yardstick).take(met.owners())
    covers = met.keep(test.slack(shared.data, tree.sizes[met.values]) >= 0)

    kept = np.zeros(len(tree), bool)
    kept[ROOT] = kept[coverage.category[covers.sizes == 1]] = True
    undecided = np.flatnonzero(covers.sizes > 1)
    for row in undecided[np.argsort(-sets.weights[undecided], kind="stable")].tolist():
        if not kept[covers[row]].any():
            kept[coverage.category[row]] = True

    # A category stays under its parent's twin only if it mostly belongs there too.
    mostly_in = met.keep(2 * shared.data >= tree.sizes[met.values])
    cover_keys = covers.owners().astype(np.int64) * len(tree) + covers.values
    while True:
        parent = tree.nearest(kept)[tree.parent]
        fitting = np.isin(mostly_in.owners().astype(np.int64) * len(tree) + parent[mostly_in.values], cover_keys)
        misfits = kept & (parent != ROOT) & (parent != tree.parent)
        misfits[mostly_in.values[fitting]] = misfits[ROOT] = False
        if not misfits.any():
            return tree.without(~kept)
        kept[tree.parent[misfits]] = True
