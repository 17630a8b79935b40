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
from algorithms.demand.similarity import CoverTest
from algorithms.diff import diff
from algorithms.editing.live import Live
from algorithms.editing.patches import patched
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree
from taxonomy_app.errors import Stale
from taxonomy_app.files.arrays import unpack
from taxonomy_app.models import Job, Proposal, Revision, Taxonomy
from taxonomy_app.reports.outline import Sketch, sketch
from taxonomy_app.reports.prices import Price
from taxonomy_app.reports.problem import yardstick_of
from taxonomy_app.reports.sets import asked_set
from taxonomy_app.reports.steering import Adjustment, Memory, inherited, mostly_inside, steered, still_counted
from taxonomy_app.reports.trees import state_of, tree_of

MOST_ADJUSTABLE = 40


class Adjustable(NamedTuple):
    adjustment: Adjustment
    weight: float  # these two as the run would take them without the adjustment
    threshold: float | None  # where it has its own
    covered: bool
    remembered_by: str  # the category that the weight or threshold comes from, if any


class OwnAim(NamedTuple):
    """A proposal, judged by its run's idea of a match where that is not the project's."""

    before: float
    after: float
    near: int  # of the searches that count as lost, those that the run matched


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
    own_aim: OwnAim | None


def settings_at(taxonomy: Taxonomy, tree: Tree, node: int) -> BuildSettings:
    """The project's yardstick, and otherwise the settings of the last run on this category or the nearest above."""
    runs = (taxonomy.runs.get(str(category), {}) for category in tree.labels.ids[tree.path(node)[::-1]])
    nearest: dict[str, Any] = next((run["settings"] for run in runs if "settings" in run), {})
    return BuildSettings.pick(nearest | asdict(yardstick_of(taxonomy.project)))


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
    return BuildSettings.pick(run["settings"]), still_counted(revision, run["searches"])


def run_sets(revision: Revision, category: int, adjustments: Sequence[Adjustment]) -> Sets:
    """The searches as a re-run sees them. Its own adjustments overrule those that it inherits."""
    return steered(revision, [*inherited(revision, tree_of(revision).position(category)), Memory(ROOT, adjustments)])


def adjustable(revision: Revision, node: int, adjustments: Sequence[Adjustment]) -> list[Adjustable]:
    """The searches that have an adjustment of this run's or beneath it, then the heaviest that lie mostly here."""
    state, memories = state_of(revision), inherited(revision, node)
    searches, names = state.problem.sets, state.tree.labels.names
    listed = {(one.search, one.source): one for one in adjustments if one.search is not None}
    beneath = [(one.search, one.source) for other, known in memories if other >= node for one in known]
    inside = mostly_inside(revision, node)
    heaviest = searches.texts[inside[np.argsort(-searches.weights[inside], kind="stable")[:MOST_ADJUSTABLE]]]
    for text, source in [*beneath[:MOST_ADJUSTABLE], *((text, "search") for text in heaviest)]:
        if text is not None:
            listed.setdefault((text, source), Adjustment(text, source))
    sets = steered(revision, [*memories, Memory(node, [Adjustment(*key) for key in listed])])
    asked = sets.take(np.array([one.row_in(sets) for one in listed.values()], np.int64))
    thresholds = [None if isnan(threshold) else threshold for threshold in asked.thresholds.tolist()]
    counted = sum((asked_set(revision, *key) for key in listed), Sets.none())
    covered = measure(state.tree, counted, state.yardstick).covered.tolist()
    origins = {(one.search, one.source): names[other] for other, known in memories for one in known}
    remembered_by = [origins.get(key, "") for key in listed]
    return list(map(Adjustable, listed.values(), asked.weights.tolist(), thresholds, covered, remembered_by))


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
    changes, after = diff(before.tree, new, related=True), before.step(new)
    old_names, names = before.tree.labels.names, new.labels.names
    return Review(
        price=Price.between(before, after),
        added=names[changes.added].tolist(),
        removed=old_names[changes.removed].tolist(),
        moved=[f"{names[node]} → under {names[new.parent[node]]}" for node in changes.moved],
        renamed=[f"{old_names[changes.predecessor[node]]} → {names[node]}" for node in changes.renamed],
        products_moved=len(changes.moved_products),
        subtree=sketch(new, new.position(proposal.category), before.tree),
        unchanged=not unpack(proposal.patch).size,
        own_aim=_own_aim(proposal, revision, after),
    )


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
