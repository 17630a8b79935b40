"""Re-runs: the settings and searches that one starts from, and the jobs and proposals in hand."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree
from taxonomy_app.models import Job, Proposal, Revision, Taxonomy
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
        run = run if run and run["settings"] else taxonomy.runs.get(str(category), {})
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
