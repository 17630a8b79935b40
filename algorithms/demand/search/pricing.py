"""What it costs to move a chunk, in weight that might be lost.

Slack that a cover has to spare is cheap, and dearer as it runs out. Slack that it does not have costs the
`breach` price, which rises each time the cover must be mended, as in an auction. Where a cover earns its similarity,
the change in that counts too.
"""

import random

import numpy as np

from algorithms.compiled import inlined_step, lean_step, widened
from algorithms.demand.search.state import ROOT, State, graded_worth, mark_holders, worth

ANYWHERE, INSIDE, OUTSIDE = map(widened, range(3))
COMFORT, GRADED_COMFORT = 0.035, 0.001
CUSHION = 0.1  # of the budget: keeps the last unit of spare slack cheaper than a breach


@inlined_step
def open_bidding(state: State, node: int) -> None:
    """Give a node its starting price, if this attempt has not met it yet."""
    record = state.nodes[node]
    if record.priced_at != state.run[0].attempt:
        record.priced_at, record.mends = state.run[0].attempt, 0
        record.breach = record.stake / record.fatal * (0.35 + 1.3 * random.random())


@inlined_step
def _cost(state: State, node: int, products: int, holders: int, buyer: int) -> float:
    record = state.nodes[node]
    change = products * (record.gain if record.holds_at == holders else -record.loss)
    cost, comfort = 0.0, COMFORT
    if state.run[0].graded:
        cost = worth(state, node) - graded_worth(state, node, record.slack + change, record.held + products)
        comfort = GRADED_COMFORT
    if node == buyer:
        return cost
    spare = max(record.slack, 0) + CUSHION * record.budget + record.gain
    cost -= change * comfort * record.stake / spare
    shortfall = max(-record.slack - change, 0) - max(-record.slack, 0)
    if shortfall:
        open_bidding(state, node)
        cost += record.breach * shortfall
    return cost


@lean_step
def best_home(state: State, chunk: int, buyer: int, side: int, inside: int) -> tuple[int, float]:
    """The cheapest home for a chunk, and the cost to every cover but the buyer's of moving it there.

    `side` limits the choice to the nodes that have the mark `inside`, or to the others.
    """
    nodes, record = state.nodes, state.chunks[chunk]
    stamp = mark_holders(state, chunk)
    node, leaving, steps = record.home, 0.0, 0
    while True:
        nodes[node].path_at, nodes[node].leaving = stamp, leaving
        if node == ROOT:
            break
        leaving += _cost(state, node, -record.size, stamp, buyer)
        node, steps = nodes[node].parent, steps + 1
    best, least = ROOT, np.inf if side == INSIDE else leaving
    # A home whose set lacks the chunk is never better than the nearest ancestor whose set has it.
    for link in range(record.begin, record.end):
        home = state.links[link]
        if nodes[home].parent < 0 or (side != ANYWHERE and (nodes[home].inside_at == inside) != (side == INSIDE)):
            continue
        node, cost = home, 0.0
        while nodes[node].path_at != stamp:
            cost += _cost(state, node, record.size, stamp, buyer)
            node, steps = nodes[node].parent, steps + 1
        if cost + nodes[node].leaving < least:
            best, least = home, cost + nodes[node].leaving
    state.run[0].work += 2 * steps
    return best, least
