"""The page, and the fragments that only read."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from rest_framework import serializers

from algorithms.errors import Refused
from taxonomy_app.access import TREE
from taxonomy_app.arguments import field_for
from taxonomy_app.models import Project, Taxonomy
from taxonomy_app.reports.outline import Outline
from taxonomy_app.reports.swaps import swaps_so_far
from taxonomy_app.views.base import Request, project_view
from taxonomy_app.views.workbench.panes import FIRST_PANES, PANES, context_for, flagged, redrawn
from taxonomy_app.views.workbench.screen import Screen, valid

DEPENDS_ON = {
    "outline": {"category", "find"},
    "category": {"category", "tab", "words", "direct", "page"},
    "uncovered": {"source", "q", "search", "at"},
}


class ChildrenSerializer(serializers.Serializer):
    start = field_for(int, default=0)
    stop = field_for(int | None, default=None)
    upward = field_for(bool, default=False)


class SwapsSerializer(serializers.Serializer):
    steps = field_for(int, default=1)


@project_view()
@require_safe
@vary_on_headers("HX-Request")
def workbench(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    """The page or, for htmx, the panes that it names with `pane`, or else those whose parameters it gives."""
    screen = Screen(request, tree)
    if not request.htmx:
        if screen["version"] and screen.revision.editable:  # the newest is not pinned, so that it can be edited
            screen.change({"version": ""})
            return redirect(screen.url)
        return render(request, "workbench/page.html", context_for(screen, FIRST_PANES))
    named = [pane for pane in PANES if pane in request.GET.getlist("pane")]
    return redrawn(screen, *named or [pane for pane, names in DEPENDS_ON.items() if names & request.GET.keys()])


@project_view()
@require_safe
def children(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    screen = Screen(request, tree)
    screen.require_category()
    rows = Outline(screen.state).page(screen.node, **valid(ChildrenSerializer, request.GET))
    context = {
        "rows": rows,
        "editing": screen.editing,
        "flagged": flagged(screen),
        "selected": screen.shown.get("category"),
    }
    return render(request, "workbench/outline.html#rows", context)


@project_view()
@require_safe
def swaps(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    screen, steps = Screen(request, tree), valid(SwapsSerializer, request.GET)["steps"]
    context = context_for(screen, ()) | {"steps": steps}
    try:
        tried, context["pending"] = swaps_so_far(screen.revision, screen.node, steps)
        context["swaps"] = [one for one in tried if one.change and not one.lopsided]
        context["lopsided"] = [one for one in tried if one.change and one.lopsided]
        context["unusable"] = [one for one in tried if not one.change]
    except Refused as refusal:
        context["refusal"] = str(refusal)
    return render(request, "workbench/tabs/swaps.html", context)


urlpatterns = [
    path(TREE, workbench, name="workbench"),
    path(TREE + "workbench/children/", children, name="workbench-children"),
    path(TREE + "workbench/swaps/", swaps, name="workbench-swaps"),
]
