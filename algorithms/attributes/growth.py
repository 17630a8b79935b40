"""Growing a tree from the top, one level at a time. Builders differ only in how they choose a node's attribute."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints, Longs
from algorithms.attributes.splits import Tally, partition, survey
from algorithms.attributes.table import Table
from algorithms.compiled import kernel

LEAF = -1  # in place of an attribute


class Nodes(NamedTuple):
    """Parallel arrays. A node holds `rows[begin:end]`."""

    begins: Longs
    ends: Longs
    levels: Longs  # how many more there may be beneath it

    def take(self, nodes: Longs) -> Nodes:
        return Nodes(*(column[nodes] for column in self))


class Forest(NamedTuple):
    """A forest whose roots are the nodes that it grew from. They come first, and every parent before its children."""

    parent: Longs  # -1 for a root
    leaders: Ints  # the value that leads the link to each node
    lows: Floats  # where that link's range starts
    link_costs: Floats
    homes: Longs  # per row, its leaf
    cost: float


Chooser = Callable[[Table, Tally, Ints, Nodes], Longs]  # per node an attribute, or LEAF; may reorder a node's rows


def grow(table: Table, roots: Nodes, choose: Chooser) -> Forest:
    """The roots share out the table's rows, which stand most popular first in each."""
    rows, tally = np.arange(len(table.weights), dtype=np.int32), Tally.of(table)
    count = len(roots.begins)
    parts: list[tuple[Longs, Ints, Floats, Floats]]
    parts = [(np.full(count, -1), np.full(count, -1, np.int32), np.zeros(count), np.zeros(count))]
    nodes, first = roots, 0
    leaf_at = np.repeat(np.arange(count), roots.ends - roots.begins)  # per position in `rows`
    while len(wide := np.flatnonzero((nodes.ends - nodes.begins > table.page_size) & (nodes.levels > 0))):
        parents = nodes.take(wide)
        attributes = choose(table, tally, rows.copy(), parents)
        above, begins, ends, leaders, lows, costs = _divide(table, tally, rows, parents, attributes, leaf_at, count)
        parts.append((first + wide[above], leaders, lows, costs))
        nodes, first, count = Nodes(begins, ends, parents.levels[above] - 1), count, count + len(above)
    parent, leaders, lows, link_costs = map(np.concatenate, zip(*parts, strict=True))
    homes = np.empty_like(leaf_at)
    homes[rows] = leaf_at
    return Forest(parent, leaders, lows, link_costs, homes, _cost(table, rows, leaf_at, parent, link_costs))


@kernel
def _divide(
    table: Table, tally: Tally, rows: Ints, nodes: Nodes, attributes: Longs, leaf_at: Longs, first_number: int
) -> tuple[Longs, Longs, Longs, Ints, Floats, Floats]:
    """Split each node by its attribute. Returns the children's parents, begins, ends, leaders, lows and link costs."""
    above, begins, ends = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    leaders, cuts = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    lows, costs = np.empty(len(rows)), np.empty(len(rows))
    count = 0
    for node in range(len(attributes)):
        attribute, begin = attributes[node], nodes.begins[node]
        if attribute == LEAF:
            continue
        held = rows[begin : nodes.ends[node]]
        survey(table, tally, held, attribute, attribute + 1)
        for link in range(partition(table, tally, held, attribute, leaders[count:], cuts[count:])):
            leader = leaders[count]
            above[count], begins[count], ends[count] = node, ends[count - 1] if link else begin, begin + cuts[count]
            lows[count], costs[count] = tally.lows[leader], tally.tolls[leader] / tally.weights[leader]
            for position in range(begins[count], ends[count]):
                leaf_at[position] = first_number + count
            count += 1
    return above[:count], begins[:count], ends[:count], leaders[:count], lows[:count], costs[:count]


def _cost(table: Table, rows: Ints, leaf_at: Longs, parent: Longs, link_costs: Floats) -> float:
    starts = np.flatnonzero(np.diff(leaf_at, prepend=-1))
    sizes = np.diff(starts, append=len(rows))
    clicks = (np.arange(len(rows)) - np.repeat(starts, sizes)) // table.page_size + np.repeat(sizes > 1, sizes)
    weights = table.weights[rows]
    cost = table.click * (weights * clicks).sum()
    nodes, passing = leaf_at[starts], np.add.reduceat(weights, starts)
    while len(nodes):
        cost += (passing * link_costs[nodes]).sum()
        inner = parent[nodes] >= 0
        nodes, passing = parent[nodes[inner]], passing[inner]
    return float(cost)
