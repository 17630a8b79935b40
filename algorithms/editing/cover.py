"""“Cover this”: the cheapest change found after which a category covers one more set.

A near miss is fitted. Otherwise the builder's search runs on the `neighbourhood` with the set forced, and the tree
follows its plan. The search knows no limit on width, and cannot tell when two homes share a parent. So where it fails,
or products may have several branches, a new category is also fitted at several depths.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs
from algorithms.demand.coverage import measure, overlaps
from algorithms.demand.explain import NEAR_MISS, count_of, fewest_moves
from algorithms.demand.search.nearby import nearby_plan
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.diff import diff
from algorithms.editing.fitting import fitted
from algorithms.editing.following import MOSTLY, followed, name_for
from algorithms.editing.live import Live
from algorithms.editing.locks import fingerprints, locks_broken
from algorithms.editing.neighbourhood import Neighbourhood
from algorithms.editing.reshaping import held_by_locks, products_of, reparented, told_apart, with_child, with_true_rules
from algorithms.errors import Refused
from algorithms.settings import BuildSettings
from algorithms.shape import newly_passed
from algorithms.tree import ROOT, Tree

REMNANT = 0.25  # of its products: a category that is left with fewer, and covers nothing, is removed


@dataclass(frozen=True, eq=False)
class Proposal:
    tree: Tree
    summary: str
    category: int  # the id of the one that now covers the set


def cover(live: Live, asked: Sets, settings: BuildSettings, first_id: int, weighted: Sets | None = None) -> Proposal:
    """The first attempt that loses nothing, or else the one that earns the most. The limits of `settings` hold.

    `weighted` stands in for the yardstick's sets, so that the user's earlier choices are not undone.
    """
    text = asked.texts[0]
    if not len(asked.products[0]):
        raise Refused(f"“{text}” finds no products, so no category can cover it.")
    if measure(live.tree, asked, live.yardstick).covered[0]:
        raise Refused(f"“{text}” is already covered.")
    if weighted is not None:
        live = Live.of(live.tree, replace(live.problem, sets=weighted), live.yardstick)
    attempts = Attempts(live, asked, replace(settings, **asdict(live.yardstick)).resolved(has_searches=True), first_id)
    trees = attempts.made()
    if not trees and attempts.limits:
        raise Refused(f"Covering “{text}” would pass a limit on the tree’s shape. {attempts.limits[-1]}")
    if not trees:
        raise Refused(f"Locked categories hold too many of the products of “{text}”. Unlock them to cover it.")
    best = max(trees, key=lambda tree: attempts.earned(tree).sum()) if len(trees) > 1 else trees[0]
    node = int(measure(best, asked, live.yardstick).category[0])
    return Proposal(best, _summary(live.tree, best, node), int(best.labels.ids[node]))


@dataclass
class Attempts:
    live: Live
    asked: Sets
    settings: BuildSettings
    first_id: int
    limits: list[str] = field(default_factory=list)  # those that stood in the way
    scored: dict[Tree, Floats] = field(default_factory=dict)

    def made(self) -> list[Tree]:
        """Trees that cover the asked set within the locks and limits, the least disruptive first."""
        trees: list[Tree] = []
        if self._reach_a_free_one(trees, self._adjusted(NEAR_MISS)):
            return trees
        branching = (self.bounds[self.asked.products[0]] > 1).any()
        fittings = chain(self._adjusted(0.5), self._gathered())
        if branching and self._reach_a_free_one(trees, fittings):
            return trees
        if not (searched := list(self._allowed(self._searched()))):
            self._reach_a_free_one(trees, fittings)
        return trees + searched

    def _reach_a_free_one(self, trees: list[Tree], attempts: Iterable[Tree]) -> bool:
        """Add the allowed attempts to `trees`, up to the first that loses nothing."""
        for tree in self._allowed(attempts):
            trees.append(tree)
            if (self.earned(tree) >= self.live.coverage.earned).all():
                return True
        return False

    def earned(self, tree: Tree) -> Floats:
        if tree not in self.scored:
            self.scored[tree] = measure(tree, self.live.problem.sets, self.settings).earned
        return self.scored[tree]

    @cached_property
    def shared(self) -> Longs:
        return overlaps(self.live.tree, self.asked.products).toarray()[0].astype(np.int64)

    @cached_property
    def bounds(self) -> Ints:
        return self.live.problem.catalog.bounds(self.settings.max_branches)

    def _adjusted(self, share: float) -> Iterator[Tree]:
        """The nearest category, if no more than this share of the set has to move."""
        tree, size = self.live.tree, len(self.asked.products[0])
        moves = np.add(*fewest_moves(CoverTest.of(self.asked, self.settings), size, self.shared, tree.sizes))
        if len(near := np.flatnonzero((moves <= max(1, share * size)) & ~tree.frozen & (tree.depth > 0))):
            yield from self._fitted(tree, int(near[np.argmin(moves[near])]))

    def _searched(self) -> Iterator[Tree]:
        tree, settings = self.live.tree, self.settings
        if around := Neighbourhood.around(self.live, self.asked, self.shared, settings.max_depth or 0):
            plan = nearby_plan(around.start, around.part.sets, around.pool, settings, around.levels)
            yield followed(tree, plan, around, settings, self.first_id)

    def _gathered(self) -> Iterator[Tree]:
        tree = self.live.tree
        for above in _anchors(tree, self.shared, len(self.asked.products[0]), self.settings):
            grown = with_child(tree, above, name_for(tree, above, self.asked, 0), self.first_id)
            for group in _groups(tree, above, self.shared):
                grouped = reparented(grown, grown.positions(tree.labels.ids[group]), grown.position(self.first_id))
                yield from self._fitted(grouped, grouped.position(self.first_id))

    def _fitted(self, tree: Tree, node: int) -> Iterator[Tree]:
        coverage, before = self.live.coverage, self.live.tree
        inside = np.isin(before.labels.ids, tree.labels.ids[node : tree.end[node]])
        touched = (inside | (self.shared > 0))[coverage.category]
        standing = self.live.problem.sets.take(np.flatnonzero(coverage.covered & touched))
        if changed := fitted(tree, node, self.asked, standing, self.settings, self.bounds):
            yield changed

    def _allowed(self, trees: Iterable[Tree]) -> Iterator[Tree]:
        before = self.live.tree
        for tree in trees:
            asked = measure(tree, self.asked, self.settings)
            if not asked.covered[0]:
                continue
            remnants = self._remnants(tree)
            remnants[asked.category[0]] = False
            tree = tree.without(remnants) if remnants.any() else tree
            self.limits += (passed := newly_passed(before, tree, self.settings))[:1]
            if not passed and not len(locks_broken(before, tree)):
                yield told_apart(self._with_true_rules(tree), before)

    def _remnants(self, tree: Tree) -> Flags:
        """The categories that the change drained."""
        was, fewest = self.live.tree.positions(tree.labels.ids), max(self.settings.min_products, 1)
        had = np.where(was < 0, 0, self.live.tree.sizes[was])
        drained = (tree.sizes < fewest) & (had >= fewest)
        faded = (tree.sizes < REMNANT * had) & (tree.children.sizes <= 1) & ~tree.labels.typed
        if faded.any():
            sets, left = self.live.problem.sets, products_of(tree, tree.path_sums(faded) > 0)
            coverage = measure(tree, sets.take(np.flatnonzero(sets.products.among(left).sizes)), self.settings)
            faded[coverage.category[coverage.covered]] = False
        return (drained | faded) & (tree.subtree_sums(tree.frozen) == 0)

    def _with_true_rules(self, tree: Tree) -> Tree:
        before, ruled = self.live.tree, np.flatnonzero(tree.labels.rules.astype(bool))
        if len(ruled):
            was = before.positions(tree.labels.ids[ruled])
            for node in ruled[fingerprints(tree)[ruled] != fingerprints(before)[was]].tolist():
                tree = with_true_rules(tree, self.live.problem.catalog, node, tree.products(node))
        return tree


def _anchors(tree: Tree, shared: Longs, size: int, settings: BuildSettings) -> list[int]:
    """Parents for a new category: the lowest that hold half of the set, most of it and all of it, and the root.

    Where one of those is full, also the category with room beneath it that holds the most of the set.
    """
    open_ = ~tree.sealed & (tree.depth < (settings.max_depth or np.inf))
    roomy = open_ & (tree.children.sizes != (settings.max_children or -1))
    lowest = [int(np.flatnonzero(shared >= share * size)[-1]) for share in (0.5, 0.85, 1)]
    anchors = tree.nearest(open_)[[*lowest, ROOT]].tolist()
    anchors += [int(np.argmax(shared * (roomy & tree.inside(node)))) for node in anchors if not roomy[node]]
    return [node for node in dict.fromkeys(anchors) if open_[node]]


def _groups(tree: Tree, above: int, shared: Longs) -> list[Longs]:
    """Categories that a new child of `above` could take in whole: its siblings, or those at any depth."""
    fitting = tree.inside(above) & ~held_by_locks(tree, above) & (shared > 0) & (shared >= MOSTLY * tree.sizes)
    fitting[above] = False
    topmost = np.flatnonzero(fitting & (tree.path_sums(fitting) == 1))
    siblings = topmost[tree.parent[topmost] == above]
    return [siblings] if len(siblings) == len(topmost) else [siblings, topmost]


def _summary(before: Tree, after: Tree, node: int) -> str:
    changes, names = diff(before, after, related=True), after.labels.names
    moved = [count_of(len(changes.moved), "category", "categories")] * bool(len(changes.moved))
    moved += [count_of(len(changes.rehomed_products))] * bool(len(changes.rehomed_products))
    what = f"New category “{names[node]}” under “{names[after.parent[node]]}”"
    what = what if changes.predecessor[node] < 0 else f"“{names[node]}” adjusted"
    removed = [f"“{name}”" for name in before.labels.names[changes.removed[:2]]]
    removed += [f"{len(changes.removed) - 2:,} more"] * (len(changes.removed) > 2)
    return f"{what}, with {' and '.join(moved)} moved" + (f". Removed: {', '.join(removed)}" if removed else "")
