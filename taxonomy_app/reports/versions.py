"""A tree's history: who changed what, and what it did to the metrics."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from algorithms.editing.live import change_between
from algorithms.metrics import Metrics
from taxonomy_app.models import Revision, Taxonomy
from taxonomy_app.reports.charts import ACCENT, WARN, plain

MARKED = ~Q(name="") | Q(approved_at__isnull=False)
CHARTED_VERSIONS = 500
CHARTED_METRICS = {
    "coverage": ("Demand covered", ".1%"),
    "clicks": ("Clicks", ".2f"),
    "unimportance": ("Unimportance", ".2f"),
}


@dataclass(frozen=True)
class Entry:
    revision: Revision
    previous: int | None  # the id of the revision before
    change: Metrics | None  # None where that was measured on other data or by another yardstick


def versions_of(taxonomy: Taxonomy, marked: bool = False) -> QuerySet[Revision]:
    """Newest first: all of them, or only those that are named or approved."""
    versions = taxonomy.revisions.select_related("author", "approved_by").defer("patch").order_by("-number")
    return versions.filter(MARKED) if marked else versions


def entries_of(taxonomy: Taxonomy, revisions: Iterable[Revision]) -> list[Entry]:
    revisions = list(revisions)
    earlier = taxonomy.revisions.defer("patch").filter(number__in=[revision.number - 1 for revision in revisions])
    before = {revision.number + 1: revision for revision in earlier}
    return [_entry(revision, before.get(revision.number)) for revision in revisions]


def link_prefix(revision: Revision) -> str:
    """The start of a link into the workbench. The latest version goes unnumbered, so that it opens for editing."""
    taxonomy = revision.taxonomy
    return f"{taxonomy.get_absolute_url()}?" if revision.pk == taxonomy.head_id else f"{revision.get_absolute_url()}&"


def metric_charts(taxonomy: Taxonomy) -> list[tuple[str, dict[str, Any]]]:
    """A title and a figure for each measured metric, once there are two versions to draw a line between."""
    versions = list(taxonomy.revisions.defer("patch").order_by("-number")[:CHARTED_VERSIONS])[::-1]
    return [
        (title, _figure(versions, metric, digits))
        for metric, (title, digits) in CHARTED_METRICS.items()
        if len(versions) > 1 and any(version.metrics[metric] is not None for version in versions)
    ]


def _entry(revision: Revision, before: Revision | None) -> Entry:
    if before is None or before.measured_by != revision.measured_by:
        return Entry(revision, before.pk if before else None, None)
    return Entry(revision, before.pk, change_between(Metrics(**before.metrics), Metrics(**revision.metrics)))


def _figure(versions: list[Revision], metric: str, digits: str) -> dict[str, Any]:
    """The line breaks where the data or the yardstick changed, so that such a jump is not read as a gain."""
    points: list[Revision | None] = []
    for version in versions:
        if points and points[-1] and points[-1].measured_by != version.measured_by:
            points.append(None)
        points.append(version)
    marked = [bool(point and (point.name or point.approved_at)) for point in points]
    line = {
        "x": [point and point.number for point in points],
        "y": [point and point.metrics[metric] for point in points],
        "text": [point and plain(point.name or point.summary[:60]) for point in points],
        "mode": "lines+markers",
        "line": {"color": ACCENT, "width": 2},
        "marker": {
            "color": [WARN if mark else ACCENT for mark in marked],
            "size": [10 if mark else 4 for mark in marked],
        },
        "hovertemplate": f"Version %{{x}}: %{{y:{digits}}}<br>%{{text}}<extra></extra>",
    }
    x_axis = {"showgrid": False, "dtick": max(len(versions) // 6, 1), "tickprefix": "v"}
    return {"data": [line], "layout": {"xaxis": x_axis, "yaxis": {"tickformat": digits, "nticks": 4}}}
