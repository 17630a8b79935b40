"""Putting new categories between a crowded category and its contents, from the top down."""

import numpy as np

from algorithms.arrays import Floats, Ints, Rows
from algorithms.publishing.clues import Clues, samples_of
from algorithms.publishing.crowd import COMFORTABLE, NONE, Crowd
from algorithms.publishing.limits import Limits, levels_needed, needs_of
from algorithms.publishing.splits import Split, splits
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Labels, Tree


def group(tree: Tree, clues: Clues, settings: BuildSettings, appeal: Floats, first_id: int, subdivide: bool) -> Tree:
    """Group every level that is too wide, in a tree that `limits.prune` has passed.

    With `subdivide`, the root's own products are grouped too. Siblings end up in order of falling appeal.
    """
    grouping = _Grouping(tree, clues, settings, appeal)
    widths = tree.children.sizes
    for node in np.flatnonzero((widths > 0) | (tree.parent < 0)).tolist():
        children = tree.children[node]
        grouping.budgets[children] = grouping.budgets[node] - 1
        if not tree.sealed[node] and (widths[node] > grouping.limits.width or (subdivide and node == ROOT)):
            grouping.organise(node, children, with_products=subdivide)
    return grouping.result(first_id)


class _Grouping:
    def __init__(self, tree: Tree, clues: Clues, settings: BuildSettings, appeal: Floats) -> None:
        self.tree, self.clues, self.settings, self.limits = tree, clues, settings, Limits.of(settings)
        self.samples = samples_of(tree)
        self.needs = needs_of(tree, self.limits.width)
        self.budgets = np.full(len(tree), self.limits.depth)  # the levels allowed below each category
        self.parent = tree.parent.copy()
        self.homes = tree.own.owners()  # per entry of `tree.own.values`
        self.appeal = appeal
        self.new: list[tuple[int, str, float]] = []  # parent, name and appeal of each group

    def organise(self, node: int, children: Ints, with_products: bool) -> None:
        tree = self.tree
        free = children[~tree.frozen[children]]
        entries = np.arange(tree.own.offsets[node], tree.own.offsets[node + 1] if with_products else 0, dtype=np.int32)
        room = max(self.limits.width - (len(children) - len(free)), 1)
        pending = [(node, str(tree.labels.names[node]), free, entries, int(self.budgets[node]), room)]
        while pending:
            pending += self._divide(*pending.pop())

    def _divide(
        self, node: int, name: str, categories: Ints, entries: Ints, budget: int, room: int
    ) -> list[tuple[int, str, Ints, Ints, int, int]]:
        """Hang these categories and products from a node, and return the groups that were made for them."""
        self.parent[categories], self.budgets[categories], self.homes[entries] = node, budget - 1, node
        tall = self.needs[categories] >= budget - 1
        categories, room = categories[~tall], room - int(tall.sum())
        if (
            budget < 1
            or room < 1
            or (len(categories) <= min(room, COMFORTABLE) and len(entries) <= self.settings.page_size)
        ):
            return []
        split = self._choose(name, categories, entries, budget, room)
        items = Rows.from_pairs(split.groups + 1, np.arange(len(split.groups)), len(split.names) + 1)
        made = []
        for number, group_name in enumerate(split.names):
            held = items[number + 1]
            count = np.searchsorted(held, len(categories))
            inside, loose = categories[held[:count]], entries[held[count:] - len(categories)]
            if len(loose) or len(inside) > 1:
                appeal = self.appeal[inside].sum() + len(loose) / max(self.tree.product_count, 1)
                last = number >= len(split.names) - split.trailing
                self.new.append((node, group_name, -number if last else appeal))
                made.append(
                    (len(self.tree) + len(self.new) - 1, group_name, inside, loose, budget - 1, self.limits.width)
                )
        return made

    def _choose(self, name: str, categories: Ints, entries: Ints, budget: int, room: int) -> Split:
        """The best split that leaves every group able to meet the limits."""
        products = self.tree.own.values[entries]
        samples = Rows.stack([self.samples.take(categories), Rows(np.arange(len(products) + 1), products)])
        sizes = np.append(self.tree.sizes[categories], np.ones(len(products), np.int64))
        crowd = Crowd(
            self.clues, self.settings, name, self.tree.labels.names[categories], samples, sizes, self.appeal[categories]
        )
        needs, width = self.needs[categories], self.limits.width
        best = None
        for proposed in splits(crowd, room):
            best = best or proposed
            split = self._without_overflow(proposed, needs, budget - 1)
            if split.links(crowd) <= room and (np.ptp(split.groups) > 0 or split.groups[0] == NONE):
                return split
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
