"""What a proposal would do to the latest version of its tree."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.branch import Branch
from algorithms.catalog import Catalog
from algorithms.demand.coverage import measure
from algorithms.demand.similarity import CoverTest
from algorithms.diff import Diff, diff
from algorithms.editing.live import Live
from algorithms.editing.patches import patched
from algorithms.settings import BuildSettings
from algorithms.tree import Tree
from taxonomy_app.errors import Stale
from taxonomy_app.files.arrays import unpack
from taxonomy_app.models import Proposal, Revision
from taxonomy_app.reports.outline import Sketch, sketch
from taxonomy_app.reports.prices import Price
from taxonomy_app.reports.runs import run_sets
from taxonomy_app.reports.steering import still_counted
from taxonomy_app.reports.trees import state_of, tree_of

MOST_MOVES = 300


class OwnAim(NamedTuple):
    """A proposal, judged by its run's idea of a match where that is not the project's."""

    before: float
    after: float
    near: int  # of the searches that count as lost, those that the run matched


class ProductMove(NamedTuple):
    id: str
    title: str
    before: str  # the names of its categories
    after: str


@dataclass(frozen=True)
class Review:
    """What accepting a proposal would do."""

    price: Price
    added: list[str]
    removed: list[str]
    moved: list[str]
    renamed: list[str]
    products_moved: int
    products_sorted: int
    moves: list[ProductMove]  # of both kinds, the most popular first
    subtree: Sketch
    unchanged: bool
    own_aim: OwnAim | None


def proposed_tree(proposal: Proposal, revision: Revision) -> Tree:
    """The revision's tree with the proposed subtree in it. Edits elsewhere since the run do not matter."""
    base, category = proposal.base, proposal.category
    then, now = tree_of(base), tree_of(revision)
    old, branch = Branch(then, then.position(category)), Branch(now, int(now.positions([category])[0]))
    if base.dataset.catalog_id != revision.dataset.catalog_id or branch.category < 0 or not _untouched(old, branch):
        raise Stale("This part of the tree has changed since the proposal was made, so it no longer fits.")
    proposed = patched(then, [unpack(proposal.patch)])
    subtree = Branch(proposed, proposed.position(category)).tree
    ids = subtree.labels.ids
    unused = np.where(ids < base.next_id, ids, ids + revision.next_id - base.next_id)
    return branch.replaced_by(subtree.relabelled(ids=unused))


def review(proposal: Proposal, revision: Revision) -> Review:
    before, new = state_of(revision), proposed_tree(proposal, revision)
    changes, after = diff(before.tree, new, related=True), before.step(new)
    old_names, names = before.tree.labels.names, new.labels.names
    return Review(
        price=Price.between(before, after),
        added=names[changes.added].tolist(),
        removed=old_names[changes.removed].tolist(),
        moved=[f"{names[node]} → under {names[new.parent[node]]}" for node in changes.moved],
        renamed=[f"{old_names[changes.predecessor[node]]} → {names[node]}" for node in changes.renamed],
        products_moved=len(changes.moved_products),
        products_sorted=len(changes.sorted_products),
        moves=_moves(changes, before.problem.catalog),
        subtree=sketch(new, new.position(proposal.category), before.tree),
        unchanged=not unpack(proposal.patch).size,
        own_aim=_own_aim(proposal, revision, after) if proposal.is_rerun else None,
    )


def _moves(changes: Diff, catalog: Catalog) -> list[ProductMove]:
    products = np.append(changes.moved_products, changes.sorted_products).astype(np.int32)
    products = products[np.argsort(-catalog.popularity[products], kind="stable")[:MOST_MOVES]]
    shown = catalog.take(products.astype(np.int32))
    before, after = (
        ["; ".join(tree.labels.names[homes]) for homes in tree.homes.take(products)]
        for tree in (changes.old, changes.new)
    )
    return list(map(ProductMove, shown.ids, shown.titles, before, after))


def _own_aim(proposal: Proposal, revision: Revision, after: Live) -> OwnAim | None:
    before, settings = state_of(revision), BuildSettings.pick(proposal.settings)
    searches = before.problem.sets
    aimed = run_sets(revision, proposal.category, still_counted(revision, proposal.searches))
    aimed = replace(searches, thresholds=aimed.thresholds[: len(searches)])
    if all(map(np.array_equal, CoverTest.of(aimed, settings), CoverTest.of(searches, before.yardstick))):
        return None
    was, now = (measure(state.tree, aimed, settings) for state in (before, after))
    lost = before.coverage.covered & ~after.coverage.covered
    return OwnAim(was.score, now.score, int(now.covered[lost].sum()))


def _untouched(old: Branch, new: Branch) -> bool:
    """Whether a run on one is a run on the other: the same contents, and as much room for levels and branches."""

    def facts(branch: Branch) -> list[Any]:
        tree, whole = branch.tree, branch.whole
        beneath = [column[1:] for column in tree.labels.columns().values()]
        homes = whole.homes.sizes[branch.products]
        return [branch.products, homes, tree.parent, tree.own.offsets, tree.own.values, *beneath]

    has_room = new.whole.depth[new.category] <= old.whole.depth[old.category] and not new.whole.sealed[new.category]
    return bool(has_room) and all(map(np.array_equal, facts(old), facts(new)))
