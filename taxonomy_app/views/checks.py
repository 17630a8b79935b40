"""The checks page."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from algorithms.checks import KINDS
from taxonomy_app.access import TREE, requested_revision
from taxonomy_app.actions.checks import start_checks
from taxonomy_app.models import Project, Taxonomy
from taxonomy_app.reports.checks import findings_on, located, running_inspection
from taxonomy_app.reports.versions import link_prefix
from taxonomy_app.views.base import Request, page_of, project_view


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
        }
    return render(request, "versions/checks.html", context)


urlpatterns = [path(TREE + "checks/", checks, name="checks")]
