"""Choosing attributes by dynamic programming over subsets of the products, with a memo and bounds.

A node tries only the `width` attributes that give the most information for their links' cost. A width of 1 is
greedy, and with every attribute the result is optimal.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from algorithms.arrays import Floats, Ints, Longs
from algorithms.attributes.growth import LEAF, Nodes
from algorithms.attributes.splits import Tally, is_imposed, listing_cost, partition, sort_by, survey
from algorithms.attributes.table import Table
from algorithms.compiled import Index, kernel, lean_step

_TOO_DEAR = -2  # in place of an attribute: the cost is only known to reach the one noted


class Search(NamedTuple):
    """The memo forgets a subset when another takes its slot, which costs time and nothing else."""

    row_keys: Longs  # random; a subset's key is the sum of its rows'
    keys: Longs  # per slot
    costs: Floats
    attributes: Ints
    floors: Floats  # per row, its weight times the cheapest click that it can meet
    links: Ints  # this and the next two are stacks, of which each call uses the start and passes on the rest
    ends: Ints
    bounds: Floats
    scores: Floats  # per attribute
    longest_leaf: int  # rows that stay together, where paging through them costs less than any split
    work: Longs  # one entry: the cells that may still be read before the search turns greedy

    @classmethod
    def of(cls, table: Table, levels: int, slots: int, work: int, longest_leaf: int = 0) -> Self:
        """`slots` is a power of two."""
        rows, attributes = table.values.shape
        cheapest = np.full(rows, table.click)
        for values in table.values.T:
            np.minimum(cheapest, table.costs[values], out=cheapest)
        stack = rows + (levels + 1) * (attributes + 1)
        return cls(
            np.random.default_rng(0).integers(-(2**63), 2**63, size=(rows,)),
            np.zeros(slots, np.int64),
            np.zeros(slots),
            np.zeros(slots, np.int32),
            cheapest * table.weights,
            np.zeros(stack, np.int32),
            np.zeros(stack, np.int32),
            np.zeros(stack),
            np.zeros(attributes),
            longest_leaf,
            np.array([work]),
        )


@lean_step
def _rank(table: Table, tally: Tally, rows: Ints, ranked: Ints, bounds: Floats, scores: Floats) -> int:
    """List the attributes that may split the rows, most promising first. `bounds` gets each one's least cost."""
    count = survey(table, tally, rows, np.int64(0), len(table.ranged))
    total = 0.0
    for row in rows:
        total += table.weights[row]
    needed = math.log(len(rows) / table.page_size) + 1 if table.page_size > 1 else np.inf
    for choice in range(count):
        attribute = ranked[choice] = tally.choices[choice]
        toll = listing = information = 0.0
        for index in range(table.first[attribute], table.first[attribute] + tally.seen_counts[attribute]):
            link = tally.seen[index]
            size, weight = tally.counts[link], tally.weights[link]
            if size:
                toll += tally.tolls[link]
                listing += weight * table.click if 1 < size <= table.page_size else 0.0
                information += weight * min(math.log(total / weight), needed)
        bounds[attribute], scores[attribute] = toll + listing, information / toll
    sort_by(ranked[:count], scores, -1.0)
    return count


@lean_step
def _solve(
    table: Table, tally: Tally, search: Search, rows: Ints, levels: int, width: int, limit: float, top: Index
) -> tuple[float, Index]:
    """The least cost of rows that overflow a page, and the attribute that gives it; _TOO_DEAR if not below `limit`."""
    key = min(levels, len(rows))
    for row in rows:
        key += search.row_keys[row]
    slot = key & (len(search.keys) - 1)
    if search.keys[slot] == key and (search.attributes[slot] != _TOO_DEAR or search.costs[slot] >= limit):
        return search.costs[slot], np.int64(search.attributes[slot])
    links, ends, bounds = search.links, search.ends, search.bounds
    count = _rank(table, tally, rows, links[top:], bounds[top:], search.scores) if levels else 0
    search.work[0] -= len(rows) * len(table.ranged)
    best, chosen = limit, np.int64(_TOO_DEAR)
    if not count or (len(rows) <= search.longest_leaf and not is_imposed(table, tally, count)):
        listing = listing_cost(table, rows)
        if listing < limit or not count:
            best, chosen = listing, np.int64(LEAF)
    first = top + len(table.ranged)
    for choice in range(min(count, width)):
        attribute = np.int64(links[top + choice])
        if bounds[top + attribute] >= best or (choice and search.work[0] < 0):
            continue
        if choice:
            survey(table, tally, rows, attribute, attribute + 1)
        last = first + partition(table, tally, rows, attribute, links[first:], ends[first:])
        cost, begin = bounds[top + attribute], 0
        for link in range(first, last):
            bounds[link] = 0.0
            if ends[link] - begin > table.page_size:
                for index in range(begin, ends[link]):
                    bounds[link] += search.floors[rows[index]]
            cost, begin = cost + bounds[link], ends[link]
        begin = 0
        for link in range(first, last):
            if bounds[link] and cost < best:
                cost -= bounds[link]
                below, how = _solve(
                    table, tally, search, rows[begin : ends[link]], levels - 1, width, best - cost, last
                )
                cost = np.inf if how == _TOO_DEAR else cost + below
            begin = ends[link]
        if cost < best:
            best, chosen = cost, attribute
    search.keys[slot], search.costs[slot], search.attributes[slot] = key, best, chosen
    return best, chosen


@kernel
def best_attributes(
    table: Table, tally: Tally, rows: Ints, nodes: Nodes, search: Search, width: int, largest: int
) -> Longs:
    """Search the nodes of at most `largest` rows, and be greedy on the others. The rows within a node get shuffled."""
    chosen = np.empty(len(nodes.begins), np.int64)
    for node in range(len(chosen)):
        held = rows[nodes.begins[node] : nodes.ends[node]]
        if len(held) <= largest and search.work[0] >= 0:
            chosen[node] = _solve(table, tally, search, held, nodes.levels[node], width, np.inf, np.int64(0))[1]
        else:
            count = _rank(table, tally, held, search.links, search.bounds, search.scores)
            chosen[node] = search.links[0] if count else LEAF
    return chosen
