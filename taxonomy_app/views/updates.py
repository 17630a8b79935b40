"""Next quarter: what newer data changed, and the new products that wait for review."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from algorithms.errors import Refused
from taxonomy_app.access import PROJECT, TREE
from taxonomy_app.actions.reruns import start_winning_back
from taxonomy_app.actions.reviews import review
from taxonomy_app.models import Dataset, Project, Taxonomy
from taxonomy_app.reports.outline import find_categories, place_of
from taxonomy_app.reports.overview import metrics_of, trees_of
from taxonomy_app.reports.trees import state_of, tree_of
from taxonomy_app.reports.updates import earlier_datasets, listings, revision_on
from taxonomy_app.views.base import Request, page_of, project_view
from taxonomy_app.views.forms import valid

LISTS = {
    "review": "To review",
    "new": "New products",
    "retired": "Retired products",
    "uncovered": "Newly uncovered",
    "rising": "Rising searches",
    "falling": "Falling searches",
}


class ReviewForm(forms.Form):
    category = forms.IntegerField(required=False)
    everything = forms.BooleanField(required=False)


@project_view()
@require_safe
def updates(request: Request, project: Project) -> HttpResponse:
    """The report reads two quarters' data, so it follows as a fragment."""
    context = _choices(request, project)
    return render(request, "updates/page.html" if context["earlier"] else "updates/none.html", context)


@project_view()
@require_safe
def report(request: Request, project: Project) -> HttpResponse:
    context = _choices(request, project)
    earlier, taxonomy, shown = _required(context["earlier"]), context["taxonomy"], request.GET.get("show", "")
    lists = listings(project, earlier, taxonomy)
    shown = shown if shown in lists else next((name for name in lists if len(lists[name].items)), "rising")
    page = page_of(request, lists[shown].items)
    context |= {
        "tabs": [(name, LISTS[name], len(listing.items)) for name, listing in lists.items()],
        "shown": shown,
        "lost": len(lists["uncovered"].items) if taxonomy else 0,
        "page": page,
        "rows": lists[shown].present(page.object_list),
    }
    return render(request, "updates/report.html", context | (_scores(taxonomy, earlier) if taxonomy else {}))


@project_view()
@require_safe
def destinations(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    categories, words = tree_of(tree.latest), request.GET.get("to", "").strip()
    places = [place_of(categories, node) for node in find_categories(categories, words)[:8]] if words else []
    return render(request, "updates/report.html#destinations", {"places": places, "words": words})


@project_view()
@require_POST
def settle(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    asked = valid(ReviewForm(request.POST))
    count = review(tree, request.user, None if asked["everything"] else request.POST.getlist("id"), asked["category"])
    messages.success(request, f"{'Moved' if asked['category'] else 'Accepted'} {count:,} product{pluralize(count)}.")
    return redirect(f"{reverse('updates', args=[project.pk])}?tree={tree.pk}&show=review")


@project_view()
@require_POST
def win_back(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    earlier = _required(_chosen(earlier_datasets(project), request.POST.get("since")))
    return redirect(start_winning_back(tree.latest, request.user, earlier))


def _required(earlier: Dataset | None) -> Dataset:
    if earlier is None:
        raise Refused("There is no earlier data to compare with.")
    return earlier


def _choices(request: Request, project: Project) -> dict[str, Any]:
    datasets, trees = earlier_datasets(project), list(trees_of(project).order_by("live", "-pk"))
    earlier, taxonomy = _chosen(datasets, request.GET.get("since")), _chosen(trees, request.GET.get("tree"))
    return {"datasets": datasets, "earlier": earlier, "trees": trees, "taxonomy": taxonomy}


def _chosen(rows: Sequence[Any], key: str | None) -> Any:
    return next((row for row in rows if str(row.pk) == key), rows[0] if rows else None)


def _scores(taxonomy: Taxonomy, earlier: Dataset) -> dict[str, Any]:
    revision, now = revision_on(taxonomy, earlier), metrics_of(taxonomy).coverage
    then = state_of(revision).metrics.coverage if revision else None
    return {"revision": revision, "coverage": now, "change": None if now is None or then is None else now - then}


urlpatterns = [
    path(PROJECT + "updates/", updates, name="updates"),
    path(PROJECT + "updates/report/", report, name="updates-report"),
    path(TREE + "win-back/", win_back, name="win-back"),
    path(TREE + "review/", settle, name="review"),
    path(TREE + "review/destinations/", destinations, name="review-destinations"),
]
