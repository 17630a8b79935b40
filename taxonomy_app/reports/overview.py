"""A project at a glance: its trees, and how the shop's own tree serves its searches."""

from dataclasses import dataclass

from django.db.models import QuerySet

from algorithms.metrics import Metrics
from taxonomy_app.models import Project, Revision, Taxonomy
from taxonomy_app.reports.problem import NoResults, no_results, results_source
from taxonomy_app.reports.trees import live_revision, state_of
from taxonomy_app.reports.uncovered import Case, cases, uncovered_rows

BIGGEST_GAPS = 8


@dataclass(frozen=True)
class Baseline:
    revision: Revision
    metrics: Metrics
    covered: int
    searches: int  # with results
    no_results: NoResults
    results_source: str
    gaps: list[Case]


def trees_of(project: Project) -> QuerySet[Taxonomy]:
    """The live tree first, then the newest."""
    return project.trees.select_related("head__dataset").defer("head__patch").order_by("-live", "-pk")


def metrics_of(taxonomy: Taxonomy) -> Metrics:
    """By the current yardstick, which may not be the one that it was built under."""
    return state_of(taxonomy.latest).metrics


def baseline(project: Project) -> Baseline | None:
    """None until the project has both a live tree and searches with results."""
    if (revision := live_revision(project)) is None or not revision.dataset.facts["with_results"]:
        return None
    state = state_of(revision)
    sets, rows = state.problem.sets, uncovered_rows(revision, "search")
    found = sets.products.sizes > 0
    return Baseline(
        revision,
        state.metrics,
        covered=int(state.coverage.covered.sum()),
        searches=int(found.sum()),
        no_results=no_results(project, revision.dataset),
        results_source=results_source(project, revision.dataset),
        gaps=cases(revision, "search", sets.take(rows[found[rows]][:BIGGEST_GAPS])),
    )
