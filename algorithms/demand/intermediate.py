"""Reuniting products that were shared out among siblings: lines 21 to 23 of Algorithm 1."""

from heapq import heapify, heappop, heappush

import numpy as np

from algorithms.arrays import Ints, Longs, Rows
from algorithms.compiled import lean_kernel, lean_step
from algorithms.demand.conflicts import hubs, shared_products
from algorithms.tree import Tree


def with_intermediates(tree: Tree, wanted: Rows) -> Tree:
    """Give a common parent to the two siblings whose sets share the most of the smaller, until none overlap or two are
    left. Category `c` stands for the set `wanted[c]`, and a new one for the union of its children's sets."""
    groups = _Groups(tree, wanted)
    parent = tree.parent.tolist()
    top = list(range(len(tree)))  # per group, its highest category
    sibling_counts = tree.children.sizes.tolist()
    queue = [groups.priority(one, other) for one in top for other in groups.shared[one] if one < other]
    heapify(queue)
    while queue:
        entry = heappop(queue)
        small, large = sorted(entry[2:], key=groups.sizes.__getitem__)
        above = parent[top[large]]
        if small not in groups.shared[large] or sibling_counts[above] <= 2:
            continue
        if entry != (current := groups.priority(small, large)):
            heappush(queue, current)
            continue
        parent[top[small]] = parent[top[large]] = len(parent)
        top[large] = len(parent)
        parent.append(above)
        sibling_counts[above] -= 1
        # Other pairs can only have fallen in priority, which is noticed when they come up.
        for other in groups.merge(small, large):
            heappush(queue, groups.priority(large, other))
    return Tree.assemble(parent, tree.own.padded(len(parent)), tree.product_count)


class _Groups:
    """Unions of siblings' sets, each known by one of its categories. A merge costs as much as the smaller one."""

    def __init__(self, tree: Tree, wanted: Rows) -> None:
        counted = ~hubs(wanted, tree.product_count)
        self.parent = tree.parent
        self.sizes, self.first_sizes = wanted.sizes.tolist(), wanted.sizes.tolist()
        wanted = wanted.among(counted)
        self.claims = wanted.transposed(tree.product_count)
        self.pieces = [[products] for products in wanted]
        self.group_of = np.arange(len(tree), dtype=np.int32)
        self.scratch = np.zeros((3, len(tree)), np.int64)
        self.shared: list[dict[int, int]] = [{} for _ in range(len(tree))]
        overlap = shared_products(wanted, counted)
        siblings = tree.parent[overlap.row] == tree.parent[overlap.col]
        for one, other, count in np.column_stack((*overlap.coords, overlap.data))[siblings].tolist():
            self.shared[one][other] = self.shared[other][one] = count

    def priority(self, one: int, other: int) -> tuple[float, int, int, int]:
        """Lower is sooner. Ties go to the smaller sets, so that nested ones join from the inside out.

        That is by their first sizes: by the current ones, each merge would reorder all the pairs of a large group.
        """
        share = self.shared[one][other] / min(self.sizes[one], self.sizes[other])
        return -share, max(self.first_sizes[one], self.first_sizes[other]), min(one, other), max(one, other)

    def merge(self, small: int, large: int) -> list[int]:
        """Add one group to another, and return the groups with which that now shares more."""
        products = np.concatenate(self.pieces[small])
        claims = self.claims
        fresh, met = _absorb(
            products, small, large, claims.offsets, claims.values, self.parent, self.group_of, self.scratch
        )
        self.pieces[large].append(products[:fresh])
        self.pieces[small].clear()
        self.sizes[large] += self.sizes[small] - self.shared[large][small]
        for other in self.shared[small]:
            del self.shared[other][small]
        self.shared[small].clear()
        others = self.scratch[0, :met].tolist()
        for other, count in zip(others, self.scratch[1, others].tolist(), strict=True):
            self.shared[large][other] = self.shared[other][large] = self.shared[large].get(other, 0) + count
        self.scratch[1:, others] = 0
        return others


@lean_step
def _group(group_of: Ints, category: int) -> int:
    while group_of[category] != category:
        group_of[category] = group_of[group_of[category]]
        category = group_of[category]
    return category


@lean_kernel
def _absorb(
    products: Ints,
    small: int,
    large: int,
    offsets: Longs,
    claimants: Ints,
    parent: Ints,
    group_of: Ints,
    scratch: Longs,
) -> tuple[int, int]:
    """Move the products that are new to the large group to the front, and count them per other sibling group.

    Returns how many products are new and how many groups have some. The scratch rows receive those groups, their
    counts, and the last new product of each.
    """
    fresh = met = 0
    for product in products:
        new = True
        for claim in range(offsets[product], offsets[product + 1]):
            new = new and _group(group_of, claimants[claim]) != large
        if not new:
            continue
        products[fresh] = product
        fresh += 1
        for claim in range(offsets[product], offsets[product + 1]):
            group = _group(group_of, claimants[claim])
            if group != small and parent[group] == parent[large] and scratch[2, group] != fresh:
                if scratch[1, group] == 0:
                    scratch[0, met] = group
                    met += 1
                scratch[1, group] += 1
                scratch[2, group] = fresh
    group_of[small] = large
    return fresh, met
