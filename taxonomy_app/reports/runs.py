"""Re-runs: what a subtree remembers of its last one, and what a proposal would change."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from algorithms.branch import Branch
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.diff import diff
from algorithms.editing.patches import patched
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree
from taxonomy_app.errors import Stale
from taxonomy_app.files.arrays import unpack
from taxonomy_app.models import Job, Proposal, Revision, Taxonomy
from taxonomy_app.reports.category import shared_with
from taxonomy_app.reports.outline import Sketch, sketch
from taxonomy_app.reports.prices import Price
from taxonomy_app.reports.problem import yardstick_of
from taxonomy_app.reports.trees import state_of, tree_of
from taxonomy_app.reports.uncovered import SourceName, asked_set, sets_of

MOST_ADJUSTABLE = 40


@dataclass(frozen=True)
class Adjustment:
    """A change, for one run only, to one `search` or else to all those `containing` some words."""

    search: str | None = None
    source: SourceName = "search"
    containing: str = ""
    weight: float | None = None
    factor: float | None = None  # multiplies the weight
    threshold: float | None = None


class Adjustable(NamedTuple):
    adjustment: Adjustment
    weight: float  # these three by the project's yardstick
    threshold: float | None  # where it has its own
    covered: bool


@dataclass(frozen=True)
class Review:
    """What accepting a proposal would do."""

    price: Price
    added: list[str]
    removed: list[str]
    moved: list[str]
    renamed: list[str]
    products_moved: int
    subtree: Sketch
    unchanged: bool


def settings_at(taxonomy: Taxonomy, tree: Tree, node: int) -> BuildSettings:
    """The project's yardstick, and otherwise the settings of the last run on this category or the nearest above."""
    ids = map(str, tree.labels.ids[tree.path(node)[::-1]])
    inherited: dict[str, Any] = next(
        (taxonomy.runs[category]["settings"] for category in ids if category in taxonomy.runs), {}
    )
    return BuildSettings.pick(inherited | asdict(yardstick_of(taxonomy.project)))


def rerun_defaults(revision: Revision, category: int) -> tuple[BuildSettings, list[Adjustment]]:
    """What a re-run starts from: the run in hand, else the last accepted one, else a quick run like its parent's."""
    taxonomy, tree = revision.taxonomy, tree_of(revision)
    node = tree.position(category)
    if job := running_job(taxonomy, category):
        run = job.arguments
    else:
        run = proposals_of(taxonomy).filter(category=category).values("settings", "searches").last()
        run = run or taxonomy.runs.get(str(category), {})
    if "searches" not in run:  # never re-run, though the root may have been built
        settings = settings_at(taxonomy, tree, node)
        return (settings if node == ROOT else replace(settings, effort="quick")), []
    remembered = [Adjustment(**fields) for fields in run["searches"]]
    still_there = [one for one in remembered if one.search is None or one.search in sets_of(revision, one.source).texts]
    return BuildSettings.pick(run["settings"]), still_there


def adjustable(revision: Revision, node: int, adjustments: Sequence[Adjustment]) -> list[Adjustable]:
    """The searches that already have an adjustment, then the heaviest that lie mostly in this subtree."""
    state = state_of(revision)
    sets = state.problem.sets
    mostly_inside = np.flatnonzero(2 * shared_with(state, node) > sets.products.sizes)
    heaviest = mostly_inside[np.argsort(-sets.weights[mostly_inside], kind="stable")[:MOST_ADJUSTABLE]]
    listed = {(one.search, one.source): one for one in adjustments if one.search is not None}
    for text in sets.texts[heaviest]:
        listed.setdefault((text, "search"), Adjustment(search=text))
    asked = sum((asked_set(revision, text, source) for text, source in listed), Sets.none())
    thresholds = [None if isnan(threshold) else threshold for threshold in asked.thresholds.tolist()]
    covered = measure(state.tree, asked, state.yardstick).covered.tolist()
    return list(map(Adjustable, listed.values(), asked.weights.tolist(), thresholds, covered))


def proposals_of(taxonomy: Taxonomy) -> QuerySet[Proposal]:
    return Proposal.objects.filter(base__taxonomy=taxonomy).order_by("pk")


def proposal_for(taxonomy: Taxonomy, category: int) -> Proposal | None:
    return proposals_of(taxonomy).filter(category=category).last()


def running_job(taxonomy: Taxonomy, category: int) -> Job | None:
    return taxonomy.project.jobs.doing("propose", tree=taxonomy.pk, category=category)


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
    changes = diff(before.tree, new, related=True)
    old_names, names = before.tree.labels.names, new.labels.names
    return Review(
        price=Price.of(before, new),
        added=names[changes.added].tolist(),
        removed=old_names[changes.removed].tolist(),
        moved=[f"{names[node]} → under {names[new.parent[node]]}" for node in changes.moved],
        renamed=[f"{old_names[changes.predecessor[node]]} → {names[node]}" for node in changes.renamed],
        products_moved=len(changes.moved_products),
        subtree=sketch(new, new.position(proposal.category), before.tree),
        unchanged=not unpack(proposal.patch).size,
    )


def _untouched(old: Branch, new: Branch) -> bool:
    """Whether a run on one is a run on the other: the same contents, and as much room for levels and branches."""

    def facts(branch: Branch) -> list[Any]:
        tree, whole = branch.tree, branch.whole
        beneath = [column[1:] for column in tree.labels.columns().values()]
        homes = whole.homes.sizes[branch.products]
        return [branch.products, homes, tree.parent, tree.own.offsets, tree.own.values, *beneath]

    has_room = new.whole.depth[new.category] <= old.whole.depth[old.category] and not new.whole.sealed[new.category]
    return bool(has_room) and all(map(np.array_equal, facts(old), facts(new)))
