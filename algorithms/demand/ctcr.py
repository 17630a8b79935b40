"""The Category Tree Conflict Resolver: Algorithm 1 of Avron et al."""

import numpy as np

from algorithms.arrays import Flags, Ints, Rows
from algorithms.demand.assignment import assign_products
from algorithms.demand.condense import condensed
from algorithms.demand.conflicts import Leeway, find_conflicts, ranking
from algorithms.demand.coverage import measure
from algorithms.demand.independent_set import Hypergraph, heaviest_independent_set
from algorithms.demand.intermediate import with_intermediates
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import SCALE, CoverTest, scaled_thresholds
from algorithms.problem import Built, Progress, silent
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

# The most conflicts in a component that is solved exactly. Only for Exact does that prove the tree the best.
PROVABLE_EXACT, PROVABLE_OTHERWISE = 20_000, 100
TIE_BREAK = 1e-4


def ctcr_tree(sets: Sets, bounds: Ints, yardstick: Yardstick, progress: Progress = silent) -> Built:
    """A condensed, unnamed tree, with the products of no covered set in its root."""
    sets = worth_covering(sets, len(bounds), yardstick)
    built = _resolve(sets, bounds, yardstick, progress)
    if (bounds[sets.products.values] == 1).all():
        return built
    score = measure(built.tree, sets, yardstick).score
    if score == 1:
        return Built(built.tree, optimal=True)
    layered = _layered(sets, bounds, yardstick, progress)
    return Built(layered if measure(layered, sets, yardstick).score > score else built.tree)


def worth_covering(sets: Sets, product_count: int, yardstick: Yardstick) -> Sets:
    """The sets that have products and weight, and that the root does not satisfy: in rank order, twins merged."""
    sizes = sets.products.sizes
    at_root = CoverTest.of(sets, yardstick).slack(sizes, np.full_like(sizes, product_count)) >= 0
    earned_in_full = sizes == product_count if yardstick.graded else at_root
    sets = sets.take(np.flatnonzero((sizes > 0) & (sets.weights > 0) & ~earned_in_full))
    first: dict[tuple[bytes, int], int] = {}
    keys = zip(map(np.ndarray.tobytes, sets.products), scaled_thresholds(sets, yardstick).tolist(), strict=True)
    twin = np.fromiter((first.setdefault(key, index) for index, key in enumerate(keys)), np.int64)
    merged = sets.merged(twin)
    return merged.take(ranking(merged))


def _resolve(sets: Sets, bounds: Ints, yardstick: Yardstick, progress: Progress) -> Built:
    """One run of Algorithm 1 on ranked sets. A product whose bound is 0 is not to be had."""
    sets = sets.take(np.flatnonzero(Leeway.of(sets, yardstick, bounds).spare >= 0))
    if not len(sets):
        return Built(Tree.flat(len(bounds)), optimal=True)
    progress("Finding searches in conflict", 0)
    conflicts = find_conflicts(sets, bounds, yardstick)
    exact = bool((scaled_thresholds(sets, yardstick) == SCALE).all())
    # Beyond Exact, conflicts of four sets or more go unseen. Among choices of equal weight, small sets risk fewer.
    weights = sets.weights if exact else sets.weights * np.linspace(1, 1 + TIE_BREAK, len(sets))
    graph = Hypergraph(weights, conflicts.pairs, conflicts.triples)
    chosen, proven = heaviest_independent_set(graph, PROVABLE_EXACT if exact else PROVABLE_OTHERWISE, progress)

    progress("Assigning products", 0)
    shell, targets = skeleton(sets.take(np.flatnonzero(chosen)), _parents(chosen, conflicts.nested), len(bounds))
    tree = assign_products(shell, targets, bounds, yardstick)
    progress("Adding intermediate categories", 0)
    tree = with_intermediates(tree, targets.products)
    progress("Condensing the tree", 0)
    return Built(condensed(tree, sets, yardstick), optimal=exact and proven and conflicts.complete)


def _parents(chosen: Flags, nested: Ints) -> Ints:
    """Per chosen set, the smallest that it must be covered beneath, counting from 1; else the root."""
    upper, lower = np.cumsum(chosen)[nested[chosen[nested].all(axis=1)]].T
    parent = np.full(chosen.sum(), ROOT, np.int32)
    np.maximum.at(parent, lower - 1, upper)
    return parent


def skeleton(sets: Sets, parents: Ints, product_count: int) -> tuple[Tree, Sets]:
    """An empty tree with a category per set, and the sets in its order, after an empty one for the root."""
    shell = Tree.assemble([-1, *parents], Rows.empty(len(sets) + 1), product_count)
    targets = Sets.of([""], Rows.empty(1), [0]) + sets
    return shell, targets.take(shell.labels.ids - 1)


def _layered(sets: Sets, bounds: Ints, yardstick: Yardstick, progress: Progress) -> Tree:
    """Build for one branch per product, then keep adding branches for uncovered sets, from products that allow one.

    Where most products may sit in several branches, pairs of sets do not conflict, and larger groups do. Each layer
    resolves those as conflicts of pairs.
    """
    tree = _resolve(sets, np.minimum(bounds, 1), yardstick, progress).tree
    while not progress("Using further branches", 0):
        placed = tree.own.keep(tree.own.owners() != ROOT)
        available = np.bincount(placed.values, minlength=len(bounds)) < bounds
        uncovered = sets.take(np.flatnonzero(~measure(tree, sets, yardstick).covered))
        layer = _resolve(uncovered, available.astype(np.int32), yardstick, progress).tree
        if len(layer) == 1:
            break
        tree = tree.grafted(ROOT, layer)
    return tree
