"""“Cover this”: the cheapest change found after which a category covers one more set."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Longs
from algorithms.demand.candidates import candidate_name
from algorithms.demand.coverage import measure, overlaps
from algorithms.demand.explain import count_of, fewest_moves
from algorithms.demand.sets import Sets, Source
from algorithms.demand.similarity import CoverTest
from algorithms.diff import diff
from algorithms.editing.fitting import fitted
from algorithms.editing.live import Live
from algorithms.editing.locks import locks_broken
from algorithms.editing.reshaping import held_by_locks, reparented, with_child, with_true_rules
from algorithms.errors import Refused
from algorithms.publishing.wording import tidy
from algorithms.settings import BuildSettings
from algorithms.shape import newly_passed
from algorithms.tree import ROOT, Tree

MOSTLY = 0.6  # a category moves in whole when this share of its products is in the set


@dataclass(frozen=True, eq=False)
class Proposal:
    live: Live
    summary: str
    category: int  # the id of the one that now covers the set


class Attempt(NamedTuple):
    """A tree in which one category is yet to be fitted to the set."""

    tree: Tree
    category: int
    grouped: int = 0  # how many categories were moved into it


def cover(live: Live, asked: Sets, settings: BuildSettings, first_id: int) -> Proposal:
    """Try adjusting the nearest category, and new ones at several depths. The shape limits of `settings` hold."""
    tree, text = live.tree, asked.texts[0]
    if not len(asked.products[0]):
        raise Refused(f"“{text}” finds no products, so no category can cover it.")
    if measure(tree, asked, live.yardstick).covered[0]:
        raise Refused(f"“{text}” is already covered.")
    settings = settings.resolved(has_searches=True)
    standing = live.problem.sets.take(np.flatnonzero(live.coverage.covered))
    standing_score = measure(tree, standing, live.yardstick).earned.sum()
    proposals, obstacle = [], f"Locked categories hold too many of the products of “{text}”. Unlock them to cover it."
    for attempt in _attempts(live, asked, settings, first_id):
        if (changed := _completed(live, attempt, asked, standing, settings.min_products)) is None:
            continue
        if passed := newly_passed(tree, changed, settings):
            obstacle = f"Covering “{text}” would pass a limit on the tree’s shape. {passed[0]}"
            continue
        lost = standing_score - measure(changed, standing, live.yardstick).earned.sum()
        proposals.append((lost, changed, attempt))
        if lost <= 0:
            break
    if not proposals:
        raise Refused(obstacle)
    _, changed, attempt = min(proposals, key=lambda proposal: proposal[0])
    return Proposal(live.step(changed), _summary(tree, changed, attempt), attempt.category)


def _attempts(live: Live, asked: Sets, settings: BuildSettings, first_id: int) -> Iterator[Attempt]:
    """The least disruptive come first."""
    tree, size = live.tree, len(asked.products[0])
    shared = overlaps(tree, asked.products).toarray()[0].astype(np.int64)
    moves = np.add(*fewest_moves(CoverTest.of(asked, live.yardstick), size, shared, tree.sizes))
    adjustable = np.flatnonzero((moves <= size / 2) & ~tree.frozen & (tree.depth > 0))
    if len(adjustable):
        yield Attempt(tree, int(tree.labels.ids[adjustable[np.argmin(moves[adjustable])]]))
    name = candidate_name(asked.texts[0], asked.sources[0])
    name = tidy(name) if asked.sources[0] == Source.SEARCH else name
    for above in _anchors(tree, shared, size, settings):
        grown = with_child(tree, above, _unique(tree, above, name), first_id)
        for group in _groups(tree, above, shared):
            nodes = grown.positions(tree.labels.ids[group])
            yield Attempt(reparented(grown, nodes, grown.position(first_id)), first_id, len(group))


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


def _completed(live: Live, attempt: Attempt, asked: Sets, standing: Sets, min_products: int) -> Tree | None:
    """The attempt with its products moved and drained categories gone, unless it fails or breaks a lock."""
    before, catalog = live.tree, live.problem.catalog
    bounds = catalog.bounds(live.yardstick.max_branches)
    tree = fitted(attempt.tree, attempt.tree.position(attempt.category), asked, standing, live.yardstick, bounds)
    if tree is None:
        return None
    fewest = max(min_products, 1)
    drained = (tree.sizes < fewest) & (tree.subtree_sums(tree.frozen) == 0) & (tree.labels.ids != attempt.category)
    drained &= np.isin(tree.labels.ids, before.labels.ids[before.sizes >= fewest])
    tree = tree.without(drained) if drained.any() else tree
    if len(locks_broken(before, tree)):
        return None
    node = tree.position(attempt.category)
    return with_true_rules(tree, catalog, node, tree.products(node))


def _unique(tree: Tree, above: int, name: str) -> str:
    taken = {sibling.casefold() for sibling in tree.labels.names[tree.children[above]]}
    return f"All {name}" if name.casefold() in taken else name


def _summary(before: Tree, after: Tree, attempt: Attempt) -> str:
    node, names = after.position(attempt.category), after.labels.names
    moved = len(diff(before, after, related=True).moved_products)
    if attempt.tree is before:
        return f"“{names[node]}” adjusted, with {count_of(moved)} moved"
    parts = [count_of(attempt.grouped, "category", "categories")] * bool(attempt.grouped)
    parts += [count_of(moved)] * bool(moved)
    return f"New category “{names[node]}” under “{names[after.parent[node]]}”, with {' and '.join(parts)} moved"
