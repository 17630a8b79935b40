"""The compiled walks behind `Tree`. All but `preorder` take a `parent` array that is in preorder."""

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs
from algorithms.compiled import kernel


@kernel
def preorder(parent: Ints, siblings: Longs) -> Ints:
    """The categories that the root reaches, in preorder."""
    first_child = np.full(len(parent), -1, np.int32)
    next_sibling = np.full(len(parent), -1, np.int32)
    node = 0
    for index in range(len(parent) - 1, -1, -1):
        child = siblings[index]
        if parent[child] < 0:
            node = child
        else:
            next_sibling[child] = first_child[parent[child]]
            first_child[parent[child]] = child
    order = np.empty(len(parent), np.int32)
    count = 0
    while node >= 0:
        order[count] = node
        count += 1
        if first_child[node] >= 0:
            node = first_child[node]
            continue
        while parent[node] >= 0 and next_sibling[node] < 0:
            node = parent[node]
        node = next_sibling[node]
    return order[:count]


@kernel
def sum_upward(parent: Ints, values: Floats) -> Floats:
    """Add each value to those of all its ancestors, in place."""
    for node in range(len(parent) - 1, 0, -1):
        values[parent[node]] += values[node]
    return values


@kernel
def sum_downward(parent: Ints, values: Floats) -> Floats:
    """Add each value to those of all its descendants, in place."""
    for node in range(1, len(parent)):
        values[node] += values[parent[node]]
    return values


@kernel
def nearest_flagged(parent: Ints, flagged: Flags) -> Ints:
    nearest = np.zeros(len(parent), np.int32)
    for node in range(1, len(parent)):
        nearest[node] = node if flagged[node] else nearest[parent[node]]
    return nearest


@kernel
def common_ancestors(parent: Ints, end: Ints, offsets: Longs, homes: Ints) -> tuple[Longs, Ints]:
    """Per row of `homes`, the lowest common ancestor of each two neighbours in it, as offsets and values."""
    fork_offsets = np.zeros(len(offsets), np.int64)
    forks = np.empty(len(homes), np.int32)
    count = 0
    for product in range(len(offsets) - 1):
        for entry in range(offsets[product] + 1, offsets[product + 1]):
            node = homes[entry - 1]
            while end[node] <= homes[entry]:
                node = parent[node]
            forks[count] = node
            count += 1
        fork_offsets[product + 1] = count
    return fork_offsets, forks[:count]
