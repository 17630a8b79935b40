"""Winning back covers that newer data broke, by moving a few products and changing no category.

Covers are tight, so the product that one lacks is often one that another cannot spare. Each sweep therefore gives the
covers that are short more pull, which passes the shortage on until it reaches a cover with room to spare.
"""

from dataclasses import astuple, dataclass, replace

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Rows, flags_of
from algorithms.demand.coverage import Coverage, measure
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import SCALE, CoverTest, scaled_thresholds
from algorithms.editing.reshaping import held_by_locks
from algorithms.problem import Problem, Progress, silent
from algorithms.publishing.holding import PATIENCE, Guards
from algorithms.publishing.homes import possible_homes
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

STAGE = "Looking for products to move"
NEAR = 0.5  # of the threshold: the similarity below which a set's nearest category is not worth mending
TUGS, TUG_PATIENCE = 40, 20.0  # the sweeps in which pull grows, before those of PATIENCE settle by true weights
GROWTH, MOST_PULL = 1.2, 20  # per sweep and in all, as factors of a weight


def mended(tree: Tree, problem: Problem, lost: Flags, yardstick: Yardstick, progress: Progress = silent) -> Tree:
    """The tree in which the nearest categories cover the `lost` sets again, as far as that pays.

    A lighter cover may give way to a heavier one. Locks and rules hold, and no category is left empty.
    """
    sets, today = problem.sets, measure(tree, problem.sets, yardstick)
    aims = _aims(tree, sets, today, yardstick)
    near = aims.similarity >= NEAR * scaled_thresholds(sets, yardstick) / SCALE
    held = (today.covered | lost & near) & (aims.category != ROOT)
    if not (held & ~today.covered).any():
        return tree
    progress(STAGE, 0)
    searches = sets.products.transposed(tree.product_count).among(held)
    covers = Rows(searches.offsets, aims.category[searches.values])
    homes, products = tree.homes.firsts(), np.arange(tree.product_count, dtype=np.int32)
    options = possible_homes(tree, problem.catalog, products, [homes], covers, _settled(tree, covers))
    guards = Guards.of(tree, CoverTest.of(sets, yardstick), aims, held)
    _Tug(tree, guards, aims.category, held, options, searches, homes).run(sets.weights, progress)
    all_homes = tree.homes.values.copy()
    all_homes[tree.homes.offsets[:-1]] = homes
    changed = tree.with_homes(all_homes, tree.homes.owners())
    return changed if measure(changed, sets, yardstick).score > today.score else tree


def _aims(tree: Tree, sets: Sets, today: Coverage, yardstick: Yardstick) -> Coverage:
    """Each set against its cover, or else its nearest category. Perfect recall cannot tell which that is."""
    if yardstick.similarity != "perfect-recall":
        return today
    nearest = measure(tree, sets, replace(yardstick, similarity="jaccard"))
    return Coverage(*(np.where(today.covered, *both) for both in zip(astuple(today), astuple(nearest), strict=True)))


def _settled(tree: Tree, covers: Rows) -> Flags:
    """The products that have several homes or a locked one, and one in each leaf: if it can be, one that is wanted."""
    homes = tree.homes.firsts()
    settled = (tree.homes.sizes > 1) | (held_by_locks(tree, ROOT) | tree.sealed)[homes]
    wanted = flags_of(covers.owners()[covers.values == homes[covers.owners()]], len(homes))
    order = np.argsort(~wanted, kind="stable")
    categories, firsts = np.unique(homes[order], return_index=True)
    settled[order[firsts[(tree.own.sizes == tree.sizes)[categories]]]] = True
    return settled


@dataclass(frozen=True, eq=False)
class _Tug:
    tree: Tree
    guards: Guards
    categories: Ints  # per set
    held: Flags
    options: Rows  # these three per product
    searches: Rows
    homes: Ints  # changed in place

    def run(self, weights: Floats, progress: Progress) -> None:
        slack, pull = self.guards.slack, weights
        reach = (-slack).clip(0) + self.guards.test.gain
        for done, patience in enumerate([TUG_PATIENCE] * TUGS + PATIENCE.tolist()):
            progress(STAGE, done / (TUGS + len(PATIENCE)))
            self._sweep(pull if done < TUGS else weights, patience * reach)
            pull = np.where(slack < 0, np.minimum(GROWTH * pull, MOST_PULL * weights), pull)

    def _sweep(self, weights: Floats, patience: Floats) -> None:
        """Only a product that is away from home, or that touches a cover which is short, has a reason to move."""
        short = self.held & (self.guards.slack < 0)
        crowded = self.tree.path_sums(flags_of(self.categories[short], len(self.tree))) > 0
        away = self.homes != self.options.firsts()
        concerned = away | crowded[self.homes] | (self.searches.among(short).sizes > 0)
        active = np.flatnonzero(concerned & (self.options.sizes > 1))
        active = active[np.argsort(away[active], kind="stable")]  # or a cover takes back what it could replace
        homes = self.homes[active]
        self.guards.sweep(homes, self.options.take(active), self.searches.take(active), weights, patience)
        self.homes[active] = homes
