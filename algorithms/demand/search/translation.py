"""Between a Tree of products and a Solution of chunks."""

import numpy as np

from algorithms.arrays import Rows
from algorithms.demand.coverage import measure
from algorithms.demand.search.instance import UNCOVERED, Instance, Solution
from algorithms.demand.sets import Sets
from algorithms.tree import ROOT, Tree


def to_tree(solution: Solution, chunk_products: Rows, product_count: int) -> Tree:
    """A category for each covered set. Products of no chunk are in the root."""
    nodes = np.append(ROOT, np.flatnonzero(solution.parent != UNCOVERED))
    parent = np.append(-1, nodes.searchsorted(solution.parent[nodes[1:]]))
    home = np.zeros(product_count, np.int32)
    home[chunk_products.values] = nodes.searchsorted(solution.home)[chunk_products.owners()]
    return Tree.assemble(parent, Rows.from_pairs(home, np.arange(product_count), len(nodes)), product_count)


def to_solution(tree: Tree, sets: Sets, instance: Instance, chunk_products: Rows) -> Solution:
    """The sets that a tree covers, nested as there. A chunk follows its first product, so covers may need mending."""
    coverage = measure(tree, sets, instance.yardstick)
    covered = np.flatnonzero(coverage.covered & (coverage.category != ROOT))
    covered = covered[np.lexsort((-sets.products.sizes[covered], coverage.category[covered]))]
    nodes, categories = covered + 1, coverage.category[covered]

    # The sets that one category covers form a chain, the largest on top. What was beneath hangs from its end.
    lowest = np.zeros(len(tree), np.int64)
    lowest[categories] = nodes
    lowest = lowest[tree.nearest(lowest > 0)]
    parent = np.full(len(instance), UNCOVERED)
    parent[nodes] = np.where(np.diff(categories, prepend=-1) == 0, np.roll(nodes, 1), lowest[tree.parent[categories]])

    home = lowest[tree.homes.values[tree.homes.offsets[chunk_products.values[chunk_products.offsets[:-1]]]]]
    strangers = np.flatnonzero(home != ROOT)
    while len(strangers):
        strangers = strangers[instance.shares[home[strangers], strangers] == 0]
        home[strangers] = parent[home[strangers]]
        strangers = strangers[home[strangers] != ROOT]
    return Solution(parent, home)
