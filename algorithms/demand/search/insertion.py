"""Covering one more set: where its node goes, which subtrees it takes in, and which covers it rules out."""

import random

from algorithms.compiled import lean_step
from algorithms.demand.search.instance import MOST_NESTED
from algorithms.demand.search.repair import evict, settle
from algorithms.demand.search.state import (
    ADOPTED,
    DOOMED,
    MET,
    ROOT,
    SUBTREE,
    State,
    abandon,
    could_share,
    depth,
    hang,
    list_subtree,
    new_stamp,
)
from algorithms.demand.similarity import PERFECT_RECALL

HOPELESS = 1.4  # a cover is given up unasked when it holds this many times what both sets can spare


@lean_step
def _whim(state: State, node: int) -> bool:
    """Now and then a choice ignores the usual shares. They say least about a small set."""
    return random.random() < 0.02 + 0.3 / state.nodes[node].size


@lean_step
def _survey(state: State, node: int) -> int:
    """List in MET, parents first, the nodes that hold products of this set, and count those in `overlap`."""
    nodes, record, stamp, count = state.nodes, state.nodes[node], new_stamp(state), 0
    nodes[ROOT].met_at = stamp
    for link in range(record.begin, record.end):
        chunk = state.chunks[state.links[link]]
        while nodes[chunk.home].met_at != stamp:
            highest = chunk.home
            while nodes[nodes[highest].parent].met_at != stamp:
                highest = nodes[highest].parent
            nodes[highest].met_at, nodes[highest].overlap = stamp, 0
            state.lists[MET, count] = highest
            count += 1
        nodes[chunk.home].overlap += chunk.size
    for index in range(count - 1, -1, -1):
        met = nodes[state.lists[MET, index]]
        nodes[met.parent].overlap += met.overlap
    state.run[0].work += 20 + (record.end - record.begin) // 2 + 3 * count
    return count


@lean_step
def _choose_parent(state: State, node: int, met_count: int) -> int:
    """Descend through the nodes that hold much of the set and are not much smaller."""
    record, parent = state.nodes[node], ROOT
    least_share = 0.45 + 0.35 * random.random() * random.random()
    least_size = 1.05 - 0.3 * random.random()
    if _whim(state, node):
        least_share, least_size = random.random() ** 2, random.random()
    for index in range(met_count):
        met = state.nodes[state.lists[MET, index]]
        if state.run[0].kind == PERFECT_RECALL:
            fits = (record.size - met.overlap) * met.loss <= met.budget
        else:
            fits = met.overlap >= least_share * record.size
        if met.parent == parent and fits and met.size >= least_size * record.size:
            if min(_room(state, node, state.lists[MET, index])) < 0 or (_whim(state, node) and random.random() < 0.5):
                break
            parent = state.lists[MET, index]
    return parent


@lean_step
def too_deep(state: State, node: int) -> bool:
    levels, nested = depth(state, node)
    return levels > state.run[0].max_depth or nested > MOST_NESTED


@lean_step
def _room(state: State, node: int, parent: int) -> tuple[int, int]:
    """The levels and the nodes that could still go beneath a surveyed node, if it were under `parent`."""
    levels, nested = depth(state, parent)
    levels += not could_share(state, node, state.nodes[parent].overlap, parent)
    return state.run[0].max_depth - levels, MOST_NESTED - nested - 1


@lean_step
def _has_room_for(state: State, node: int, top: int, room: tuple[int, int]) -> bool:
    """Whether the subtree of `top` fits beneath a node, going by its lowest member."""
    levels, nested = depth(state, state.lists[SUBTREE, list_subtree(state, top) - 1])
    top_levels, top_nested = depth(state, top)
    child = state.nodes[top]
    alike = not state.run[0].graded and (state.nodes[node].size - child.overlap) * child.loss <= child.slack
    return levels - top_levels - alike < room[0] and nested - top_nested < room[1]


@lean_step
def _sort_neighbours(state: State, node: int, parent: int, met_count: int) -> tuple[int, int, float]:
    """List the subtrees to take in as ADOPTED and the covers to give up as DOOMED. Returns counts and weight lost."""
    nodes, record = state.nodes, state.nodes[node]
    above, within = new_stamp(state), new_stamp(state)
    room = _room(state, node, parent)
    ancestor = parent
    while ancestor != ROOT:
        nodes[ancestor].inside_at, ancestor = above, nodes[ancestor].parent
    least_share = random.random() if _whim(state, node) else 0.5 + 0.5 * random.random() * random.random()
    least_share *= state.run[0].kind != PERFECT_RECALL
    only_siblings = random.random() < 0.5
    adopted, doomed, lost = 0, 0, 0.0
    for index in range(met_count):
        other = state.lists[MET, index]
        met = nodes[other]
        if met.inside_at == above:
            continue
        if nodes[met.parent].inside_at == within:
            met.inside_at = within
        elif (
            met.overlap >= least_share * met.held
            and (met.parent == parent or not only_siblings)
            and (met.held - met.overlap) * record.loss <= record.budget + met.budget // met.gain * record.loss * 2
            and _has_room_for(state, node, other, room)
        ):
            met.inside_at, state.lists[ADOPTED, adopted] = within, other
            adopted += 1
        elif met.overlap > HOPELESS * (record.budget // record.gain + met.budget // met.gain):
            state.lists[DOOMED, doomed] = other
            doomed, lost = doomed + 1, lost + met.weight
    return adopted, doomed, lost


@lean_step
def insert(state: State, node: int, floor: float) -> bool:
    """Cover an uncovered set, unless the tree would then earn less than `floor`."""
    run = state.run[0]
    met_count = _survey(state, node)
    parent = _choose_parent(state, node, met_count)
    adopted, doomed, lost = _sort_neighbours(state, node, parent, met_count)
    if run.earned + state.nodes[node].weight - lost < floor or run.changes >= run.change_limit:
        return False
    savepoint = run.changes
    run.attempt += 1
    hang(state, node, parent)
    for index in range(adopted):
        hang(state, state.lists[ADOPTED, index], node)
    for index in range(doomed):
        evict(state, state.lists[DOOMED, index])
    if settle(state, floor, node):
        return True
    abandon(state, savepoint)
    return False
