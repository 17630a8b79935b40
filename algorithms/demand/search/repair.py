"""Making every cover hold again after a change: buy the slack that it lacks, or give it up."""

import random

import numpy as np

from algorithms.compiled import inlined_step, lean_step, widened
from algorithms.demand.search import heap
from algorithms.demand.search.instance import UNCOVERED
from algorithms.demand.search.pricing import INSIDE, OUTSIDE, best_home, open_bidding
from algorithms.demand.search.state import (
    BROKEN,
    NOBODY,
    SUBTREE,
    State,
    hang,
    list_subtree,
    misfits,
    move,
    new_stamp,
    undo,
    worth,
)

NO_OFFERS = widened(0)
MOST_MENDS = 3  # of one cover in one attempt
BID_STEP, BID_GROWTH = 0.6, 1.7
UPKEEP = 0.6  # of its weight: a cover that is dearer to mend is given up
HASTE = 0.7  # a set is ruled out when a sample of its chunks suggests this share of its limit
DOUBT = 6  # free chunks that are added to the sample, since a small one says little
STALE = 1.2  # an offer goes back into the heap when it has become this much dearer than the next
OPTIMISM = 1.3  # prices overstate the damage, since the covers harmed can often mend themselves


@lean_step
def evict(state: State, node: int) -> None:
    """Take a node out of the tree, and find its children and chunks other places."""
    record = state.nodes[node]
    while record.first_child != NOBODY:
        hang(state, record.first_child, record.parent)
    record.inside_at = new_stamp(state)
    for link in range(record.begin, record.end):
        chunk = state.links[link]
        if state.chunks[chunk].home == node:
            move(state, chunk, best_home(state, chunk, node, OUTSIDE, record.inside_at)[0])
    hang(state, node, UNCOVERED)


@inlined_step
def _burden(state: State, node: int, chunk: int, cost: float, limit: float) -> float:
    """How much of a new node's `limit` a chunk of its set uses up. At 1 in all, the node costs more than that.

    The node can do without its `spare` dearest products. If no product counts for more than `cap`, the cost of the
    others is at least the sum of all, less `spare * cap`.
    """
    spare = state.nodes[node].budget / state.nodes[node].gain
    cap = 1 / (2 * spare + 1)
    return min(cost / limit, cap * state.chunks[chunk].size) / (1 + spare * cap)


@lean_step
def _gather_offers(state: State, node: int, limit: float, is_new: bool) -> int:
    """Make the free moves that help a cover, and put the others in the heap. Returns their number.

    The moves are to bring in a chunk of its set, and to send away one that is not. A new node takes all that is free.
    Most new nodes are too dear, which their first chunks show: those get no offers.
    """
    nodes, record, stamp = state.nodes, state.nodes[node], new_stamp(state)
    subtree_size = list_subtree(state, node)
    for index in range(subtree_size):
        nodes[state.lists[SUBTREE, index]].inside_at = stamp
    offers, burden = NO_OFFERS, 0.0
    for index in range(subtree_size):
        below = nodes[state.lists[SUBTREE, index]]
        count = below.end - below.begin
        state.run[0].work += 3 + count // 3
        link = below.begin + int(random.random() * count)
        for seen in range(1, count + 1):
            if record.slack >= 0 and not (is_new and index == 0):
                return offers
            link = link + 1 if link + 1 < below.end else below.begin
            chunk = state.links[link]
            found = state.chunks[chunk]
            if index == 0:
                found.wanted_at = stamp
                if nodes[found.home].inside_at == stamp:
                    continue
            elif found.home != state.lists[SUBTREE, index] or found.wanted_at == stamp:
                continue
            home, cost = best_home(state, chunk, node, OUTSIDE if index else INSIDE, stamp)
            if cost <= 0:
                move(state, chunk, home)
                continue
            offers = heap.push(state.heap, offers, cost / found.size / (record.loss if index else record.gain), chunk)
            if is_new and index == 0:
                burden += _burden(state, node, chunk, cost, limit)
                if burden > min(HASTE * (seen + DOUBT) / count, 1.0):
                    state.run[0].work -= (count - seen) // 3
                    return NO_OFFERS
        if record.budget - record.slack == (record.size - record.held) * record.gain:
            break  # it holds no strangers
    return offers


@lean_step
def _mend(state: State, node: int, limit: float, is_new: bool) -> bool:
    """Make a cover hold by the cheapest moves, which may break others. If they cost over `limit`, change nothing."""
    record, run = state.nodes[node], state.run[0]
    savepoint, shortfall, spent = run.changes, -record.slack, 0.0
    offers = _gather_offers(state, node, limit, is_new)
    while record.slack < 0 and offers:
        chunk, offers = heap.pop(state.heap, offers)
        wanted = state.chunks[chunk].wanted_at == record.inside_at
        home, cost = best_home(state, chunk, node, INSIDE if wanted else OUTSIDE, record.inside_at)
        rate = cost / state.chunks[chunk].size / (record.gain if wanted else record.loss)
        run.work += 6
        if offers and rate > STALE * state.heap[0].rate:
            offers = heap.push(state.heap, offers, rate, chunk)
        elif spent - rate * record.slack > limit:
            break
        else:
            spent += cost
            move(state, chunk, home)
    if record.slack < 0:
        undo(state, savepoint)
        return False
    record.mends += 1
    record.breach = max(BID_GROWTH * record.breach, BID_STEP * record.mends * record.weight / max(shortfall, 1))
    return True


@lean_step
def _pop_most_broken(state: State) -> int:
    run, worst, least = state.run[0], 0, np.inf
    for index in range(run.broken_count):
        record = state.nodes[state.lists[BROKEN, index]]
        if record.slack / (record.budget + 1) < least:
            worst, least = index, record.slack / (record.budget + 1)
    run.work += run.broken_count // 2
    run.broken_count -= 1
    node, state.lists[BROKEN, worst] = state.lists[BROKEN, worst], state.lists[BROKEN, run.broken_count]
    state.nodes[node].queued = False
    return node


@lean_step
def settle(state: State, floor: float, newcomer: int) -> bool:
    """Mend, evict or lift nodes until every cover holds, starting with a node just hung, if any.

    Gives up, leaving covers broken, rather than lose the newcomer or earn less than `floor`.
    """
    run, node = state.run[0], newcomer
    while node != NOBODY or run.broken_count:
        is_new = node != NOBODY
        node = node if is_new else _pop_most_broken(state)
        record = state.nodes[node]
        if is_new or (record.parent != UNCOVERED and record.slack < 0):
            open_bidding(state, node)
            pending = record.weight - worth(state, node) if is_new else 0.0
            limit = OPTIMISM * (run.earned + pending - floor) + record.weight / 10
            limit = limit if is_new else min(limit, UPKEEP * record.weight)
            if record.mends < MOST_MENDS and run.changes < run.change_limit and _mend(state, node, limit, is_new):
                if is_new:
                    record.breach = 1000 * record.weight / record.gain
            elif node == newcomer or run.earned - worth(state, node) < floor:
                return False
            else:
                evict(state, node)
        while misfits(state, node):
            hang(state, node, state.nodes[record.parent].parent)
        node = NOBODY
    return run.earned >= floor
