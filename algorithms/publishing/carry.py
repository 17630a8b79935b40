"""Carrying a tree over to a newer catalog."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs, Objects
from algorithms.catalog import Catalog
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.problem import Problem
from algorithms.publishing.clues import Clues
from algorithms.publishing.neighbours import nearest, vote
from algorithms.rules import satisfied
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

NEIGHBOURS = 12
NEARLY_COVERED = 0.6  # covers are often tight, so retired products alone may have broken them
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
    tree: Tree, old_ids: Sequence[str], catalog: Catalog, sets: Sets | None = None, max_branches: int = 1
) -> Carried:
    """Products keep their homes, by id. A new one goes where the searches that find it are covered, beside the
    products most like it, and never against a rule or into a locked category. `sets` are over the newer catalog.
    """
    renumbered = catalog.packed_ids.positions(old_ids)
    retired = [old_ids[product] for product in np.flatnonzero(renumbered < 0).tolist()]
    homes = tree.own.renumbered(renumbered).transposed(len(catalog))
    owners = homes.owners()
    homes = homes.keep(np.arange(len(owners)) - homes.offsets[owners] < catalog.bounds(max_branches)[owners])
    known = replace(tree, own=homes.transposed(len(tree)), product_count=len(catalog))
    new = np.flatnonzero(homes.sizes == 0).astype(np.int32)
    categories, confidence, reasons = _place(known, Clues(Problem(catalog, sets or Sets.none())), new)
    carried = known.with_homes(np.append(homes.values, categories), np.append(homes.owners(), new))
    return Carried(carried, retired, new, tree.labels.ids[categories], confidence, reasons)


def _place(tree: Tree, clues: Clues, new: Ints) -> tuple[Ints, Floats, Objects]:
    """The tree holds all products but the new ones."""
    if not len(new):
        return new, np.zeros(0), np.zeros(0, object)
    old = np.flatnonzero(tree.homes.sizes).astype(np.int32)
    branches, branch_of = _by_searches(tree, clues, old, new)
    proposed, confidence = _by_likeness(tree, clues, old, new, branches, branch_of)
    homes = _by_rules(tree, clues.problem.catalog, new, proposed)
    ruled = tree.labels.rules.astype(bool)
    found = (branches != ROOT) & (homes >= branches) & (homes < tree.end[branches])
    confidence = np.where(found, np.maximum(confidence, BY_SEARCHES), confidence)
    confidence[(homes != proposed) & ~ruled[homes]] = 0
    confidence[tree.path_sums(ruled)[homes] == tree.depth[homes]] = 1
    confidence[homes == ROOT] = 0
    reasons = np.select([homes == ROOT, ruled[homes], found], ["none", "rule", "searches"], "title")
    return homes, confidence, reasons.astype(object)


def _by_searches(tree: Tree, clues: Clues, old: Ints, new: Ints) -> tuple[Ints, Ints]:
    """Per new product, the category whose path covers the most weight of the searches that find it, or the root.
    And per category, the nearest at or above it that covers a search.
    """
    sets = clues.problem.sets
    on_old = replace(sets, products=sets.products.keep(np.isin(sets.products.values, old)))
    coverage = measure(tree, on_old, Yardstick(threshold=NEARLY_COVERED))
    found = clues.searches.take(new)
    found = found.keep(coverage.covered[found.values])
    # Sorted by product and then in preorder, so a category's descendants follow it.
    starts = found.owners().astype(np.int64) * len(tree)
    categories = coverage.category[found.values]
    order = np.argsort(starts + categories)
    starts, categories, weights = starts[order], categories[order], sets.weights[found.values[order]] + 1e-6
    ends = np.searchsorted(starts + categories, starts + tree.end[categories])
    on_path = np.cumsum(weights - np.bincount(ends, weights, len(ends) + 1)[:-1])
    best = np.lexsort((on_path, starts))
    branches = np.zeros(len(new), np.int32)
    branches[starts[best] // len(tree)] = categories[best]
    return branches, tree.nearest(np.isin(np.arange(len(tree)), coverage.category[coverage.covered]))


def _by_likeness(
    tree: Tree, clues: Clues, old: Ints, new: Ints, branches: Ints, branch_of: Ints
) -> tuple[Ints, Floats]:
    """The most alike products vote for their homes: in a branch, only for those that no other search defines."""
    if not len(old):
        return branches, np.zeros(len(new))
    vectors = clues.vectors
    neighbours, cosines = nearest(vectors[new], vectors[old], NEIGHBOURS)
    homes = tree.homes.values[tree.homes.offsets[old[neighbours]]]
    cosines = cosines * ((branch_of[homes] == branches[:, None]) | (branches[:, None] == ROOT))
    winners, agreement = vote(homes, cosines)
    return np.where(cosines.any(axis=1), winners, branches), agreement * np.minimum(cosines.max(axis=1) / ALIKE, 1)


def _by_rules(tree: Tree, catalog: Catalog, new: Ints, proposed: Ints) -> Ints:
    """Walk each product toward its proposed home. Where that way is barred or ends, it follows the rules it meets."""
    homes = np.zeros(len(new), np.int32)
    pending = [(ROOT, np.arange(len(new)))]
    while pending:
        node, here = pending.pop()
        homes[here] = node
        children = tree.children[node]
        for heading in (True, False):
            for child in children[~tree.frozen[children]].tolist():
                rule = tree.labels.rules[child]
                if not len(here) or not (heading or rule):
                    continue
                enters = (proposed[here] >= child) & (proposed[here] < tree.end[child]) | (not heading)
                if rule and enters.any():
                    enters[enters] = satisfied(rule, catalog, new[here[enters]])
                if enters.any():
                    pending.append((child, here[enters]))
                    here = here[~enters]
    return homes
