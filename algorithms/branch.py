"""Taking a subtree out as a tree of its own, and putting another in its place."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Ints, Longs, Rows, positions_in
from algorithms.tree import ROOT, Tree


@dataclass(frozen=True, eq=False)
class Branch:
    """A category and all beneath it. Inside the branch, a product is its position in `products`."""

    whole: Tree
    category: int

    @cached_property
    def span(self) -> Longs:
        """Its categories, as positions in the whole tree."""
        return np.arange(self.category, self.whole.end[self.category])

    @cached_property
    def products(self) -> Ints:
        if self.category == ROOT:
            return np.arange(self.whole.product_count, dtype=np.int32)
        return self.whole.products(self.category)

    @cached_property
    def numbers(self) -> Ints:
        """Per product of the whole tree, its position in `products`, or -1."""
        return positions_in(self.products, self.whole.product_count)

    @cached_property
    def tree(self) -> Tree:
        if self.category == ROOT:
            return self.whole
        parent = np.maximum(self.whole.parent[self.span] - self.category, -1).astype(np.int32)
        own = self.cut(self.whole.own.take(self.span))
        return Tree(parent, own, self.whole.labels.take(self.span), len(self.products))

    def cut(self, products: Rows) -> Rows:
        """Rows of the whole tree's products, cut down to those of the branch and numbered as there."""
        if self.category == ROOT:
            return products
        inside = products.among(self.numbers >= 0)
        return Rows(inside.offsets, self.numbers[inside.values])

    def replaced_by(self, tree: Tree) -> Tree:
        """The whole tree, with this in place of the branch's own. The category itself keeps its labels."""
        whole, start, end = self.whole, self.category, self.span[-1] + 1
        before, after = np.arange(start), np.arange(end, len(whole))
        later = whole.parent[after] + (whole.parent[after] >= end) * (len(tree) - len(self.span))
        parent = np.concatenate((whole.parent[: start + 1], tree.parent[1:] + start, later)).astype(np.int32)
        inside = Rows(tree.own.offsets, self.products[tree.own.values])
        own = Rows.stack([whole.own.take(before), inside, whole.own.take(after)])
        labels = whole.labels.take(np.arange(start + 1)) + tree.labels.take(np.arange(1, len(tree)))
        return Tree(parent, own, labels + whole.labels.take(after), whole.product_count)
