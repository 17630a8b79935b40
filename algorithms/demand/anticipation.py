"""Making a tree that covers a log ready for the searches that `forecast` expects next."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Ints, Longs, Rows
from algorithms.demand.coverage import Coverage, from_overlaps, measure, overlaps
from algorithms.demand.forecast import Pattern, patterns
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.problem import Problem
from algorithms.publishing.clues import NEARLY_ALL
from algorithms.settings import BuildSettings
from algorithms.tree import Labels, Tree

MOST_LOST = 0.003  # of the uploaded demand
BOLDNESS = 0.2  # what the expected demand weighs against the uploaded. Much less could not pay for a cover's slack
WORTH = 0.5  # of expected demand in uploaded demand, when a rearrangement is kept or dropped
PROTECTION = 0.05  # of the uploaded demand: added to a search that an attempt gave up
ATTEMPTS = 4
TRIFLE = 0.001  # of the lightest search: what expected sets weigh once placed, so that a shape limit takes them first
MARGIN = 0.2  # of the way from the threshold to 1: a search will not find exactly what was expected
BELONGING = 0.9  # the share of a category that must be in a set, for it to move under that set's category
MOST_ADDED = 20  # subcategories that one pattern adds to a category, unless they are kinds of product

Research = Callable[[Sets, Tree], Tree]  # searches for a tree that covers these sets, starting from this tree


def anticipate(
    tree: Tree, problem: Problem, settings: BuildSettings, research: Research | None, floor: float
) -> tuple[Tree, Problem]:
    """The tree with categories for expected searches, and the problem with their sets, by which to name them.

    Only `research` moves products. It may cost MOST_LOST of the score, but not take it below `floor`.
    """
    expected = patterns(problem) if settings.anticipate else []
    if not expected:
        return tree, problem
    kinds = sum((pattern.sets for pattern in expected if pattern.of_kind), Sets.none())
    rearranged = _rearranged(tree, problem.sets, kinds, settings, research, floor) if research and kinds else None
    tree, served = max(
        (_with_expected(version, expected, settings) for version in (tree, rearranged) if version),
        key=lambda outcome: measure(outcome[0], problem.sets, settings).score + WORTH * outcome[1].weights.sum(),
    )
    lightest = problem.sets.weights[problem.sets.weights > 0].min()
    return tree, replace(problem, sets=problem.sets + replace(served, weights=served.weights * lightest * TRIFLE))


def _with_expected(tree: Tree, expected: list[Pattern], settings: BuildSettings) -> tuple[Tree, Sets]:
    """The tree refined by each pattern in turn, and the expected sets that it then covers."""
    served = Sets.none()
    for pattern in expected:
        tree, covered = _refined(tree, pattern, settings)
        served += pattern.sets.take(np.flatnonzero(covered))
    return tree, served


def _rearranged(
    tree: Tree, sets: Sets, kinds: Sets, settings: BuildSettings, research: Research, floor: float
) -> Tree | None:
    """Brands and colours take their products from every kind. The kinds get back what those searches can spare."""
    before = _published_coverage(tree, sets, settings)
    total, floor = before.weights.sum(), max(before.score - MOST_LOST, min(floor, before.score))
    covered = sets.take(np.flatnonzero(before.covered))
    threshold = settings.threshold + MARGIN * (1 - settings.threshold)
    kinds = replace(kinds, weights=kinds.weights * BOLDNESS * total, thresholds=np.full(len(kinds), threshold))
    weights = covered.weights.copy()
    for _ in range(ATTEMPTS):
        found = research(replace(covered, weights=weights) + kinds, tree)
        after = _published_coverage(found, sets, settings)
        if after.score >= floor:
            return found
        # The lightest of the searches that lost may go, and the others are protected from now on.
        losses = (before.earned - after.earned)[before.covered] / total
        order = np.argsort(losses, kind="stable")
        weights[order[np.cumsum(losses[order].clip(min=0)) > before.score - floor]] += PROTECTION * total
    return None


def _published_coverage(tree: Tree, sets: Sets, settings: BuildSettings) -> Coverage:
    """Without the categories that have too few products to stay."""
    small = tree.sizes < settings.min_products
    return measure(tree.without(small) if small.any() else tree, sets, settings)


def _refined(tree: Tree, pattern: Pattern, settings: BuildSettings) -> tuple[Tree, Flags]:
    """Add a category for each set that one can cover with no other category changing, and say which are covered.

    It goes under its host, the lowest category that holds enough of the set, and takes what belongs to the set
    from the host's subcategories and own products.
    """
    sets, count = pattern.sets, len(pattern.sets)
    shared, test = overlaps(tree, sets.products), CoverTest.of(sets, settings)
    covered = from_overlaps(shared, tree.sizes, sets, settings).covered
    hosts, rows, met, common = _hosts(tree, shared.tocoo(), test)
    homes, row_of_entry = tree.own.owners(), sets.products.transposed(tree.product_count).firsts()[tree.own.values]
    taken = (row_of_entry >= 0) & (hosts[row_of_entry] == homes)
    loose = np.bincount(row_of_entry[taken], minlength=count)
    gathered, sizes = (loose + np.bincount(rows, part, count).astype(np.int64) for part in (common, tree.sizes[met]))

    added = ~covered & (test.slack(gathered, sizes) >= 0) & (sizes >= settings.min_products)
    added &= ~tree.sealed[hosts] & (tree.sizes[hosts] > settings.page_size) & (sizes < NEARLY_ALL * tree.sizes[hosts])
    if not pattern.of_kind:
        added[added] = _ranks(hosts[added], sizes[added]) < MOST_ADDED
    nodes = len(tree) + np.cumsum(added) - 1
    parent = np.append(tree.parent, hosts[added])
    parent[met[added[rows]]] = nodes[rows[added[rows]]]
    own = Rows.from_pairs(
        np.where(taken & added[row_of_entry], nodes[row_of_entry], homes), tree.own.values, len(parent)
    )
    labels = tree.labels + Labels.named([""] * int(added.sum()), tree.next_id)
    return Tree.assemble(parent, own, tree.product_count, labels), covered | added


def _hosts(tree: Tree, shared: sparse.coo_array, test: CoverTest) -> tuple[Ints, Ints, Ints, Longs]:
    """Per set its host. Then, per subcategory of a host that belongs to the set: the set, itself, and their overlap."""
    rows, met, common = shared.row, shared.col, shared.data.astype(np.int64)
    hosts = np.zeros(shared.shape[0], np.int32)
    enough = test.take(rows).slack(common, common) >= 0
    np.maximum.at(hosts, rows[enough], met[enough])
    belongs = (tree.parent[met] == hosts[rows]) & (common >= BELONGING * tree.sizes[met])
    belongs &= tree.subtree_sums(tree.frozen)[met] == 0
    return hosts, rows[belongs], met[belongs], common[belongs]


def _ranks(groups: Ints, sizes: Longs) -> Longs:
    """Each item's place in its group, the largest first."""
    order = np.lexsort((-sizes, groups))
    return (np.arange(len(order)) - groups[order].searchsorted(groups[order]))[np.argsort(order)]
