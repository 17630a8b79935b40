"""Making a tree cover what a plan covers, while changing it no more than that takes.

A plan has only covering categories, called nodes here. The tree also has groups, splits, names, and products that no
search finds.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, flags_of, positions_in
from algorithms.demand.candidates import candidate_name
from algorithms.demand.coverage import Coverage, from_overlaps, measure, members, overlaps
from algorithms.demand.sets import Sets, Source
from algorithms.demand.similarity import CoverTest
from algorithms.editing.fitting import Moves, applied
from algorithms.editing.neighbourhood import Neighbourhood
from algorithms.publishing.wording import tidy
from algorithms.settings import BuildSettings, Yardstick
from algorithms.tree import ROOT, Labels, Tree

MOSTLY = 0.6  # a category moves in whole when this share of its products does
NOWHERE_NEAR = 2**40  # a size at which a category covers nothing


class Plan(NamedTuple):
    nodes: Tree  # the id of each is that of its category, which the tree may not have yet
    coverage: Coverage  # of the neighbourhood's sets

    @property
    def covers(self) -> Longs:
        """The sets that a node covers, the root aside."""
        return np.flatnonzero(self.coverage.covered & (self.coverage.category != ROOT))


def followed(tree: Tree, nodes: Tree, around: Neighbourhood, settings: BuildSettings, first_id: int) -> Tree:
    """The categories that this adds have ids from `first_id`."""
    today = measure(tree, around.sets, settings)
    nodes = _without_windfalls(nodes, measure(nodes, around.sets, settings), today)
    nodes = nodes.relabelled(ids=_ids(tree, nodes, around, today, measure(nodes, around.sets, settings), first_id))
    nodes = _back_in_place(tree, Plan(nodes, measure(nodes, around.sets, settings)), around, settings)
    plan = Plan(nodes, measure(nodes, around.sets, settings))
    shaped = _reshaped(tree, nodes, around, settings)
    return _named(applied(shaped, _moves(shaped, plan, around, today, settings)), around.sets, settings)


def name_for(tree: Tree, above: int, sets: Sets, row: int) -> str:
    """What to call a new child of `above` that covers this set."""
    name = candidate_name(sets.texts[row], sets.sources[row])
    name = tidy(name) if sets.sources[row] == Source.SEARCH else name
    taken = {sibling.casefold() for sibling in tree.labels.names[tree.children[above]]}
    return f"All {name}" if name.casefold() in taken else name


def _without_windfalls(nodes: Tree, planned: Coverage, today: Coverage) -> Tree:
    """Another set may take the place of each cover that is given up. Beyond that, the user asked for only one."""
    lost = np.unique(today.category[today.covered & ~planned.covered])
    gains = np.bincount(planned.category, planned.earned, len(nodes))
    gains[planned.category[planned.covered & today.covered]] = 0
    newcomers = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]
    return nodes.without(flags_of(newcomers[1 + len(lost) :], len(nodes)))


def _ids(tree: Tree, nodes: Tree, around: Neighbourhood, today: Coverage, planned: Coverage, first_id: int) -> Longs:
    """A node is the category that covers its set today, or one that nearly does and covers nothing. Else it is new."""
    idle = ~flags_of(today.category[today.covered], len(tree))
    alike = today.covered | (idle[today.category] & (today.similarity >= MOSTLY))
    rows = np.flatnonzero(planned.covered & alike & around.movable[today.category])
    image = np.append(around.host, np.full(len(nodes) - 1, -1))
    for row in rows[np.argsort(-today.weights[rows], kind="stable")].tolist():
        if image[planned.category[row]] < 0 and today.category[row] not in image:
            image[planned.category[row]] = today.category[row]
    return np.where(image < 0, first_id + np.cumsum(image < 0) - 1, tree.labels.ids[image])


def _back_in_place(tree: Tree, plan: Plan, around: Neighbourhood, settings: BuildSettings) -> Tree:
    """The search moves nodes that it need not. Each goes back under its present parent if no cover suffers."""
    nodes, rows = plan.nodes, plan.covers
    image = tree.positions(nodes.labels.ids)
    above = tree.nearest(flags_of(image[image >= 0], len(tree)))[tree.parent[image]]
    present, parent = nodes.positions(tree.labels.ids[above]), nodes.parent.copy()
    shared, sizes = overlaps(nodes, around.sets.products.take(rows)).toarray(), nodes.sizes
    test, covering = CoverTest.of(around.sets, settings).take(rows), plan.coverage.category[rows]

    def path(node: int) -> Longs:
        flags = np.zeros(len(nodes), np.int64)
        while node != ROOT:
            flags[node], node = 1, parent[node]
        return flags

    for node in np.flatnonzero((image >= 0) & (image[parent] >= 0) & (present != parent) & (parent >= 0)).tolist():
        change = path(present[node]) - path(parent[node])
        now_shared, now_sizes = shared + np.outer(shared[:, node], change), sizes + sizes[node] * change
        slack = test.slack(now_shared[np.arange(len(rows)), covering], now_sizes[covering])
        if not change[node] and (slack >= 0).all():
            parent[node], shared, sizes = present[node], now_shared, now_sizes
    return Tree.assemble(parent, nodes.own, nodes.product_count, nodes.labels)


def _reshaped(tree: Tree, nodes: Tree, around: Neighbourhood, settings: BuildSettings) -> Tree:
    """The nodes' categories, nested as they are. The others stay in between, or follow their products to a new one."""
    image = tree.positions(nodes.labels.ids)
    planned, new_ids = flags_of(image[image >= 0], len(tree)), nodes.labels.ids[image < 0]
    image[image < 0] = len(tree) + np.arange(len(new_ids))
    region, parent = tree.nearest(planned), np.append(tree.parent, np.full_like(new_ids, -1))
    followers = around.movable & (tree.subtree_sums(planned) == 0) & (tree.sizes > 0)
    shared = overlaps(tree, members(nodes).take(np.arange(1, len(nodes))))
    for node, (category, anchor) in enumerate(zip(image[1:], image[nodes.parent[1:]], strict=True), 1):
        if category < len(tree) and region[tree.parent[category]] == anchor:
            continue
        held, parent[category] = shared[[node - 1]].toarray()[0], -1
        swallowed = ~planned & (held >= MOSTLY * tree.sizes)
        if category >= len(tree):
            taken = followers & swallowed
            parent[np.flatnonzero(taken & ~taken[tree.parent])] = category
        shelves = (region == anchor) & ~tree.sealed & (tree.path_sums(swallowed & followers) == 0)
        shelves &= np.bincount(parent[parent >= 0], minlength=len(tree))[: len(tree)] < (
            settings.max_children or np.inf
        )
        parent[category] = _shelf(tree, shelves, held, nodes.sizes[node], anchor)
    labels = tree.labels + replace(Labels.named([""] * len(new_ids)), ids=new_ids)
    return Tree.assemble(parent, tree.own.padded(len(parent)), tree.product_count, labels)


def _shelf(tree: Tree, shelves: Flags, held: Ints, size: int, anchor: int) -> int:
    """The lowest with most of a node's products. Else the anchor or, if that is full, the one with the most of them."""
    if len(fitting := np.flatnonzero(shelves & (2 * held > size))):
        return int(fitting[-1])
    return int(np.argmax(np.where(shelves, held, -1))) if shelves.any() and not shelves[anchor] else anchor


def _moves(tree: Tree, plan: Plan, around: Neighbourhood, today: Coverage, settings: BuildSettings) -> Moves:
    """Send products towards their homes in the plan until each of its covers holds, as all do once all are there."""
    image, rows, planned = tree.positions(plan.nodes.labels.ids), plan.covers, plan.coverage
    is_node = flags_of(image, len(tree))
    region, source = tree.nearest(is_node), tree.homes.firsts()
    goal = image[plan.nodes.homes.values]
    products = around.pool[region[source[around.pool]] != goal[around.pool]]
    products = products[np.lexsort((tree.path_sums(is_node)[source[products]], around.borrowed[products]))]
    source, goal, numbers = source[products], goal[products], positions_in(products, tree.product_count)

    def beneath(categories: Ints, above: Ints | int) -> Flags:
        return (above <= categories) & (categories < tree.end[above])

    # A set that is new to the tree gets all of its products that no cover has to give up.
    established = flags_of(image[planned.category[rows[today.covered[rows]]]], len(tree))
    free = (tree.labels.names == "")[goal] & ~established[goal] & beneath(goal, region[source])
    home = np.where(free & ~around.borrowed[products], goal, source)
    test = CoverTest.of(around.sets, settings)
    spare, unsettled = test.slack(planned.shared, planned.category_sizes), True
    while unsettled:
        unsettled = False
        for row in rows[np.argsort(-image[planned.category[rows]], kind="stable")].tolist():
            category = image[planned.category[row]]
            due = beneath(goal, category)
            off = np.flatnonzero(due != beneath(home, category))
            wanted = np.isin(off, numbers[around.sets.products[row]], kind="table")
            benefit = np.where(wanted, test.gain[row], -test.loss[row]) * np.where(due[off], 1, -1)
            if (deficit := benefit.sum() - spare[row]) > 0:
                sent = off[benefit > 0][: np.searchsorted(np.cumsum(benefit[benefit > 0]), deficit) + 1]
                rising = ~due[sent] & beneath(category, goal[sent])  # only as far as it must
                home[sent], unsettled = np.where(rising, tree.parent[category], goal[sent]), True
    return Moves(*(column[home != source] for column in (products, source, home)))


def _named(tree: Tree, sets: Sets, yardstick: Yardstick) -> Tree:
    """Each new category takes the name of the heaviest set that needs it. If none does, it goes again."""
    shared, names = overlaps(tree, sets.products), tree.labels.names.copy()
    unnamed = names == ""
    coverage = from_overlaps(shared, tree.sizes, sets, yardstick)
    otherwise = from_overlaps(shared, np.where(unnamed, NOWHERE_NEAR, tree.sizes), sets, yardstick)
    needy = np.flatnonzero((coverage.earned > otherwise.earned) & unnamed[coverage.category])
    for row in needy[np.argsort(sets.weights[needy], kind="stable")].tolist():
        names[coverage.category[row]] = name_for(tree, tree.parent[coverage.category[row]], sets, row)
    tree, needless = tree.relabelled(names=names), unnamed & (names == "")
    return tree.without(needless) if needless.any() else tree
