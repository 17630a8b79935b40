"""Giving up categories, the lightest first, where no grouping could meet the shape limits.

A category whose subtree needs h levels takes up width**h of the width**levels places below its parent, so whether
children can be grouped to fit is Kraft's inequality. `prune` makes that hold everywhere.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Flags, Floats, Ints
from algorithms.compiled import kernel
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree

UNLIMITED = 2**30


class Limits(NamedTuple):
    depth: int
    width: int

    @classmethod
    def of(cls, settings: BuildSettings) -> Limits:
        return cls(settings.max_depth or UNLIMITED, settings.max_children or UNLIMITED)


def levels_needed(needs: list[int], width: int, pinned: int = 0) -> int:
    """The fewest levels below a category whose children need these, beside `pinned` others that cannot be grouped."""
    if width == 1 and len(needs) > 1:
        return UNLIMITED + 1
    level = count = 0
    for need in sorted(needs):
        while level < need and count > 1:
            level, count = level + 1, -(-count // width)
        level, count = need, count + 1
    while count > max(width - pinned, 1):  # locks outrank the limit
        level, count = level + 1, -(-count // width)
    return level + 1 if count else 0


def needs_of(tree: Tree, width: int) -> Ints:
    """Per category, the fewest levels below it once its wide levels are grouped."""
    needs = [0] * len(tree)
    frozen, children, offsets = tree.frozen.tolist(), tree.children.values.tolist(), tree.children.offsets.tolist()
    for node in np.flatnonzero(tree.children.sizes)[::-1].tolist():
        below = children[offsets[node] : offsets[node + 1]]
        pinned = [needs[child] + 1 for child in below if frozen[child]]
        free = [needs[child] for child in below if not frozen[child]]
        needs[node] = max([levels_needed(free, width, len(pinned)), *pinned])
    return np.array(needs, np.int32)


def anchored(tree: Tree) -> Flags:
    """The categories that must stay: locked ones and their parents."""
    anchors = tree.frozen.copy()
    anchors[tree.parent[1:][tree.frozen[1:]]] = True
    anchors[ROOT] = True
    return anchors


def prune(tree: Tree, worth: Floats, limits: Limits) -> Tree:
    """Dissolve the least worth that lets every level be grouped within the limits. Worth is above zero."""
    needs = needs_of(tree, limits.width)
    if needs[ROOT] <= limits.depth:
        return tree
    width = min(limits.width, len(tree))
    depth = min(limits.depth, int(needs[ROOT]), int(tree.depth.max()) + len(tree).bit_length())
    anchors = anchored(tree)
    values = _values(tree.parent, worth, anchors, needs, tree.children.sizes / 1.0, float(width), depth)
    dropped = np.zeros(len(tree), bool)
    pending = [(ROOT, depth)]
    while pending:
        node, budget = pending.pop()
        if needs[node] > budget:
            below = slice(node + 1, tree.end[node])
            cheapest = math.log(worth[below].min()) - 20
            granted = _share_out(
                tree.parent[below] - node - 1,
                values[below, : budget + 1],
                anchors[below],
                tree.frozen[below],
                width,
                cheapest,
            )
            dropped[below] = granted == 0
            pending += [(node + 1 + child, int(granted[child]) - 1) for child in np.flatnonzero(granted > 0).tolist()]
    return tree.without(dropped)


def _share_out(parent: Ints, values: Floats, anchors: Flags, frozen: Flags, width: int, low: float) -> Ints:
    """Grant levels to the descendants of a category, at the lowest price per place at which they fit."""
    budget = values.shape[1] - 1

    def granted_at(log_price: float) -> Ints:
        prices = np.exp(np.minimum(log_price + (np.arange(budget + 1) - budget) * math.log(width), 600))
        return _grant(parent, np.ascontiguousarray(values), anchors, prices)

    def fits(granted: Ints) -> bool:
        kept = granted > 0
        return levels_needed((granted[kept & ~frozen] - 1).tolist(), width, int(frozen[kept].sum())) <= budget

    high = low if fits(granted_at(low)) else low + 80 + budget * math.log(width)
    while high - low > 1e-8:
        middle = (low + high) / 2
        low, high = (low, middle) if fits(granted_at(middle)) else (middle, high)
    return granted_at(high)


@kernel
def _values(
    parent: Ints, worth: Floats, anchors: Flags, needs: Ints, children: Floats, width: float, depth: int
) -> NDArray[np.float64]:
    """Per category and number of levels, its own included, the worth that its subtree can keep."""
    kept = np.zeros((len(parent), depth + 1))
    below = np.zeros((len(parent), depth + 1))
    for node in range(len(parent) - 1, 0, -1):
        kept[node, 0] = -np.inf
        for levels in range(depth + 1):
            if levels:
                share = 1.0 if needs[node] < levels else min(1 - 1e-6, width ** (levels - 1.0) / children[node])
                kept[node, levels] = worth[node] + share * below[node, levels - 1]
            best = kept[node, levels] if anchors[node] else max(kept[node, levels], below[node, levels])
            below[parent[node], levels] += best
    return kept


@kernel
def _grant(parent: Ints, values: NDArray[np.float64], anchors: Flags, prices: Floats) -> Ints:
    """Per category: the levels that pay best, 0 where dissolving it pays better, or -1 below one that is kept."""
    granted = np.zeros(len(parent), np.int32)
    dissolved = np.zeros(len(parent))
    for node in range(len(parent) - 1, -1, -1):
        best = dissolved[node]
        if anchors[node]:
            best, granted[node] = -np.inf, max(len(prices) - 1, 1)
        for levels in range(1, len(prices)):
            if values[node, levels] - prices[levels] > best:
                best, granted[node] = values[node, levels] - prices[levels], levels
        if parent[node] >= 0:
            dissolved[parent[node]] += best
    for node in range(len(parent)):
        if parent[node] >= 0 and granted[parent[node]] != 0:
            granted[node] = -1
    return granted


def trim(tree: Tree, worth: Floats, most: int, width: int) -> Tree:
    """Dissolve the lightest categories until `most` are left, but none whose children would overfill its parent."""
    if not 0 < most < len(tree):
        return tree
    parent, widths = tree.parent.tolist(), tree.children.sizes.tolist()
    dropped = [False] * len(tree)
    excess = len(tree) - most
    waiting: set[int] = set()  # too wide to dissolve so far

    def heir(node: int) -> int:
        while dropped[parent[node]]:
            parent[node] = parent[parent[node]]
        return parent[node]

    order = np.argsort(worth, kind="stable")
    for node in order[~anchored(tree)[order]].tolist():
        waiting.add(node)
        while excess and node in waiting and widths[heir(node)] + widths[node] - 1 <= width:
            waiting.remove(node)
            dropped[node] = True
            widths[heir(node)] += widths[node] - 1
            excess -= 1
            node = heir(node)
    return tree.without(np.array(dropped))
