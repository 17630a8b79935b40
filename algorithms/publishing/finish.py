"""From a tree that covers searches to one that a shop would publish."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs, Rows
from algorithms.demand.coverage import Coverage, measure, overlaps
from algorithms.problem import Problem, Progress, silent
from algorithms.publishing.clues import Clues
from algorithms.publishing.crowd import LONG
from algorithms.publishing.grouping import group
from algorithms.publishing.limits import UNLIMITED, Limits, anchored, prune, trim
from algorithms.publishing.naming import name_covers, name_the_rest
from algorithms.publishing.placement import place_leftovers
from algorithms.publishing.wording import and_more, name_key
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree


def finish(tree: Tree, problem: Problem, settings: BuildSettings, progress: Progress = silent) -> Tree:
    """Find homes for the root's own products, meet the shape limits, and name and order the categories.

    A cover is lost only to a limit. Names and ids that arrive are kept, and so is whatever is locked.
    """
    return _publish(tree, problem, settings, progress, with_leftovers=True)


def label(tree: Tree, problem: Problem, settings: BuildSettings) -> Tree:
    """`finish`, but every product stays in its category unless a limit dissolves that."""
    return _publish(tree, problem, settings, silent, with_leftovers=False)


def _publish(tree: Tree, problem: Problem, settings: BuildSettings, progress: Progress, with_leftovers: bool) -> Tree:
    clues, limits = Clues(problem), Limits.of(settings)
    given = tree.labels.ids[tree.labels.names != ""]
    first_id = int(tree.labels.ids.max()) + 1
    tree, coverage = _within_reach(tree, problem, settings)
    if with_leftovers:
        progress("Placing products", 0.0)
        tree = place_leftovers(tree, clues, coverage, settings)
    progress("Grouping and naming categories", 0.0)
    appeal = _appeal(tree, coverage)
    divisible = _divisible(tree, clues, coverage, settings.page_size) & with_leftovers
    tree = group(name_covers(tree, clues, coverage), clues, settings, appeal, given, divisible, first_id)
    tree = _without_namesakes(tree, problem, settings, given, first_id)
    if 0 < settings.max_categories < len(tree):
        worth = _worth(tree, measure(tree, problem.sets, settings))
        tree = trim(tree, worth, settings.max_categories, limits.width)
    return name_the_rest(tree, clues, np.isin(tree.labels.ids, given))


def _within_reach(tree: Tree, problem: Problem, settings: BuildSettings) -> tuple[Tree, Coverage]:
    """Without the categories that are too small, or that no grouping could fit within the limits."""
    small = (tree.sizes < settings.min_products) & ~anchored(tree)
    if small.any():
        tree = tree.without(small)
    coverage = measure(tree, problem.sets, settings)
    pruned = prune(tree, _worth(tree, coverage), Limits.of(settings))
    if pruned is not tree:
        tree, coverage = pruned, measure(pruned, problem.sets, settings)
    if 0 < settings.max_categories < len(tree):
        # Fewer categories need fewer groups, so the final cut takes fewer covers.
        tree = trim(tree, _worth(tree, coverage), settings.max_categories, UNLIMITED)
        return _within_reach(tree, problem, replace(settings, max_categories=0))
    return tree, coverage


def _divisible(tree: Tree, clues: Clues, coverage: Coverage, page_size: int) -> Flags:
    """Per entry of `tree.own`, whether it may go into a new subcategory: the root's, and those of long listings.

    Strangers to a category's search may not, since a subcategory of them would not belong there.
    """
    homes, sets = tree.own.owners(), clues.problem.sets
    long = (tree.own.sizes > LONG * page_size) & bool(clues.titled or clues.attributes)
    divisible = (homes == ROOT) | long[homes]
    for search in np.flatnonzero(coverage.covered & long[coverage.category] & (coverage.category != ROOT)).tolist():
        category = coverage.category[search]
        entries = slice(*tree.own.offsets[category : category + 2])
        divisible[entries] &= np.isin(tree.own[category], sets.products[search], kind="table")
    return divisible


def _without_namesakes(tree: Tree, problem: Problem, settings: BuildSettings, given: Longs, first_id: int) -> Tree:
    """A category in a group of its own name dissolves into that if no search loses. Else one of them is renamed."""
    ids, names, parent = tree.labels.ids, tree.labels.names.copy(), tree.parent
    grouped = np.flatnonzero((parent >= 0) & (ids[parent] >= first_id) & (names != ""))
    keys = {node: name_key(names[node]) for node in np.unique(parent[grouped]).tolist()}
    namesakes = [node for node in grouped.tolist() if name_key(names[node]) == keys[parent[node]]]
    if not namesakes:
        return tree
    dissolved = np.zeros(len(tree), bool)
    dissolved[np.array(namesakes)[np.unique(parent[namesakes], return_index=True)[1]]] = True
    dissolved &= ~anchored(tree) & ~np.isin(ids, given) & ~dissolved[parent]
    dissolved &= tree.children.sizes + tree.children.sizes[parent] - 1 <= Limits.of(settings).width
    before, after = (measure(version, problem.sets, settings) for version in (tree, tree.without(dissolved)))
    dissolved[before.category[after.earned < before.earned]] = False
    covers = np.flatnonzero(before.covered & dissolved[before.category])
    dissolved[_among_strangers(tree, before.category[covers], problem.sets.products.take(covers))] = False
    for node in namesakes:
        if dissolved[node]:
            continue
        if 2 * tree.sizes[node] < tree.sizes[parent[node]] and ids[node] not in given:
            names[node] = f"Popular {names[node]}"
        else:
            names[parent[node]] = and_more(names[parent[node]])
    return tree.relabelled(names=names).without(dissolved)


def _among_strangers(tree: Tree, categories: Ints, found: Rows) -> Ints:
    """Those of the categories that have a sibling which lies mostly outside what their search has `found`."""
    shared = overlaps(tree, found).tocoo()
    parents = tree.parent[categories]
    belonging = (tree.parent[shared.col] == parents[shared.row]) & (2 * shared.data >= tree.sizes[shared.col])
    return categories[np.bincount(shared.row, belonging, len(categories)) < tree.children.sizes[parents]]


def _earnings(tree: Tree, coverage: Coverage) -> Floats:
    return np.bincount(coverage.category, coverage.earned, len(tree)).astype(np.float64)


def _worth(tree: Tree, coverage: Coverage) -> Floats:
    """What each category earns, and a trifle that favours the larger of equals and is never zero."""
    earned = _earnings(tree, coverage)
    trifle = earned[earned > 0].min(initial=1) / 1000
    ranks = np.argsort(np.argsort(tree.sizes, kind="stable")) + 1
    return earned + np.maximum(earned / 1000, trifle) * ranks / len(tree)


def _appeal(tree: Tree, coverage: Coverage) -> Floats:
    """The most searched come first. Siblings keep their order where all arrive named, or one is locked."""
    appeal = tree.subtree_sums(_earnings(tree, coverage)) + tree.sizes / max(tree.product_count, 1)
    parents = tree.parent[1:]
    unnamed = np.bincount(parents, tree.labels.names[1:] == "", len(tree))
    locked = np.bincount(parents, tree.frozen[1:], len(tree))
    settled = np.append(False, ((unnamed == 0) | (locked > 0))[parents])
    return np.where(settled, len(tree) - np.arange(len(tree)), appeal)
