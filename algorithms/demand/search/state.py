"""The mutable tree that the search works on, its two primitive changes, and the journal that undoes them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Longs
from algorithms.compiled import inlined_step, lean_step, widened
from algorithms.demand.search.instance import MOST_NESTED, UNCOVERED, Instance
from algorithms.demand.similarity import KINDS, PERFECT_RECALL, similarity

ROOT = NOBODY = widened(0)
LEVELLING = 0.3  # draws stakes toward the mean weight, or no light set could ask a heavy one to mend itself
FATAL, FATAL_GROWTH = 0.26, 0.7  # 4 products of a set of 50, and 33 of a set of 1,000

# A field that ends in `_at` is a mark. It is set while it equals the stamp of the step that looks, so none is cleared.
NODE = np.dtype(
    [
        ("parent", np.int64),
        ("slack", np.int64),  # with gain, loss and need: its set's CoverTest
        ("gain", np.int64),
        ("loss", np.int64),
        ("need", np.int64),
        ("budget", np.int64),  # the slack of a perfect cover
        ("held", np.int64),  # the products at or beneath it
        ("kin", np.int64),  # those of them that are in its parent's set
        ("holds_at", np.int64),  # its set has the chunk in hand
        ("path_at", np.int64),  # that chunk is at or beneath it
        ("stake", np.float64),  # the weight that its slack is priced by
        ("leaving", np.float64),  # what it costs to lift that chunk up to here
        ("inside_at", np.int64),  # it is in the subtree in hand
        ("met_at", np.int64),  # it shares products with the set in hand
        ("overlap", np.int64),  # so many
        ("priced_at", np.int64),  # the attempt in which the next two were reset
        ("breach", np.float64),  # the price of a unit of slack that it does not have
        ("mends", np.int64),
        ("queued", np.int64),  # it is in the BROKEN list
        ("promise", np.float64),  # its rank in the WAITING list
        ("first_child", np.int64),
        ("next_sibling", np.int64),
        ("previous_sibling", np.int64),
        ("begin", np.int64),  # links[begin:end] are the chunks of its set
        ("end", np.int64),
        ("size", np.int64),  # of its set
        ("weight", np.float64),
        ("baseline", np.float64),
        ("fatal", np.float64),  # the shortfall that is priced as its whole stake
    ]
)
CHUNK = np.dtype(
    [
        ("home", np.int64),
        ("size", np.int64),
        ("begin", np.int64),  # links[begin:end] are the nodes whose sets hold it
        ("end", np.int64),
        ("wanted_at", np.int64),  # it is in the set being mended
    ]
)
RUN = np.dtype(
    [
        ("earned", np.float64),
        ("work", np.int64),  # steps of the inner loops: the clock that effort is counted by
        ("stamp", np.int64),
        ("attempt", np.int64),
        ("changes", np.int64),  # the length of the journal
        ("change_limit", np.int64),
        ("broken_count", np.int64),
        ("kind", np.int64),  # of similarity
        ("graded", np.int64),
        ("max_depth", np.int64),
    ]
)


class State(NamedTuple):
    nodes: NDArray[Any]
    chunks: NDArray[Any]
    links: Longs
    run: NDArray[Any]  # one RUN record
    journal: Longs  # rows of (chunk, old home) or (~node, old parent)
    lists: Longs  # one scratch row of nodes for each use below
    heap: NDArray[Any]


BROKEN, SUBTREE, MET, ADOPTED, DOOMED, WAITING = range(6)


def empty_state(instance: Instance) -> State:
    """Nothing is covered, and every chunk is in the root."""
    pair_count, yardstick = len(instance.chunks.values), instance.yardstick
    nodes, chunks, run = np.zeros(len(instance), NODE), np.zeros(len(instance.chunk_sizes), CHUNK), np.zeros(1, RUN)
    nodes["gain"], nodes["loss"], nodes["need"] = instance.test
    nodes["parent"], nodes["size"], nodes["weight"] = UNCOVERED, instance.sizes, instance.weights
    nodes["baseline"] = instance.baselines
    nodes["stake"] = instance.weights ** (1 - LEVELLING) * instance.mean_weight**LEVELLING
    nodes["fatal"] = FATAL * instance.sizes**FATAL_GROWTH * nodes["gain"]
    nodes["slack"], nodes["budget"] = -nodes["need"], nodes["gain"] * nodes["size"] - nodes["need"]
    nodes["begin"], nodes["end"] = instance.chunks.offsets[:-1], instance.chunks.offsets[1:]
    chunks["size"] = instance.chunk_sizes
    chunks["begin"], chunks["end"] = (
        instance.holders.offsets[:-1] + pair_count,
        instance.holders.offsets[1:] + pair_count,
    )
    run["kind"], run["graded"], run["max_depth"] = KINDS[yardstick.similarity], yardstick.graded, instance.max_depth
    # Past the limit nothing is mended or inserted. The rest is room for the step under way, then evicting every node.
    run["change_limit"] = 2 * pair_count + 1000
    journal = np.empty((5 * pair_count + 1000 + len(nodes) * (2 * MOST_NESTED + 3), 2), np.int64)
    links = np.concatenate((instance.chunks.values, instance.holders.values), dtype=np.int64)
    heap = np.empty(len(chunks), [("rate", np.float64), ("chunk", np.int64)])
    return State(nodes, chunks, links, run, journal, np.empty((WAITING + 1, len(nodes)), np.int64), heap)


@inlined_step
def new_stamp(state: State) -> int:
    state.run[0].stamp += 1
    return state.run[0].stamp


@inlined_step
def mark_holders(state: State, chunk: int) -> int:
    record, stamp = state.chunks[chunk], new_stamp(state)
    for link in range(record.begin, record.end):
        state.nodes[state.links[link]].holds_at = stamp
    state.run[0].work += 4 + (record.end - record.begin) // 2
    return stamp


@inlined_step
def _shared(state: State, node: int, slack: int, held: int) -> int:
    """How many of its set's products a node holds, given its slack."""
    record = state.nodes[node]
    return (slack + record.need + record.loss * held) // (record.gain + record.loss)


@lean_step
def graded_worth(state: State, node: int, slack: int, held: int) -> float:
    record, shared = state.nodes[node], _shared(state, node, slack, held)
    return max(record.weight * similarity(state.run[0].kind, shared, record.size, held) - record.baseline, 0.0)


@inlined_step
def worth(state: State, node: int) -> float:
    """What a node earns while it is in the tree."""
    record = state.nodes[node]
    return graded_worth(state, node, record.slack, record.held) if state.run[0].graded else record.weight


@inlined_step
def _count_along(state: State, node: int, products: int, holders: int) -> None:
    run = state.run[0]
    while node != ROOT:
        record = state.nodes[node]
        if run.graded:
            run.earned -= worth(state, node)
        record.held += products
        record.kin += products * (state.nodes[record.parent].holds_at == holders)
        record.slack += products * (record.gain if record.holds_at == holders else -record.loss)
        if run.graded:
            run.earned += worth(state, node)
        node = record.parent


@inlined_step
def _recount(state: State, chunk: int, left: int, joined: int) -> int:
    holders, size = mark_holders(state, chunk), state.chunks[chunk].size
    _count_along(state, left, -size, holders)
    _count_along(state, joined, size, holders)
    return holders


@lean_step
def list_subtree(state: State, top: int) -> int:
    """Fill the SUBTREE list, level by level, and return its length."""
    state.lists[SUBTREE, 0] = top
    visited, count = 0, 1
    while visited < count:
        child = state.nodes[state.lists[SUBTREE, visited]].first_child
        while child != NOBODY:
            state.lists[SUBTREE, count] = child
            count += 1
            child = state.nodes[child].next_sibling
        visited += 1
    state.run[0].work += count
    return count


@lean_step
def _set_parent(state: State, node: int, parent: int) -> None:
    nodes, record = state.nodes, state.nodes[node]
    if record.parent == UNCOVERED:
        state.run[0].earned += worth(state, node)
    elif record.previous_sibling == NOBODY:
        nodes[record.parent].first_child = record.next_sibling
    else:
        nodes[record.previous_sibling].next_sibling = record.next_sibling
    nodes[record.next_sibling].previous_sibling = record.previous_sibling
    record.kin = 0
    if record.held:
        for index in range(list_subtree(state, node)):
            below = state.lists[SUBTREE, index]
            state.run[0].work += (nodes[below].end - nodes[below].begin) // 4
            for link in range(nodes[below].begin, nodes[below].end):
                chunk = state.chunks[state.links[link]]
                if chunk.home == below:
                    holders = _recount(state, state.links[link], record.parent, parent)
                    record.kin += chunk.size * (nodes[parent].holds_at == holders)
    record.parent, record.previous_sibling, record.next_sibling = parent, NOBODY, NOBODY
    if parent == UNCOVERED:
        state.run[0].earned -= worth(state, node)
    else:
        record.next_sibling, nodes[parent].first_child = nodes[parent].first_child, node
        nodes[record.next_sibling].previous_sibling = node


@inlined_step
def misfits(state: State, node: int) -> bool:
    """Whether most of a node's products are outside its parent's set. Perfect recall has no such rule."""
    record = state.nodes[node]
    return 2 * record.kin < record.held and record.parent > ROOT and state.run[0].kind != PERFECT_RECALL


@inlined_step
def _note(state: State, subject: int, old: int, new: int) -> None:
    """Write a change in the journal, and queue the nodes that it broke on the way up from `old` and `new`."""
    run = state.run[0]
    state.journal[run.changes, 0], state.journal[run.changes, 1] = subject, old
    run.changes += 1
    for node in (old, new):
        while node > ROOT:
            record = state.nodes[node]
            if (record.slack < 0 or misfits(state, node)) and not record.queued:
                record.queued = True
                state.lists[BROKEN, run.broken_count] = node
                run.broken_count += 1
            node = record.parent


@lean_step
def move(state: State, chunk: int, home: int) -> None:
    old = state.chunks[chunk].home
    _recount(state, chunk, old, home)
    state.chunks[chunk].home = home
    _note(state, chunk, old, home)


@lean_step
def hang(state: State, node: int, parent: int) -> None:
    """Put a node, with all beneath it, under `parent`. Only an empty leaf may become UNCOVERED."""
    old = state.nodes[node].parent
    _set_parent(state, node, parent)
    _note(state, ~node, old, node if parent >= ROOT else parent)


@lean_step
def undo(state: State, savepoint: int) -> None:
    """Go back to when the journal was `savepoint` changes long."""
    run = state.run[0]
    while run.changes > savepoint:
        run.changes -= 1
        subject, old = state.journal[run.changes, 0], state.journal[run.changes, 1]
        if subject < 0:
            _set_parent(state, ~subject, old)
        else:
            _recount(state, subject, state.chunks[subject].home, old)
            state.chunks[subject].home = old


@lean_step
def abandon(state: State, savepoint: int) -> None:
    """Undo back to a state in which no cover was broken."""
    undo(state, savepoint)
    for index in range(state.run[0].broken_count):
        state.nodes[state.lists[BROKEN, index]].queued = False
    state.run[0].broken_count = 0


@inlined_step
def could_share(state: State, node: int, shared: int, above: int) -> bool:
    """Whether the category of `above`, with `shared` products of a node's set, would do in place of the node's own."""
    record, strangers = state.nodes[node], state.nodes[above].held - shared
    return above != ROOT and not state.run[0].graded and record.gain * shared - record.loss * strangers >= record.need


@lean_step
def depth(state: State, node: int) -> tuple[int, int]:
    """How many levels a node will be down once nodes that can share a category do so, and how many it is down now."""
    levels, nested, lowest = 0, 0, node
    while node != ROOT:
        record, node, nested = state.nodes[lowest], state.nodes[node].parent, nested + 1
        if not could_share(state, lowest, _shared(state, lowest, record.slack, record.held), node):
            levels, lowest = levels + 1, node
    return levels, nested
