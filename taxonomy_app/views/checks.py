"""The checks page, and the edits that deal with its findings."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from algorithms.checks import KINDS
from taxonomy_app.access import TREE, requested_revision
from taxonomy_app.actions.checks import start_checks
from taxonomy_app.models import Project, Role, Taxonomy
from taxonomy_app.reports.checks import findings_on, located, running_inspection
from taxonomy_app.reports.versions import link_prefix
from taxonomy_app.views.base import Request, page_of, project_view
from taxonomy_app.views.workbench.editing import posted_edit


@project_view()
def checks(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    revision = requested_revision(request, tree)
    if request.method == "POST":
        start_checks(revision, request.user)
        return redirect(request.get_full_path())
    findings = findings_on(revision)
    context: dict[str, Any] = {"revision": revision, "findings": findings, "job": running_inspection(tree)}
    if findings:
        found = findings.by_kind
        kind = request.GET.get("kind") if request.GET.get("kind") in KINDS else next(filter(found.get, KINDS), None)
        page = page_of(request, findings.of_kind(kind), size=25)
        context |= {
            "kinds": [(name, heading, len(found[name])) for name, heading in KINDS.items()],
            "kind": kind,
            "heading": KINDS.get(kind or ""),
            "page": page,
            "rows": located(revision, page),
            "workbench": link_prefix(revision),
            "editing": request.role >= Role.EDITOR and revision.editable,
        }
    return render(request, "versions/checks.html", context)


@project_view()
@require_POST
def remedy(request: Request, project: Project, tree: Taxonomy, verb: str) -> HttpResponse:
    messages.success(request, f"{posted_edit(request, tree, verb)[1].summary}.")
    return HttpResponseClientRefresh()


urlpatterns = [
    path(TREE + "checks/", checks, name="checks"),
    path(TREE + "checks/edit/<slug:verb>/", remedy, name="checks-edit"),
]
