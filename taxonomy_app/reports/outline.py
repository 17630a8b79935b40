"""The tree as rows, a few at a time. A whole tree is never listed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Ints
from algorithms.editing.live import Live
from algorithms.tree import ROOT, Tree

PAGE = 50  # children listed at once
MOST_ROWS = 300  # past this, only the way to the selected category stays open


class Place(NamedTuple):
    id: int
    name: str
    above: str  # the names between the root and it
    products: int

    @property
    def path(self) -> str:
        return f"{self.above} › {self.name}" if self.above else self.name


@dataclass(frozen=True)
class Branch:
    id: int
    name: str
    parent: int | None
    level: int  # 1 at the root
    place: int  # among its siblings, from 1
    siblings: int
    children: int
    products: int
    searches: int  # that it covers
    searches_within: int  # that it or a category beneath it covers
    locked: bool
    expanded: bool


class Gap(NamedTuple):
    """Siblings that are not listed yet."""

    parent: int
    level: int
    start: int
    stop: int
    upward: bool  # it lies above the listed ones, so its last page comes first

    @property
    def hidden(self) -> int:
        return self.stop - self.start


@dataclass(frozen=True)
class Sketch:
    """The top of a subtree, for a preview."""

    name: str
    products: int
    new: bool
    children: list["Sketch"]
    more: int  # children left out


class Outline:
    def __init__(self, state: Live) -> None:
        self.tree = state.tree
        self.searches = np.bincount(state.coverage.category[state.coverage.covered], minlength=len(self.tree))
        self.searches_within = self.tree.subtree_sums(self.searches)

    def branch(self, node: int, expanded: bool = False) -> Branch:
        tree, parent = self.tree, self.tree.parent[node]
        siblings = np.array([ROOT]) if node == ROOT else tree.children[parent]
        return Branch(
            id=int(tree.labels.ids[node]),
            name=tree.labels.names[node],
            parent=None if node == ROOT else int(tree.labels.ids[parent]),
            level=int(tree.depth[node]) + 1,
            place=int(siblings.searchsorted(node)) + 1,
            siblings=len(siblings),
            children=int(tree.children.sizes[node]),
            products=int(tree.sizes[node]),
            searches=int(self.searches[node]),
            searches_within=int(self.searches_within[node]),
            locked=bool(tree.frozen[node]),
            expanded=expanded,
        )

    def page(self, parent: int, start: int, stop: int | None, upward: bool) -> list[Branch | Gap]:
        """One page of the children from `start` to `stop`, and a gap for the rest of them."""
        span = range(len(self.tree.children[parent]))[start:stop]
        shown = span[-PAGE:] if upward else span[:PAGE]
        return [row if isinstance(row, Gap) else self.branch(row) for row in self._window(parent, span, shown)]

    def unfolded(self, selected: int, opened: Collection[str]) -> list[Branch | Gap]:
        """From the root, with the categories of these ids open, and the way to the selected one."""
        tree = self.tree
        way = tree.path(selected)
        toward = dict(pairwise(way))
        rows: list[Branch | Gap] = []
        pending: list[int | Gap] = [ROOT]
        while pending:
            node = pending.pop()
            if isinstance(node, Gap):
                rows.append(node)
                continue
            children = tree.children[node]
            asked = str(tree.labels.ids[node]) in opened and len(rows) + len(pending) < MOST_ROWS
            expanded = len(children) > 0 and (asked or node == ROOT or node in toward)
            rows.append(self.branch(node, expanded))
            if expanded:
                place, span = int(children.searchsorted(toward.get(node, ROOT))), range(len(children))
                first = 0 if place < PAGE else place - PAGE // 2
                pending += reversed(list(self._window(node, span, span[first : first + PAGE])))
        return rows

    def openable(self, node: int) -> set[str]:
        """The ids to open so that as much of a subtree shows as fits, level by level."""
        tree = self.tree
        nodes = np.arange(node, tree.end[node])
        nodes = nodes[np.argsort(tree.depth[nodes], kind="stable")]
        nodes = np.concatenate((tree.path(node)[:-1], nodes)).astype(np.int64)
        fitting = np.cumsum(tree.children.sizes[nodes].clip(max=PAGE + 1)) < MOST_ROWS
        return set(map(str, tree.labels.ids[nodes[fitting]].tolist()))

    def _window(self, parent: int, span: range, shown: range) -> Iterator[int | Gap]:
        category, level = int(self.tree.labels.ids[parent]), int(self.tree.depth[parent]) + 2
        if shown.start > span.start:
            yield Gap(category, level, span.start, shown.start, upward=True)
        yield from self.tree.children[parent][shown.start : shown.stop].tolist()
        if shown.stop < span.stop:
            yield Gap(category, level, shown.stop, span.stop, upward=False)


def sketch(tree: Tree, node: int, before: Tree, widths: tuple[int, ...] = (30, 6)) -> Sketch:
    """`widths` says how many children to show on each level. A category is new unless `before` has it."""
    children = tree.children[node]
    shown = [sketch(tree, child, before, widths[1:]) for child in children[: widths[0]]] if widths else []
    new = bool(before.positions(tree.labels.ids[[node]])[0] < 0)
    return Sketch(tree.labels.names[node], int(tree.sizes[node]), new, shown, len(children) - len(shown))


def place_of(tree: Tree, node: int, under: int = ROOT) -> Place:
    """Its path starts beneath `under`, if it lies there."""
    names, way = tree.labels.names, tree.path(node)
    above = way[tree.depth[under] + 1 if under in way else 1 : -1]
    return Place(int(tree.labels.ids[node]), names[node], " › ".join(names[above]), int(tree.sizes[node]))


def find_categories(tree: Tree, words: str) -> Ints:
    """Those with all the words in their name: exact names first, then the largest."""
    found = having_words(tree.labels.names, words)
    inexact = [name.casefold() != words.casefold().strip() for name in tree.labels.names[found]]
    return found[np.lexsort((-tree.sizes[found], inexact))]


def destinations(tree: Tree, node: int, words: str, itself_moves: bool) -> Ints:
    """Where a category, or else products of it, could go: those with the words or, given none, its neighbours."""
    above = max(int(tree.parent[node]), ROOT)
    nearby = np.concatenate((tree.children[node], tree.children[above], tree.path(above)[::-1]))
    found = find_categories(tree, words) if words.strip() else np.array(list(dict.fromkeys(nearby.tolist())), np.int32)
    return found[~tree.inside(node)[found]] if itself_moves else found


def having_words(texts: Iterable[str], words: str) -> Ints:
    """The positions of the texts that contain every word, in any case."""
    found = list(enumerate(map(str.casefold, texts)))
    for word in words.casefold().split():
        found = [entry for entry in found if word in entry[1]]
    return np.array([position for position, _ in found], np.int32)
