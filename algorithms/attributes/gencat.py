"""The choices of GENCAT (section III-A), and of C4.5, with which the paper compares it.

Rebuild(T, v, a) gives each group the part of T that holds its products, and a part of a part of T is a part of T. So
Improve never has to make the rebuilt trees: from the top down, each node takes the attribute whose groups cost least
in the tree that it started with.
"""

import math

import numpy as np

from algorithms.arrays import Floats, Ints, Longs
from algorithms.attributes.growth import LEAF, Chooser, Forest, Nodes
from algorithms.attributes.splits import Tally, is_imposed, listing_cost, partition, survey
from algorithms.attributes.table import Table
from algorithms.compiled import kernel, lean_step

_ROWS, _BRANCHES, _WAITING, _WEIGHT, _BELOW, _LINKS = range(6)  # what `_cost_within` sums per node


def arbitrary(seed: int) -> Chooser:
    """For the initial tree: any attribute that separates the products."""
    random = np.random.default_rng(seed)
    return lambda table, tally, rows, nodes: _draw(table, tally, rows, nodes, random.random(len(nodes.begins)))


def improving(tree: Forest, longest_leaf: int = 0) -> Chooser:
    """One pass of Improve over a tree. Up to `longest_leaf` rows stay together where no split costs less."""
    sums = np.zeros((len(tree.parent), 6))
    return lambda table, tally, rows, nodes: _improve(
        table, tally, rows, nodes, tree.parent, tree.link_costs, tree.homes, sums, longest_leaf
    )


@kernel
def _draw(table: Table, tally: Tally, rows: Ints, nodes: Nodes, draws: Floats) -> Longs:
    chosen = np.empty(len(draws), np.int64)
    for node in range(len(chosen)):
        count = survey(table, tally, rows[nodes.begins[node] : nodes.ends[node]], np.int64(0), len(table.ranged))
        chosen[node] = tally.choices[int(draws[node] * count)] if count else LEAF
    return chosen


@kernel
def largest_gain(table: Table, tally: Tally, rows: Ints, nodes: Nodes) -> Longs:
    """C4.5. Each product is a class of its own, so every gain ratio is 1 and the plain gain decides."""
    chosen = np.empty(len(nodes.begins), np.int64)
    for node in range(len(chosen)):
        chosen[node], least = LEAF, np.inf
        held = rows[nodes.begins[node] : nodes.ends[node]]
        for attribute in tally.choices[: survey(table, tally, held, np.int64(0), len(table.ranged))]:
            entropy_left = 0.0
            for index in range(table.first[attribute], table.first[attribute] + tally.seen_counts[attribute]):
                count = tally.counts[tally.seen[index]]
                entropy_left += count * math.log(max(count, 1))
            if entropy_left < least:
                chosen[node], least = attribute, entropy_left
    return chosen


@lean_step
def _cost_within(table: Table, rows: Ints, parent: Longs, link_costs: Floats, homes: Longs, sums: Floats) -> float:
    """The cost of a tree cut down to these rows, in time linear in the nodes that hold them. `sums` stays zero."""
    for row in rows:
        node = homes[row]
        new = sums[node, _ROWS] == 0
        sums[node, _BELOW] += table.click * table.weights[row] * (1 + int(sums[node, _ROWS]) // table.page_size)
        sums[node, _WEIGHT] += table.weights[row]
        sums[node, _ROWS] += 1
        while new and parent[node] >= 0:
            node = parent[node]
            new = sums[node, _BRANCHES] == 0
            sums[node, _BRANCHES] += 1
            sums[node, _WAITING] += 1
    cost = 0.0
    for row in rows:
        node = homes[row]
        while node >= 0 and sums[node, _ROWS] and not sums[node, _WAITING]:
            count, weight, above = sums[node, _ROWS], sums[node, _WEIGHT], parent[node]
            cost = sums[node, _BELOW] + (sums[node, _LINKS] if sums[node, _BRANCHES] > 1 else 0.0)
            if count <= table.page_size:
                cost = table.click * weight if count > 1 else 0.0
            for column in range(6):
                sums[node, column] = 0.0
            if above >= 0:
                sums[above, _ROWS] += count
                sums[above, _WEIGHT] += weight
                sums[above, _BELOW] += cost
                sums[above, _LINKS] += weight * link_costs[node]
                sums[above, _WAITING] -= 1
            node = above
    return cost


@kernel
def _improve(
    table: Table,
    tally: Tally,
    rows: Ints,
    nodes: Nodes,
    parent: Longs,
    link_costs: Floats,
    homes: Longs,
    sums: Floats,
    longest_leaf: int,
) -> Longs:
    chosen = np.empty(len(nodes.begins), np.int64)
    grouped, links, ends = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    for node in range(len(chosen)):
        chosen[node], least = LEAF, np.inf
        held = rows[nodes.begins[node] : nodes.ends[node]]
        count = survey(table, tally, held, np.int64(0), len(table.ranged))
        if len(held) <= longest_leaf and not is_imposed(table, tally, count):
            least = listing_cost(table, held)
        for attribute in tally.choices[:count]:
            for index in range(len(held)):
                grouped[index] = held[index]
            cost, begin = 0.0, 0
            for link in range(partition(table, tally, grouped[: len(held)], np.int64(attribute), links, ends)):
                cost += tally.tolls[links[link]]
                if cost < least and ends[link] - begin > 1:
                    cost += _cost_within(table, grouped[begin : ends[link]], parent, link_costs, homes, sums)
                begin = ends[link]
            if cost < least:
                chosen[node], least = attribute, cost
    return chosen
