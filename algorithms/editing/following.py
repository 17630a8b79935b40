"""Making a tree cover what a plan covers, while changing it no more than that takes.

A plan has only covering categories, called nodes here. The tree also has groups, splits, names, and products that no
search finds. `category_of` gives each node's position in the tree, or -1 for a new one.
"""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, flags_of, objects
from algorithms.demand.candidates import candidate_name
from algorithms.demand.coverage import Coverage, from_overlaps, measure, members, overlaps
from algorithms.demand.log import folded
from algorithms.demand.sets import Sets, Source
from algorithms.demand.similarity import CoverTest
from algorithms.editing.fitting import applied
from algorithms.editing.neighbourhood import Neighbourhood
from algorithms.editing.rehoming import moves_toward
from algorithms.editing.reshaping import held_by_locks
from algorithms.publishing.wording import tidy
from algorithms.settings import BuildSettings, Yardstick
from algorithms.tree import ROOT, Labels, Tree

MOSTLY = 0.6  # a category moves in whole when this share of its products does
BELONGS = 0.75  # a node goes under a category that holds this share of its products
NOWHERE_NEAR = 2**40  # a size at which a category covers nothing


def followed(tree: Tree, plan: Tree, around: Neighbourhood, settings: BuildSettings, first_id: int) -> Tree:
    """The plan is over the neighbourhood's part. The categories that it adds get ids from `first_id`."""
    sets, today = around.part.sets, around.today
    plan = _without_windfalls(plan, sets, measure(plan, sets, settings), today)
    plan = plan.relabelled(ids=_node_ids(tree, len(plan), around, measure(plan, sets, settings), first_id))
    plan = _back_in_place(tree, plan, sets, settings)
    shaped = _reshaped(tree, plan, around, settings)
    homes = shaped.positions(tree.labels.ids)[around.part.homes]
    return _named(applied(shaped, moves_toward(plan, shaped, homes, around, settings)), around.sets, settings)


def name_for(tree: Tree, above: int, sets: Sets, row: int) -> str:
    """What to call a new child of `above` that covers this set."""
    name = candidate_name(sets.texts[row], sets.sources[row])
    name = tidy(name) if sets.sources[row] == Source.SEARCH else name
    taken = {sibling.casefold() for sibling in tree.labels.names[tree.children[above]]}
    return f"All {name}" if name.casefold() in taken else name


def _without_windfalls(plan: Tree, sets: Sets, planned: Coverage, today: Coverage) -> Tree:
    """The user asked for one more cover. Others may only take the place of those given up, one for one."""
    lost = np.flatnonzero(today.covered & ~planned.covered)
    freed = sets.products.among(flags_of(sets.products.take(lost).values, plan.product_count)).sizes
    standing = flags_of(planned.category[planned.covered & today.covered], len(plan))
    standing[planned.category[0]] = True
    gains = np.bincount(planned.category, planned.earned * (freed > 0), len(plan)) * ~standing
    successors = np.argsort(-gains, kind="stable")[: min(len(lost), np.count_nonzero(gains))]
    return plan.without(~standing & ~flags_of(successors, len(plan)))


def _node_ids(tree: Tree, count: int, around: Neighbourhood, planned: Coverage, first_id: int) -> Longs:
    """A node is the category that covers its set today, or one that nearly does and covers nothing. Else it is new."""
    today = around.today
    idle = ~flags_of(today.category[today.covered], len(tree))
    namesake = objects(map(folded, around.sets.texts)) == objects(map(folded, tree.labels.names[today.category]))
    alike = today.covered | (idle[today.category] & (namesake | (today.similarity >= MOSTLY)))
    rows = np.flatnonzero(planned.covered & alike & around.movable[today.category])
    category_of = np.append(around.host, np.full(count - 1, -1))
    for row in rows[np.argsort(-today.weights[rows], kind="stable")].tolist():
        if category_of[planned.category[row]] < 0 and today.category[row] not in category_of:
            category_of[planned.category[row]] = today.category[row]
    return np.where(category_of < 0, first_id + np.cumsum(category_of < 0) - 1, tree.labels.ids[category_of])


def _back_in_place(tree: Tree, plan: Tree, sets: Sets, yardstick: Yardstick) -> Tree:
    """The search moves nodes that it need not. Each goes back under its present parent if no cover suffers."""
    planned = measure(plan, sets, yardstick)
    rows = np.flatnonzero(planned.covered)
    category_of = tree.positions(plan.labels.ids)
    above = tree.nearest(flags_of(category_of[category_of >= 0], len(tree)))[tree.parent[category_of]]
    present, parent = plan.positions(tree.labels.ids[above]), plan.parent.copy()
    shared, sizes = overlaps(plan, sets.products.take(rows)).toarray(), plan.sizes
    test, covering = CoverTest.of(sets, yardstick).take(rows), planned.category[rows]

    def path(node: int) -> Longs:
        flags = np.zeros(len(plan), np.int64)
        while node != ROOT:
            flags[node], node = 1, parent[node]
        return flags

    for node in np.flatnonzero(
        (category_of >= 0) & (category_of[parent] >= 0) & (present != parent) & (parent >= 0)
    ).tolist():
        change = path(present[node]) - path(parent[node])
        now_shared, now_sizes = shared + np.outer(shared[:, node], change), sizes + sizes[node] * change
        slack = test.slack(now_shared[np.arange(len(rows)), covering], now_sizes[covering])
        if not change[node] and (slack >= 0).all():
            parent[node], shared, sizes = present[node], now_shared, now_sizes
    return Tree.assemble(parent, plan.own, plan.product_count, plan.labels)


def _reshaped(tree: Tree, plan: Tree, around: Neighbourhood, settings: BuildSettings) -> Tree:
    """The nodes' categories, nested as they are. The others stay in between, or follow their products to a new one."""
    category_of = tree.positions(plan.labels.ids)
    planned, new_ids = flags_of(category_of[category_of >= 0], len(tree)), plan.labels.ids[category_of < 0]
    category_of[category_of < 0] = len(tree) + np.arange(len(new_ids))
    region, parent = tree.nearest(planned), np.pad(tree.parent, (0, len(new_ids)), constant_values=-1)
    followers = around.movable & (tree.subtree_sums(planned) == 0) & (tree.sizes > 0)
    unlocked = ~tree.sealed & ~held_by_locks(tree, around.host)
    shared = overlaps(around.part.tree_like(tree, around.part.homes), members(plan))
    for node, (category, anchor) in enumerate(zip(category_of[1:], category_of[plan.parent[1:]], strict=True), 1):
        if category < len(tree) and region[tree.parent[category]] == anchor:
            continue
        held, parent[category] = shared[[node]].toarray()[0], -1
        swallowed = ~planned & (held >= MOSTLY * tree.sizes)
        if category >= len(tree):
            taken = followers & swallowed
            parent[np.flatnonzero(taken & ~taken[tree.parent])] = category
        roomy = np.bincount(parent[parent >= 0], minlength=len(tree))[: len(tree)] != (settings.max_children or -1)
        shelves = unlocked & roomy & (region == anchor) & (tree.path_sums(swallowed & followers) == 0)
        parent[category] = _shelf(tree, shelves, held, plan.sizes[node], anchor)
    labels = tree.labels + replace(Labels.named([""] * len(new_ids)), ids=new_ids)
    return Tree.assemble(parent, tree.own.padded(len(parent)), tree.product_count, labels)


def _shelf(tree: Tree, shelves: Flags, held: Ints, size: int, anchor: int) -> int:
    """The lowest that a node belongs under. Else the anchor or, if that is full, the one that holds the most of it."""
    if len(fitting := np.flatnonzero(shelves & (held >= BELONGS * size))):
        return int(fitting[-1])
    return int(np.argmax(np.where(shelves, held, -1))) if shelves.any() and not shelves[anchor] else anchor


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
