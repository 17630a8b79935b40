"""The history page."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from algorithms.errors import Refused
from taxonomy_app.access import TREE, VERSION, revision_numbered
from taxonomy_app.actions.versions import approve_version, copy_as_scenario, name_version, restore_version
from taxonomy_app.models import Job, Project, Role, Taxonomy
from taxonomy_app.reports.versions import entries_of, metric_charts, versions_of
from taxonomy_app.views.base import Request, page_of, project_view


@project_view()
@require_safe
def history(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    marked = request.GET.get("show") == "named"
    page = page_of(request, versions_of(tree, marked), size=25)
    context = {"marked": marked, "page": page, "entries": entries_of(tree, page), "charts": metric_charts(tree)}
    return render(request, "versions/history.html", context)


@project_view()
@require_POST
def name(request: Request, project: Project, tree: Taxonomy, number: int) -> HttpResponse:
    revision = revision_numbered(tree, number)
    name_version(revision, request.POST.get("name", ""))
    done = f"is now called “{revision.name}”" if revision.name else "no longer has a name"
    return _back(request, tree, f"Version {number} {done}.")


@project_view(write=Role.OWNER)
@require_POST
def approve(request: Request, project: Project, tree: Taxonomy, number: int) -> HttpResponse:
    approved = "withdraw" not in request.POST
    approve_version(revision_numbered(tree, number), request.user, approved)
    return _back(request, tree, f"Version {number} is {'' if approved else 'no longer '}approved.")


@project_view()
@require_POST
def restore(request: Request, project: Project, tree: Taxonomy, number: int) -> HttpResponse:
    source = revision_numbered(tree, number)
    try:
        latest = int(request.POST["latest"])
    except (KeyError, ValueError):
        raise Refused("Reload the history page and try again.") from None
    restored = restore_version(source, request.user, latest)
    if isinstance(restored, Job):
        return redirect(restored)
    messages.success(request, f"Version {number} is restored, as version {restored.number}.")
    return redirect("history", project.pk, tree.pk)


@project_view()
@require_POST
def copy(request: Request, project: Project, tree: Taxonomy, number: int) -> HttpResponse:
    copied = copy_as_scenario(revision_numbered(tree, number), request.user, request.POST.get("name", ""))
    return redirect(copied if isinstance(copied, Job) else copied.taxonomy)


def _back(request: Request, tree: Taxonomy, message: str) -> HttpResponse:
    """To the page of the history that the form was on."""
    messages.success(request, message)
    return redirect(reverse("history", args=[tree.project_id, tree.pk], query=request.GET))


urlpatterns = [
    path(TREE + "history/", history, name="history"),
    path(VERSION + "name/", name, name="version-name"),
    path(VERSION + "approve/", approve, name="version-approve"),
    path(VERSION + "restore/", restore, name="version-restore"),
    path(VERSION + "copy/", copy, name="version-copy"),
]
