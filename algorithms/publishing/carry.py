"""Carrying a tree over to a newer catalog."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs, Objects, Rows, flags_of
from algorithms.catalog import Catalog
from algorithms.demand.coverage import Coverage, measure
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import SCALE, scaled_thresholds
from algorithms.problem import Problem
from algorithms.publishing.clues import Clues
from algorithms.publishing.holding import hold_covers
from algorithms.publishing.homes import by_rules, possible_homes
from algorithms.publishing.neighbours import nearest, vote
from algorithms.settings import Yardstick
from algorithms.texts import Texts
from algorithms.tree import ROOT, Tree, beneath

NEIGHBOURS = 12
NEARLY_COVERED = 0.75  # of the threshold: covers are often tight, so retired products alone may have broken them
ALIKE = 0.5  # the cosine below which even the nearest product is weak evidence
SURE = 0.6  # the confidence below which a placement is queued for review
BY_SEARCHES = 0.9  # the confidence that a covered search gives


@dataclass(frozen=True, eq=False)
class Carried:
    """The arrays are parallel, one entry per new product."""

    tree: Tree  # the same categories, over the newer catalog
    retired: list[str]  # ids
    products: Ints
    categories: Longs  # ids
    confidence: Floats  # from 0 to 1
    reasons: Objects  # "rule", "searches", "title" or "none"

    @property
    def doubtful(self) -> Flags:
        return self.confidence < SURE


def carry_over(
    tree: Tree, old_ids: Sequence[str], catalog: Catalog, sets: Sets | None = None, yardstick: Yardstick | None = None
) -> Carried:
    """Products keep their homes, by id. A new one goes where the searches that find it are covered, beside the
    products most like it, unless a cover needs it elsewhere. It never goes against a rule or into a locked category.
    `sets` are over the newer catalog.
    """
    yardstick = yardstick or Yardstick()
    renumbered = catalog.packed_ids.positions(old_ids)
    retired = list(Texts.of(old_ids).take(np.flatnonzero(renumbered < 0)))
    homes = tree.own.renumbered(renumbered).transposed(len(catalog))
    owners = homes.owners()
    homes = homes.keep(np.arange(len(owners)) - homes.offsets[owners] < catalog.bounds(yardstick.max_branches)[owners])
    known = replace(tree, own=homes.transposed(len(tree)), product_count=len(catalog))
    new = np.flatnonzero(homes.sizes == 0).astype(np.int32)
    categories, confidence, reasons = _place(known, Clues(Problem(catalog, sets or Sets.none())), new, yardstick)
    carried = known.with_homes(np.append(homes.values, categories), np.append(homes.owners(), new))
    return Carried(carried, retired, new, tree.labels.ids[categories], confidence, reasons)


def _place(tree: Tree, clues: Clues, new: Ints, yardstick: Yardstick) -> tuple[Ints, Floats, Objects]:
    """The tree holds all products but the new ones."""
    if not len(new):
        return new, np.zeros(0), np.zeros(0, object)
    sets, catalog, searches = clues.problem.sets, clues.problem.catalog, clues.searches.take(new)
    coverage = _former_covers(tree, sets, yardstick)
    found = searches.among(coverage.covered)
    branches = _by_searches(tree, coverage, found)
    proposed, confidence, alike = _by_likeness(tree, clues, new, branches, coverage)
    homes = by_rules(tree, catalog, new, proposed)
    ruled = tree.labels.rules.astype(bool)
    if coverage.covered.any():
        covers = Rows(found.offsets, coverage.category[found.values])
        options = possible_homes(tree, catalog, new, [homes, *alike.T], covers, settled=ruled[homes])
        homes = hold_covers(tree, sets, coverage, yardstick, searches, options)
    wanted = beneath(tree, homes[found.owners()], coverage.category[found.values])
    searched = flags_of(found.owners()[wanted], len(new))
    confidence[(homes != proposed) & ~ruled[homes]] = 0
    confidence[searched] = confidence[searched].clip(BY_SEARCHES)
    confidence[tree.path_sums(ruled)[homes] == tree.depth[homes]] = 1
    confidence[homes == ROOT] = 0
    reasons = np.select([homes == ROOT, ruled[homes], searched], ["none", "rule", "searches"], "title")
    return homes, confidence, reasons.astype(object)


def _former_covers(tree: Tree, sets: Sets, yardstick: Yardstick) -> Coverage:
    """How the sets fare among the products that stay. The root covers none here, as it takes any product."""
    thresholds = scaled_thresholds(sets, yardstick) / SCALE * NEARLY_COVERED
    on_old = replace(sets, products=sets.products.among(tree.homes.sizes > 0), thresholds=thresholds)
    coverage = measure(tree, on_old, replace(yardstick, similarity=yardstick.similarity.replace("exact", "jaccard")))
    return replace(coverage, covered=coverage.covered & (coverage.category != ROOT))


def _by_searches(tree: Tree, coverage: Coverage, found: Rows) -> Ints:
    """Per new product, the category whose path covers the most weight of the searches that have `found` it."""
    # Sorted by product and then in preorder, so a category's descendants follow it.
    starts = found.owners().astype(np.int64) * len(tree)
    categories = coverage.category[found.values]
    order = np.argsort(starts + categories)
    starts, categories, weights = starts[order], categories[order], coverage.weights[found.values[order]] + 1e-6
    ends = np.searchsorted(starts + categories, starts + tree.end[categories])
    on_path = np.cumsum(weights - np.bincount(ends, weights, len(ends) + 1)[:-1])
    best = np.lexsort((on_path, starts))
    branches = np.zeros(len(found), np.int32)
    branches[starts[best] // len(tree)] = categories[best]
    return branches


def _by_likeness(tree: Tree, clues: Clues, new: Ints, branches: Ints, coverage: Coverage) -> tuple[Ints, Floats, Ints]:
    """The most alike products vote for their homes: in a branch, only for those that no other search defines.

    Returns the winners, the confidence in them, and a row of the neighbours' homes per product.
    """
    old = np.flatnonzero(tree.homes.sizes)
    if not len(old):
        return branches, np.zeros(len(new)), branches[:, None]
    neighbours, cosines = nearest(clues.vectors[new], clues.vectors, NEIGHBOURS, among=old)
    homes = np.where(cosines > 0, tree.homes.firsts()[old[neighbours]], branches[:, None])
    branch_of = tree.nearest(flags_of(coverage.category[coverage.covered], len(tree)))
    cosines = cosines * ((branch_of[homes] == branches[:, None]) | (branches[:, None] == ROOT))
    winners, agreement = vote(homes, cosines)
    confidence = agreement * np.minimum(cosines.max(axis=1) / ALIKE, 1)
    return np.where(cosines.any(axis=1), winners, branches), confidence, homes
