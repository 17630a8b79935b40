"""Scoring a tree against sets: the objective of section 2.1."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Floats, Ints, Longs, Rows
from algorithms.compiled import kernel
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import KINDS, CoverTest, similarity
from algorithms.settings import Yardstick
from algorithms.tree import Tree


@dataclass(frozen=True, eq=False)
class Coverage:
    """How each set fares in a tree: parallel arrays, one entry per set."""

    category: Ints  # the most similar one, the lowest of equals; the root for an empty set
    shared: Longs  # products in both the set and that category
    set_sizes: Longs
    category_sizes: Longs
    similarity: Floats
    covered: Flags
    weights: Floats  # 0 for an empty set
    earned: Floats

    @property
    def score(self) -> float:
        """The share of the weight that the tree earns: "demand covered"."""
        total = self.weights.sum()
        return float(self.earned.sum() / total) if total else 0.0

    @property
    def precision(self) -> Floats:
        return self.shared / np.maximum(self.category_sizes, 1)

    @property
    def recall(self) -> Floats:
        return self.shared / np.maximum(self.set_sizes, 1)


def overlaps(tree: Tree, products: Rows) -> sparse.csr_array:
    """Sets by categories: how many products they share, wherever that is not zero. Columns are not sorted.

    Takes time linear in the sets' sizes plus the entries returned.
    """
    homes, forks = tree.homes, tree.forks
    only_home = np.where(homes.sizes == 1, np.append(homes.values, -1)[homes.offsets[:-1]], -1).astype(np.int32)
    offsets, categories, shared = _overlaps(
        products.offsets,
        products.values,
        tree.parent,
        only_home,
        homes.offsets,
        homes.values,
        forks.offsets,
        forks.values,
    )
    return sparse.csr_array((shared, categories, offsets.astype(np.int32)), shape=(len(products), len(tree)))


def members(tree: Tree) -> Rows:
    """Per category, the products at or beneath it."""
    each_alone = Rows(np.arange(tree.product_count + 1), np.arange(tree.product_count, dtype=np.int32))
    return Rows.from_matrix(overlaps(tree, each_alone).T)


def measure(tree: Tree, sets: Sets, yardstick: Yardstick) -> Coverage:
    """Find each set's most similar category, and whether it covers the set."""
    return from_overlaps(overlaps(tree, sets.products), tree.sizes, sets, yardstick)


def from_overlaps(shared: sparse.csr_array, category_sizes: Longs, sets: Sets, yardstick: Yardstick) -> Coverage:
    """`measure`, for categories known only by their sizes and their overlaps with the sets."""
    set_sizes = sets.products.sizes
    category, best_shared, best = _most_similar(
        KINDS[yardstick.similarity],
        shared.indptr.astype(np.int64),
        shared.indices.astype(np.int32, copy=False),
        shared.data.astype(np.int32, copy=False),
        set_sizes,
        category_sizes,
    )
    best_sizes = category_sizes[category]
    covered = (CoverTest.of(sets, yardstick).slack(best_shared, best_sizes) >= 0) & (set_sizes > 0)
    weights = sets.weights * (set_sizes > 0)
    earned = weights * covered * (best if yardstick.graded else 1)
    return Coverage(category, best_shared, set_sizes, best_sizes, best, covered, weights, earned)


@kernel
def _most_similar(
    kind: int, offsets: Longs, categories: Ints, shared: Ints, set_sizes: Longs, category_sizes: Longs
) -> tuple[Ints, Longs, Floats]:
    best_category = np.zeros(len(set_sizes), np.int32)
    best_shared = np.zeros(len(set_sizes), np.int64)
    best = np.zeros(len(set_sizes))
    for row in range(len(set_sizes)):
        for entry in range(offsets[row], offsets[row + 1]):
            category = categories[entry]
            value = similarity(kind, np.int64(shared[entry]), set_sizes[row], category_sizes[category])
            if value > best[row] or (value == best[row] and category > best_category[row]):
                best[row], best_category[row], best_shared[row] = value, category, shared[entry]
    return best_category, best_shared, best


@kernel
def _overlaps(
    offsets: Longs,
    products: Ints,
    parent: Ints,
    only_home: Ints,
    home_offsets: Longs,
    homes: Ints,
    fork_offsets: Longs,
    forks: Ints,
) -> tuple[Longs, Ints, Ints]:
    count = np.zeros(len(parent), np.int32)
    seen_by = np.full(len(parent), -1, np.int32)
    met = np.empty(len(parent), np.int32)  # the categories met by one set, each after its parent
    row_offsets = np.zeros(len(offsets), np.int64)
    found = np.empty((2, len(parent)), np.int32)
    for row in range(len(offsets) - 1):
        met_count = 0
        for product in products[offsets[row] : offsets[row + 1]]:
            home = only_home[product]
            if home >= 0:
                count[home] += 1
                if seen_by[home] != row:
                    met_count = _meet(home, row, parent, seen_by, met, met_count)
                continue
            for entry in range(home_offsets[product], home_offsets[product + 1]):
                count[homes[entry]] += 1
                met_count = _meet(homes[entry], row, parent, seen_by, met, met_count)
            for entry in range(fork_offsets[product], fork_offsets[product + 1]):
                count[forks[entry]] -= 1
        start = row_offsets[row]
        row_offsets[row + 1] = start + met_count
        if start + met_count > found.shape[1]:
            found = _doubled(found)
        for index in range(met_count - 1, -1, -1):
            node = met[index]
            found[0, start + index], found[1, start + index] = node, count[node]
            if parent[node] >= 0:
                count[parent[node]] += count[node]
            count[node] = 0
    return row_offsets, found[0, : row_offsets[-1]], found[1, : row_offsets[-1]]


@kernel
def _meet(node: int, row: int, parent: Ints, seen_by: Ints, met: Ints, met_count: int) -> int:
    """Append the part of a branch that this set has not met yet, top first."""
    first = met_count
    while node >= 0 and seen_by[node] != row:
        seen_by[node] = row
        met[met_count] = node
        met_count += 1
        node = parent[node]
    for step in range((met_count - first) // 2):
        met[first + step], met[met_count - 1 - step] = met[met_count - 1 - step], met[first + step]
    return met_count


@kernel
def _doubled(table: Ints) -> Ints:
    larger = np.empty((2, 2 * table.shape[1]), np.int32)
    for column in range(table.shape[1]):
        larger[0, column], larger[1, column] = table[0, column], table[1, column]
    return larger
