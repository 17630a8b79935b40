"""Putting new categories between a crowded category and its contents, from the top down."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs, Rows
from algorithms.publishing.clues import Clues, samples_of
from algorithms.publishing.crowd import COMFORTABLE, LONG, NONE, TINY, Crowd
from algorithms.publishing.limits import Limits, levels_needed, needs_of
from algorithms.publishing.splits import Split, splits, without_strays
from algorithms.publishing.subjects import Subjects
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, ROOT_NAME, Labels, Tree


def group(
    tree: Tree, clues: Clues, settings: BuildSettings, appeal: Floats, given: Longs, divisible: Flags, first_id: int
) -> Tree:
    """Group every level that is too wide, in a tree that `limits.prune` has passed.

    The `divisible` entries of `tree.own` are grouped too. `given` are the ids of the categories that no search named.
    Siblings end up in order of falling appeal.
    """
    grouping = _Grouping(tree, clues, settings, appeal, given)
    loose = Rows(tree.own.offsets, np.arange(len(divisible), dtype=np.int32)).keep(divisible)
    widths = tree.children.sizes
    for node in np.flatnonzero((widths > 0) | (loose.sizes > 0)).tolist():
        children = tree.children[node]
        grouping.budgets[children] = grouping.budgets[node] - 1
        if not tree.sealed[node] and (widths[node] > grouping.limits.width or loose.sizes[node]):
            grouping.organise(node, children, loose[node])
    return grouping.result(first_id)


class _Task(NamedTuple):
    """What is to hang from one category, with the levels and the links that it may use."""

    node: int
    trail: tuple[str, ...]
    categories: Ints
    entries: Ints  # of `tree.own.values`
    budget: int
    room: int


class _Grouping:
    def __init__(self, tree: Tree, clues: Clues, settings: BuildSettings, appeal: Floats, given: Longs) -> None:
        self.tree, self.clues, self.settings, self.limits = tree, clues, settings, Limits.of(settings)
        self.samples = samples_of(tree)
        searched = (tree.labels.names != "") & ~np.isin(tree.labels.ids, given)
        self.subjects = Subjects.of(tree, searched, self.samples, clues)
        self.needs = needs_of(tree, self.limits.width)
        self.budgets = np.full(len(tree), self.limits.depth)  # the levels allowed below each category
        self.parent = tree.parent.copy()
        self.homes = tree.own.owners()  # per entry of `tree.own.values`
        self.appeal = appeal
        self.new: list[tuple[int, str, float]] = []  # parent, name and appeal of each group

    def organise(self, node: int, children: Ints, entries: Ints) -> None:
        tree = self.tree
        free = children[~tree.frozen[children]]
        room = max(self.limits.width - (len(children) - len(free)), 1)
        trail = tuple(tree.labels.names[tree.path(node)])
        # Leftovers are sorted down to a page. What a search has gathered is only cut down to a bearable length.
        short = self.settings.page_size * (1 if node == ROOT else LONG)
        pending = [_Task(node, trail, free, entries, int(self.budgets[node]), room)]
        while pending:
            pending += self._divide(pending.pop(), short)

    def _divide(self, task: _Task, short: int) -> list[_Task]:
        """Hang the categories and products from their node, and return the groups that were made for them."""
        node, trail, categories, entries, budget, room = task
        self.parent[categories], self.budgets[categories], self.homes[entries] = node, budget - 1, node
        tall = self.needs[categories] >= budget - 1
        categories, room = categories[~tall], room - int(tall.sum())
        is_root = trail == (ROOT_NAME,)
        bearable = len(categories) <= min(room, COMFORTABLE) and len(entries) <= (0 if is_root else short)
        if budget < 1 or room < 1 or bearable:
            return []
        split = self._choose(trail, categories, entries, budget, room)
        made, width = [], self.limits.width
        for number, name in enumerate(split.names):
            held = np.flatnonzero(split.groups == number)
            count = np.searchsorted(held, len(categories))
            inside, loose = categories[held[:count]], entries[held[count:] - len(categories)]
            if len(loose) >= (1 if is_root else TINY) or len(inside) > 1:
                appeal = self.appeal[inside].sum() + len(loose) / max(self.tree.product_count, 1)
                last = number >= len(split.names) - split.trailing
                self.new.append((node, name, -number if last else appeal))
                made.append(_Task(len(self.tree) + len(self.new) - 1, (*trail, name), inside, loose, budget - 1, width))
        return made

    def _choose(self, trail: tuple[str, ...], categories: Ints, entries: Ints, budget: int, room: int) -> Split:
        """The best split that leaves every group able to meet the limits."""
        products = self.tree.own.values[entries]
        samples = Rows.stack([self.samples.take(categories), Rows(np.arange(len(products) + 1), products)])
        sizes = np.append(self.tree.sizes[categories], np.ones(len(products), np.int64))
        names, subjects = self.tree.labels.names[categories], self.subjects.take(categories)
        crowd = Crowd(self.clues, self.settings, trail, names, subjects, self.appeal[categories], samples, sizes)
        needs, width = self.needs[categories], self.limits.width
        best = None
        for proposed in splits(crowd, room):
            best = best or proposed
            split = self._without_overflow(proposed, needs, budget - 1)
            if split.links(crowd) <= room and (np.ptp(split.groups) > 0 or split.groups[0] == NONE):
                return without_strays(crowd, split) if crowd.is_root else split
        wished = best.groups if best else np.full(len(crowd), NONE, np.int32)
        if len(categories) <= room:
            return Split(np.full(len(crowd), NONE, np.int32), [])
        bins = self._packed(needs, wished[: len(needs)], levels_needed(needs.tolist(), width, width - room) - 1)
        followed = np.full(wished.max() + 2, NONE, np.int32)  # loose products follow the categories of their group
        followed[wished[: len(needs)]] = bins
        return Split(np.append(bins, followed[wished[len(needs) :]]), [""] * (bins.max() + 1))

    def _without_overflow(self, split: Split, needs: Ints, budget: int) -> Split:
        """Each group that would need more levels than the budget is cut into several, which are named later."""
        if levels_needed(needs.tolist(), self.limits.width) <= budget:
            return split
        groups, names = split.groups.copy(), list(split.names)
        for number in range(len(split.names)):
            held = np.flatnonzero(split.groups[: len(needs)] == number)
            if levels_needed(needs[held].tolist(), self.limits.width) > budget:
                bins = self._packed(needs[held], groups[held], budget)
                groups[held] = np.where(bins == 0, number, len(names) + bins - 1)
                names += [""] * bins.max()
        return Split(groups, names, split.trailing + len(names) - len(split.names))

    def _packed(self, needs: Ints, order: Ints, budget: int) -> Ints:
        """Fill as few groups as can be. The tallest go first, so no group is left with a gap."""
        width = self.limits.width
        capacity = width**budget
        bins = np.empty(len(needs), np.int32)
        filled = 0
        for item in np.lexsort((order, -needs)).tolist():
            bins[item] = filled // capacity
            filled += width ** int(needs[item])
        return bins

    def result(self, first_id: int) -> Tree:
        tree = self.tree
        parents, names, appeals = zip(*self.new, strict=True) if self.new else ((), (), ())
        own = Rows.from_pairs(self.homes, tree.own.values, len(tree) + len(names))
        labels = tree.labels + Labels.named(list(names), first_id)
        parent = np.append(self.parent, np.array(parents, np.int32))
        return Tree.assemble(parent, own, tree.product_count, labels, rank=-np.append(self.appeal, appeals))
