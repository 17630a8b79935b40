"""Moving products until one category covers one set, at the least cost to the covers that stand."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Floats, Ints, Longs, flags_of
from algorithms.compiled import kernel
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.settings import Yardstick
from algorithms.tree import Tree, beneath


class Moves(NamedTuple):
    """Parallel arrays: a product, the category that it would leave, and the one that it would join."""

    product: Ints
    source: Ints
    target: Ints


def applied(tree: Tree, moves: Moves) -> Tree:
    owners, held = tree.own.owners(), tree.own.values
    stays = ~flags_of(moves.product, tree.product_count)[held]
    left = moves.product.astype(np.int64) * len(tree) + moves.source
    stays[~stays] = ~np.isin(held[~stays].astype(np.int64) * len(tree) + owners[~stays], left)
    return tree.with_homes(np.concatenate((owners[stays], moves.target)), np.concatenate((held[stays], moves.product)))


def fitted(tree: Tree, node: int, asked: Sets, standing: Sets, yardstick: Yardstick, bounds: Ints) -> Tree | None:
    """The tree in which `node` covers the one asked set, or None if locks prevent it.

    Missing products come in and strangers go up to the parent. Moves that only spend the slack of the `standing`
    sets' covers come first; if those fall short, the covers that free the most for their weight are given up.
    """
    test, found = CoverTest.of(asked, yardstick), asked.products[0]
    moves = _possible_moves(tree, node, found, bounds)
    pulled = moves.target == node
    deficit = -int(test.slack(len(found) - pulled.sum(), tree.sizes[node])[0])
    if deficit <= 0:
        return tree
    crossed = _crossed(tree, moves)
    free = abs(crossed) @ tree.frozen.astype(np.int64) == 0
    benefit = np.where(pulled, test.gain[0], test.loss[0]) * free
    if benefit.sum() < deficit:
        return None
    effects, slack, weights = _effects(tree, moves, crossed, standing, yardstick)
    taken = _cheapest(effects, slack, weights, benefit, deficit)
    tree = applied(tree, Moves(*(column[taken] for column in moves)))
    pushed = flags_of(moves.product[taken & ~pulled], tree.product_count)
    lingering = pushed[tree.own.values] & tree.inside(node)[tree.own.owners()]  # in a second home
    if not lingering.any():
        return tree
    return tree.with_homes(np.where(lingering, tree.parent[node], tree.own.owners()), tree.own.values)


def _possible_moves(tree: Tree, node: int, found: Ints, bounds: Ints) -> Moves:
    held = tree.products(node)
    missing = np.setdiff1d(found, held, assume_unique=True)
    strangers = np.setdiff1d(held, found, assume_unique=True)
    homes = tree.homes.take(np.concatenate((missing, strangers)))
    is_missing = np.arange(len(homes)) < len(missing)
    homes = homes.keep(is_missing[homes.owners()] | tree.inside(node)[homes.values])
    # Of several homes, a product leaves one that no lock holds.
    by_freedom = np.lexsort((tree.path_sums(tree.frozen)[homes.values], homes.owners()))
    source = homes.values[by_freedom[homes.offsets[:-1]]]
    # With a branch to spare it leaves none, which is as if it came down from the lowest category above both.
    spare = np.flatnonzero(tree.homes.sizes[missing] < bounds[missing])
    for above in tree.path(node)[::-1]:
        reached = beneath(tree, source[spare], above)
        source[spare[reached]], spare = above, spare[~reached]
    target = np.where(is_missing, node, tree.parent[node]).astype(np.int32)
    return Moves(np.concatenate((missing, strangers)), source, target)


def _crossed(tree: Tree, moves: Moves) -> sparse.csr_array:
    """Moves by categories: 1 where the category would gain the product, and -1 where it would lose it."""
    rows, source, target = np.arange(len(moves.product)), moves.source, moves.target
    steps = []
    while len(rows):
        gains = target > source  # in preorder the later of the two is never above the other
        apart = source != target
        steps.append(np.stack((rows, np.maximum(source, target), np.where(gains, 1, -1)))[:, apart])
        source, target = np.where(gains, source, tree.parent[source]), np.where(gains, tree.parent[target], target)
        rows, source, target = rows[apart], source[apart], target[apart]
    row, category, sign = np.concatenate(steps, axis=1)
    return sparse.csr_array((sign, (row, category)), shape=(len(moves.product), len(tree)))


def _effects(
    tree: Tree, moves: Moves, crossed: sparse.csr_array, standing: Sets, yardstick: Yardstick
) -> tuple[sparse.csr_array, Longs, Floats]:
    """What each move does to the slack of each cover in its way, and the slack and weight of those covers."""
    coverage = measure(tree, standing, yardstick)
    rows = np.flatnonzero(coverage.covered & flags_of(crossed.indices, len(tree))[coverage.category])
    sets = standing.take(rows)
    test = CoverTest.of(sets, yardstick)
    effects = crossed[:, coverage.category[rows]].tocoo()
    pairs = sets.products.owners().astype(np.int64) * tree.product_count + sets.products.values
    wanted = effects.col.astype(np.int64) * tree.product_count + moves.product[effects.row]
    belongs = np.searchsorted(pairs, wanted, "right") > np.searchsorted(pairs, wanted)
    effects.data = effects.data * np.where(belongs, test.gain[effects.col], -test.loss[effects.col])
    return effects.tocsr(), test.slack(coverage.shared[rows], coverage.category_sizes[rows]), sets.weights


def _cheapest(effects: sparse.csr_array, slack: Longs, weights: Floats, benefit: Longs, deficit: int) -> Flags:
    """Choose moves whose benefits add up to the deficit."""
    harm = (-effects).maximum(0) @ (weights / (slack + 1))
    order = np.flatnonzero(benefit)
    order = order[np.lexsort((-benefit[order], harm[order] / benefit[order]))]
    arrays = effects.indptr.astype(np.int64), effects.indices.astype(np.int32), effects.data.astype(np.int64)
    taken, given_up = np.zeros(len(benefit), bool), np.zeros(len(slack), bool)
    while True:
        blocked = np.zeros(len(slack))
        deficit = _spend(order[~taken[order]], *arrays, benefit, deficit, slack, given_up, taken, blocked)
        if deficit <= 0:
            return taken
        blockers = np.flatnonzero(blocked)
        blockers = blockers[np.argsort(weights[blockers] / blocked[blockers].clip(max=deficit), kind="stable")]
        # Half of what seems needed at a time, since giving up one cover changes what the others block.
        given_up[blockers[: np.searchsorted(np.cumsum(blocked[blockers]), deficit / 2) + 1]] = True


@kernel
def _spend(
    order: Longs,
    offsets: Longs,
    covers: Ints,
    effects: Longs,
    benefit: Longs,
    deficit: int,
    slack: Longs,
    given_up: Flags,
    taken: Flags,
    blocked: Floats,
) -> int:
    """Take each move that breaks no cover still kept. Book the benefit of the others to the covers in their way."""
    for move in order:
        if deficit <= 0:
            break
        blockers = 0
        for entry in range(offsets[move], offsets[move + 1]):
            if not given_up[covers[entry]] and slack[covers[entry]] + effects[entry] < 0:
                blockers += 1
        for entry in range(offsets[move], offsets[move + 1]):
            cover = covers[entry]
            if blockers == 0:
                slack[cover] += effects[entry]
            elif not given_up[cover] and slack[cover] + effects[entry] < 0:
                blocked[cover] += benefit[move] / blockers
        if blockers == 0:
            taken[move] = True
            deficit -= benefit[move]
    return deficit
