"""The search itself: a greedy pass, then simulated annealing that forces sets in and refills the room they make."""

import math
import random
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Longs
from algorithms.compiled import lean_kernel, lean_step, widened
from algorithms.demand.search.insertion import insert, too_deep
from algorithms.demand.search.instance import UNCOVERED, Instance, Solution
from algorithms.demand.search.pricing import ANYWHERE, best_home
from algorithms.demand.search.repair import evict, settle
from algorithms.demand.search.state import (
    NOBODY,
    ROOT,
    WAITING,
    State,
    abandon,
    empty_state,
    hang,
    move,
    new_stamp,
)

START = widened(0)  # of the journal
RELOCATION = 0.12  # how often a covered set, once drawn, is put in again elsewhere
REACH = 10.0  # a set may at first displace about this many times its weight
REFILLS = 20
REFILL_SHARE = 0.1  # of a set, that must have been freed for it to be tried
POLISH_EVERY = 150  # units of work per chunk
NOISE = 1e-9  # of a weight: what rounding can add or take


class Schedule(NamedTuple):
    seed: int
    work: float = 0.0  # in steps of the inner loops: well over 100 million a second
    first_heat: float = 1.0  # the loss that is readily accepted, as a share of a set's weight
    last_heat: float = 1.0
    keep_best: bool = True  # else keep the last solution, for a later schedule to go on from


def greedy(instance: Instance, start: Solution, seed: int) -> Solution:
    """Make what holds of `start` a solution, then try each uncovered set once, by weight per product."""
    density = instance.weights[1:] / instance.sizes[1:]
    return _run(instance, start, Schedule(seed), np.argsort(-density, kind="stable") + 1)


def anneal(instance: Instance, solution: Solution, schedule: Schedule) -> Solution:
    return _run(instance, solution, schedule, np.empty(0, np.int64))


def _run(instance: Instance, start: Solution, schedule: Schedule, order: Longs) -> Solution:
    parent, home = start.parent.copy(), start.home.copy()
    return Solution(parent, home, _search(empty_state(instance), parent, home, order, schedule, instance.mean_weight))


@lean_step
def _load(state: State, parent: Longs, home: Longs) -> None:
    """Every node is hung on the root first, so that each has a way up whatever order the parents come in."""
    for node in range(1, len(parent)):
        state.nodes[node].queued = True  # nothing is broken until all is in place
        if parent[node] != UNCOVERED:
            state.run[0].changes = START
            hang(state, node, ROOT)
    for node in range(1, len(parent)):
        if parent[node] > ROOT:
            state.run[0].changes = START
            hang(state, node, parent[node])
    for chunk in range(len(home)):
        state.run[0].changes = START
        move(state, chunk, home[chunk])
    for node in range(1, len(parent)):
        state.nodes[node].queued = False


@lean_step
def _obey_the_rules(state: State) -> None:
    """A tree from elsewhere may be too deep, have children that do not belong, and have covers that do not hold."""
    run = state.run[0]
    for node in range(1, len(state.nodes)):
        run.changes = START
        if state.nodes[node].parent != UNCOVERED and too_deep(state, node):
            evict(state, node)
    for node in range(1, len(state.nodes)):
        run.changes, run.attempt = START, run.attempt + 1
        if state.nodes[node].parent != UNCOVERED and not settle(state, -np.inf, node):
            evict(state, node)
        settle(state, -np.inf, NOBODY)


@lean_step
def _polish(state: State) -> None:
    """Move each chunk to where it is worth most, so that slack flows to the covers that have least."""
    run = state.run[0]
    run.attempt += 1
    for chunk in range(len(state.chunks)):
        home, cost = best_home(state, chunk, NOBODY, ANYWHERE, run.stamp)
        if cost < 0:
            run.changes = START
            move(state, chunk, home)
            if run.broken_count:
                abandon(state, START)


@lean_step
def _list_waiting(state: State) -> int:
    """List in WAITING the uncovered sets that meet a node evicted since the journal began."""
    nodes, stamp, count = state.nodes, new_stamp(state), 0
    for change in range(state.run[0].changes):
        evicted = ~state.journal[change, 0]
        if evicted < 0 or nodes[evicted].parent != UNCOVERED or nodes[evicted].inside_at == stamp:
            continue
        nodes[evicted].inside_at = stamp
        state.run[0].work += 2 * (nodes[evicted].end - nodes[evicted].begin)
        for link in range(nodes[evicted].begin, nodes[evicted].end):
            chunk = state.chunks[state.links[link]]
            for holder in range(chunk.begin, chunk.end):
                record = nodes[state.links[holder]]
                if record.parent != UNCOVERED:
                    continue
                if record.met_at != stamp:
                    record.met_at, record.overlap, state.lists[WAITING, count] = stamp, 0, state.links[holder]
                    count += 1
                record.overlap += chunk.size
    return count


@lean_step
def _refill(state: State, target: float) -> None:
    """Try the most promising sets that evictions made room for, while they could still reach `target`."""
    nodes, lists, count, potential = state.nodes, state.lists, 0, 0.0
    evicted_last = random.random() < 0.5  # or a heavy set would always take its place back before light ones add up
    for index in range(_list_waiting(state)):
        node = lists[WAITING, index]
        record = nodes[node]
        if record.overlap < REFILL_SHARE * record.size:
            continue
        record.promise = record.weight * (0.5 + random.random()) / math.sqrt(record.size)
        if evicted_last and record.inside_at == record.met_at:
            record.promise = 0.0
        slot = count
        while slot and nodes[lists[WAITING, slot - 1]].promise < record.promise:
            lists[WAITING, slot] = lists[WAITING, slot - 1]
            slot -= 1
        lists[WAITING, slot], count = node, min(count + 1, REFILLS)
    for index in range(count):
        potential += nodes[lists[WAITING, index]].weight
    for index in range(count):
        if state.run[0].earned + potential < target:
            break
        weight = nodes[lists[WAITING, index]].weight
        potential -= weight
        insert(state, lists[WAITING, index], state.run[0].earned + NOISE * weight)


@lean_step
def _shake(state: State, node: int, tolerated_loss: float) -> None:
    """Force one set in, or in again. Keep the outcome if it loses no more than is tolerated."""
    run, record = state.run[0], state.nodes[node]
    target = floor = run.earned - tolerated_loss
    run.changes, run.attempt = START, run.attempt + 1
    if record.parent == UNCOVERED:
        floor -= REACH * record.weight * random.expovariate(1.0)
    else:
        evict(state, node)
    if settle(state, floor - record.weight, NOBODY) and insert(state, node, floor):
        _refill(state, target)
        if run.earned >= target:
            return
    abandon(state, START)


@lean_step
def _nudge(state: State, node: int, tolerated_loss: float) -> None:
    """Force one chunk of a covered set into its category. Where covers earn their similarity, that alone can pay."""
    run, record = state.run[0], state.nodes[node]
    floor = run.earned - tolerated_loss
    run.changes, run.attempt = START, run.attempt + 1
    move(state, state.links[record.begin + int(random.random() * (record.end - record.begin))], node)
    if not settle(state, floor, NOBODY):
        abandon(state, START)


@lean_step
def _save(state: State, parent: Longs, home: Longs) -> float:
    for node in range(len(parent)):
        parent[node] = state.nodes[node].parent
    for chunk in range(len(home)):
        home[chunk] = state.chunks[chunk].home
    state.run[0].work += len(home) // 4
    return state.run[0].earned


@lean_kernel
def _search(state: State, parent: Longs, home: Longs, order: Longs, schedule: Schedule, mean_weight: float) -> float:
    """Start from `parent` and `home`, leave the solution in them, and return what it earns."""
    random.seed(schedule.seed)
    run = state.run[0]
    _load(state, parent, home)
    if len(order):
        _obey_the_rules(state)
    for node in order:
        if state.nodes[node].parent == UNCOVERED:
            run.changes = START
            insert(state, node, run.earned + NOISE * state.nodes[node].weight)
    best, run.work, next_polish = _save(state, parent, home), 0, 0
    while run.work < schedule.work:
        if run.work >= next_polish:
            _polish(state)
            next_polish = run.work + POLISH_EVERY * len(home) + 1
        node = 1 + int(random.random() * (len(parent) - 1))
        run.work += 6
        heat = schedule.first_heat * (schedule.last_heat / schedule.first_heat) ** (run.work / schedule.work)
        tolerated_loss = heat * math.sqrt(state.nodes[node].weight * mean_weight) * random.expovariate(1.0)
        if state.nodes[node].parent == UNCOVERED or random.random() < RELOCATION:
            _shake(state, node, tolerated_loss)
        elif run.graded:
            _nudge(state, node, tolerated_loss / state.nodes[node].size)
        if schedule.keep_best and run.earned > best + NOISE * mean_weight:
            best = _save(state, parent, home)
    _polish(state)
    return best if schedule.keep_best and run.earned < best - NOISE * mean_weight else _save(state, parent, home)
