"""Starting a re-run, and deciding on its proposal."""

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.urls import path
from django.views.decorators.http import require_POST

from taxonomy_app.access import TREE
from taxonomy_app.actions import reruns
from taxonomy_app.actions.history import editable_base
from taxonomy_app.arguments import AdjustmentSerializer, AskedSerializer, BasedSerializer
from taxonomy_app.models import Job, Project, Taxonomy
from taxonomy_app.reports.runs import proposals_of, rerun_defaults
from taxonomy_app.reports.steering import Adjustment
from taxonomy_app.views import forms
from taxonomy_app.views.base import Request, project_view
from taxonomy_app.views.workbench.panes import RerunForm, edited, redrawn
from taxonomy_app.views.workbench.screen import Screen, valid


@project_view()
@require_POST
def start(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    screen, form = Screen(request, tree), RerunForm(request.POST)
    forms.valid(form)
    category, searches = screen.require_category(), _adjustments(request.POST)
    settings = form.settings(rerun_defaults(screen.revision, category)[0])
    return _watching(screen, reruns.start_rerun(screen.revision, request.user, category, settings, searches))


@project_view()
@require_POST
def raise_weight(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    screen, asked = Screen(request, tree), valid(AskedSerializer, request.POST)
    return _watching(screen, reruns.raise_and_rerun(screen.revision, request.user, **asked))


@project_view()
@require_POST
def accept(request: Request, project: Project, tree: Taxonomy, proposal_id: int) -> HttpResponse:
    base = editable_base(tree, valid(BasedSerializer, request.POST)["base"])  # the price on screen is against it
    reruns.accept(get_object_or_404(proposals_of(tree), pk=proposal_id), base, request.user)
    tree.refresh_from_db(fields=["head", "runs"])
    screen = Screen(request, tree)
    screen.unfold = True
    return edited(screen)


@project_view()
@require_POST
def discard(request: Request, project: Project, tree: Taxonomy, proposal_id: int) -> HttpResponse:
    reruns.discard(get_object_or_404(proposals_of(tree), pk=proposal_id))
    return redrawn(Screen(request, tree), "outline", "category")


def _watching(screen: Screen, job: Job) -> HttpResponse:
    screen.change({"category": job.arguments["category"], "tab": "rerun"})
    return redrawn(screen, "outline", "category")


def _adjustments(form: QueryDict) -> list[Adjustment]:
    """The row for many searches at once, and then a row per search. A row with no number changes nothing."""
    columns = ("search", "source", "weight", "own_threshold")
    bulk = {"containing": form.get("containing"), "factor": form.get("factor"), "threshold": form.get("bulk_threshold")}
    rows = [bulk] + [
        {"search": search, "source": source, "weight": weight, "threshold": threshold}
        for search, source, weight, threshold in zip(*map(form.getlist, columns), strict=False)
    ]
    filled = [{name: value for name, value in row.items() if value} for row in rows]
    return [
        Adjustment(**valid(AdjustmentSerializer, row))
        for row in filled
        if row.keys() & {"weight", "factor", "threshold"}
    ]


urlpatterns = [
    path(TREE + "workbench/rerun/", start, name="workbench-rerun"),
    path(TREE + "workbench/raise/", raise_weight, name="workbench-raise"),
    path(TREE + "workbench/proposals/<int:proposal_id>/accept/", accept, name="workbench-accept"),
    path(TREE + "workbench/proposals/<int:proposal_id>/discard/", discard, name="workbench-discard"),
]
