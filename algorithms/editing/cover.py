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
from algorithms.editing.surgery import held_by_locks, reparented, with_child, with_true_rules
from algorithms.errors import Refused
from algorithms.publishing.wording import tidy
from algorithms.settings import BuildSettings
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
    """Try adjusting the nearest category, and new ones at several depths. `settings` give the shape limits."""
    tree, text = live.tree, asked.texts[0]
    if not len(asked.products[0]):
        raise Refused(f"“{text}” finds no products, so no category can cover it.")
    if measure(tree, asked, live.yardstick).covered[0]:
        raise Refused(f"“{text}” is already covered.")
    settings = settings.resolved(has_searches=True)
    standing = live.problem.sets.take(np.flatnonzero(live.coverage.covered))
    standing_score = measure(tree, standing, live.yardstick).earned.sum()
    best: tuple[tuple[float, bool], Tree, Attempt] | None = None
    for attempt in _attempts(live, asked, first_id):
        if (changed := _completed(live, attempt, asked, standing)) is None:
            continue
        lost = standing_score - measure(changed, standing, live.yardstick).earned.sum()
        price = (max(float(lost), 0), _exceeds_limits(tree, changed, settings))
        if best is None or price < best[0]:
            best = (price, changed, attempt)
        if not any(price):
            break
    if best is None:
        raise Refused(f"Locked categories hold too many of the products of “{text}”. Unlock them to cover it.")
    (_, exceeds), changed, attempt = best
    return Proposal(live.step(changed), _summary(tree, changed, attempt, exceeds), attempt.category)


def _attempts(live: Live, asked: Sets, first_id: int) -> Iterator[Attempt]:
    """The least disruptive come first."""
    tree, size = live.tree, len(asked.products[0])
    shared = overlaps(tree, asked.products).toarray()[0].astype(np.int64)
    moves = np.add(*fewest_moves(CoverTest.of(asked, live.yardstick), size, shared, tree.sizes))
    adjustable = np.flatnonzero((moves <= size / 2) & ~tree.frozen & (tree.depth > 0))
    if len(adjustable):
        yield Attempt(tree, int(tree.labels.ids[adjustable[np.argmin(moves[adjustable])]]))
    name = candidate_name(asked.texts[0], asked.sources[0])
    name = tidy(name) if asked.sources[0] == Source.SEARCH else name
    for above in _anchors(tree, shared, size):
        grown = with_child(tree, above, _unique(tree, above, name), first_id)
        for group in _groups(tree, above, shared):
            nodes = grown.positions(tree.labels.ids[group])
            yield Attempt(reparented(grown, nodes, grown.position(first_id)), first_id, len(group))


def _anchors(tree: Tree, shared: Longs, size: int) -> list[int]:
    """Parents for a new category: the lowest that hold half of the set, most of it and all of it, and the root."""
    lowest = [int(np.flatnonzero(shared >= share * size)[-1]) for share in (0.5, 0.85, 1)]
    return [node for node in dict.fromkeys([*lowest, ROOT]) if not tree.sealed[node]]


def _groups(tree: Tree, above: int, shared: Longs) -> list[Longs]:
    """Categories that a new child of `above` could take in whole: its siblings, or those at any depth."""
    fitting = tree.inside(above) & ~held_by_locks(tree, above) & (shared > 0) & (shared >= MOSTLY * tree.sizes)
    fitting[above] = False
    topmost = np.flatnonzero(fitting & (tree.path_sums(fitting) == 1))
    siblings = topmost[tree.parent[topmost] == above]
    return [siblings] if len(siblings) == len(topmost) else [siblings, topmost]


def _completed(live: Live, attempt: Attempt, asked: Sets, standing: Sets) -> Tree | None:
    """The attempt with its products moved and emptied categories gone, unless it fails or breaks a lock."""
    before, catalog = live.tree, live.problem.catalog
    bounds = catalog.bounds(live.yardstick.max_branches)
    tree = fitted(attempt.tree, attempt.tree.position(attempt.category), asked, standing, live.yardstick, bounds)
    if tree is None:
        return None
    emptied = (tree.sizes == 0) & (tree.subtree_sums(tree.frozen) == 0)
    emptied &= np.isin(tree.labels.ids, before.labels.ids[before.sizes > 0])
    tree = tree.without(emptied) if emptied.any() else tree
    if len(locks_broken(before, tree)):
        return None
    node = tree.position(attempt.category)
    return with_true_rules(tree, catalog, node, tree.products(node))


def _exceeds_limits(before: Tree, after: Tree, settings: BuildSettings) -> bool:
    def excess(tree: Tree) -> int:
        too_wide = (tree.children.sizes - (settings.max_children or len(tree))).clip(min=0).sum()
        too_deep = np.count_nonzero(tree.depth > (settings.max_depth or len(tree)))
        return int(too_wide + too_deep) + max(len(tree) - (settings.max_categories or len(tree)), 0)

    return excess(after) > excess(before)


def _unique(tree: Tree, above: int, name: str) -> str:
    taken = {sibling.casefold() for sibling in tree.labels.names[tree.children[above]]}
    return f"All {name}" if name.casefold() in taken else name


def _summary(before: Tree, after: Tree, attempt: Attempt, exceeds: bool) -> str:
    node, names = after.position(attempt.category), after.labels.names
    moved = len(diff(before, after, related=True).moved_products)
    if attempt.tree is before:
        return f"“{names[node]}” adjusted, with {count_of(moved)} moved"
    parts = [count_of(attempt.grouped, "category", "categories")] * bool(attempt.grouped)
    parts += [count_of(moved)] * bool(moved)
    limits = ", beyond the limits on the tree’s shape" if exceeds else ""
    return f"New category “{names[node]}” under “{names[after.parent[node]]}”, with {' and '.join(parts)} moved{limits}"
