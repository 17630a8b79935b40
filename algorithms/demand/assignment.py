"""Sharing products among the categories that want them: lines 16 to 20 of Algorithm 1, and Algorithm 2."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs, Rows
from algorithms.compiled import Index, kernel, lean_kernel, lean_step
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import KINDS, CoverTest, similarity
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

TIE_BREAK = 1e-6  # the worth of similarity below the threshold, which decides when the cutoff score does not


class _State(NamedTuple):
    # Per product, a run of claims: the categories whose set has it, in preorder.
    offsets: Longs
    claimants: Ints
    granted: Flags
    branches_left: Longs
    # Per category.
    parent: Ints
    end: Ints
    weights: Floats
    set_sizes: Longs
    gain: Longs
    loss: Longs
    slack: Longs
    shared: Longs
    sizes: Longs
    factor: Floats  # weight per missing product; 0 once covered or out of reach
    claimed: Longs  # the last product looked at that its set has
    holding: Longs  # the last product looked at that it holds


def assign_products(wanted: Tree, sets: Sets, bounds: Ints, yardstick: Yardstick) -> Tree:
    """Fill a tree whose category `c` is meant to cover set `c`; the root's set is empty.

    A product whose sets lie on no more branches than it may sit in goes to the lowest of them on each. The others, the
    duplicates, go first to the sets that gain the most weight per product, and then wherever they add the most.
    """
    everywhere = wanted.with_homes(sets.products.owners(), sets.products.values)
    duplicate = everywhere.homes.sizes > bounds
    settled = everywhere.own.among(~duplicate)
    tree = wanted.with_homes(settled.owners(), settled.values)
    if not duplicate.any():
        return tree

    open_claims = sets.products.among(duplicate)
    state = _start(tree, sets, open_claims.transposed(len(bounds)), bounds * duplicate, yardstick)
    while state.factor[category := int(state.factor.argmax())] > 0:
        _close_gap(state, category, open_claims[category])
    _place_the_rest(state, KINDS[yardstick.similarity])
    products = np.repeat(np.arange(len(bounds)), np.diff(state.offsets))[state.granted]
    return wanted.with_homes(
        np.concatenate((settled.owners(), state.claimants[state.granted])), np.concatenate((settled.values, products))
    )


def _start(tree: Tree, sets: Sets, claims: Rows, branches: Ints, yardstick: Yardstick) -> _State:
    test, set_sizes = CoverTest.of(sets, yardstick), sets.products.sizes
    shared = set_sizes - np.bincount(claims.values, minlength=len(tree))
    slack = test.slack(shared, tree.sizes)
    return _State(
        offsets=claims.offsets,
        claimants=claims.values,
        granted=np.zeros(len(claims.values), bool),
        branches_left=branches.astype(np.int64),
        parent=tree.parent,
        end=tree.end,
        weights=sets.weights,
        set_sizes=set_sizes,
        gain=test.gain,
        loss=test.loss,
        slack=slack,
        shared=shared,
        sizes=tree.sizes.copy(),
        factor=np.where(slack < 0, sets.weights / np.maximum(-(slack // test.gain), 1), 0),
        claimed=np.full(len(tree), -1),
        holding=np.full(len(tree), -1),
    )


def _close_gap(state: _State, category: int, duplicates: Ints) -> None:
    """Cover a set with the duplicates that do the most for its branch, and the least for others, or give it up."""
    gap = -(state.slack[category] // state.gain[category])
    claims, branch_gain, rival_gain = _offers(state, category, duplicates)
    usable = np.flatnonzero(claims >= 0)
    if len(usable) >= gap:
        best = usable[np.lexsort((rival_gain[usable], -branch_gain[usable]))[:gap]]
        _grant_all(state, duplicates[best], claims[best])
    state.factor[category] = 0


@lean_step
def _look_at(state: _State, product: Index) -> None:
    for claim in range(state.offsets[product], state.offsets[product + 1]):
        node = state.claimants[claim]
        state.claimed[node] = product
        while state.granted[claim] and node != ROOT:
            state.holding[node] = product
            node = state.parent[node]


@lean_step
def _grant(state: _State, product: Index, claim: Index) -> None:
    _look_at(state, product)
    state.granted[claim] = True
    state.branches_left[product] -= 1
    node = state.claimants[claim]
    while node != ROOT and state.holding[node] != product:
        state.holding[node] = product
        state.sizes[node] += 1
        if state.claimed[node] == product:
            state.shared[node] += 1
            state.slack[node] += state.gain[node]
        else:
            state.slack[node] -= state.loss[node]
        gap = -(state.slack[node] // state.gain[node])
        state.factor[node] = state.weights[node] / gap if gap > 0 else 0.0
        node = state.parent[node]


@lean_kernel
def _grant_all(state: _State, products: Ints, claims: Longs) -> None:
    for index in range(len(products)):
        _grant(state, np.int64(products[index]), claims[index])


@kernel
def _offers(state: _State, category: int, products: Ints) -> tuple[Longs, Floats, Floats]:
    """Per product: the lowest claim on its best branch through the category, or -1 if it is not to be had; the gain
    factors of its sets on that branch; and those of its other sets."""
    claims = np.empty(len(products), np.int64)
    branch_gain, rival_gain = np.empty(len(products), np.float64), np.empty(len(products), np.float64)
    for index in range(len(products)):
        product = np.int64(products[index])
        claims[index], branch_gain[index], rival_gain[index] = -1, 0.0, 0.0
        if state.branches_left[product] == 0:
            continue
        _look_at(state, product)
        if state.holding[category] == product:
            continue
        for claim in range(state.offsets[product], state.offsets[product + 1]):
            node = state.claimants[claim]
            rival_gain[index] += state.factor[node]
            if category <= node < state.end[category]:
                total = 0.0
                while node != ROOT:
                    total += state.factor[node] if state.claimed[node] == product else 0.0
                    node = state.parent[node]
                if total >= branch_gain[index]:
                    claims[index], branch_gain[index] = claim, total
        rival_gain[index] -= branch_gain[index]
    return claims, branch_gain, rival_gain


@lean_step
def _marginal_gain(state: _State, kind: int, product: Index, node: Index) -> float:
    """What the cutoff score gains if a category takes the product, or -1 if that would uncover a set."""
    total = 0.0
    while node != ROOT and state.holding[node] != product:
        wanted = state.claimed[node] == product
        slack = state.slack[node] + (state.gain[node] if wanted else -state.loss[node])
        if slack < 0 <= state.slack[node]:
            return -1.0
        before = similarity(kind, state.shared[node], state.set_sizes[node], state.sizes[node])
        after = similarity(kind, state.shared[node] + wanted, state.set_sizes[node], state.sizes[node] + 1)
        before *= 1.0 if state.slack[node] >= 0 else TIE_BREAK
        after *= 1.0 if slack >= 0 else TIE_BREAK
        total += state.weights[node] * (after - before)
        node = state.parent[node]
    return total


@lean_kernel
def _place_the_rest(state: _State, kind: int) -> None:
    for product in range(len(state.branches_left)):
        while state.branches_left[product] > 0:
            _look_at(state, product)
            best, best_gain = np.int64(-1), 0.0
            for claim in range(state.offsets[product], state.offsets[product + 1]):
                node = np.int64(state.claimants[claim])
                gain = _marginal_gain(state, kind, product, node)
                if gain >= best_gain and state.holding[node] != product:
                    best, best_gain = np.int64(claim), gain
            if best < 0:
                break
            _grant(state, product, best)
