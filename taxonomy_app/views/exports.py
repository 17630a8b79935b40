import re
from io import BytesIO

from django.db.models import Q
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from taxonomy_app.access import PROJECT, TREE, requested_revision
from taxonomy_app.actions.exports import start_export
from taxonomy_app.downloads import export_download, prepared_download
from taxonomy_app.files.writing.formats import FORMATS
from taxonomy_app.models import Project, Taxonomy
from taxonomy_app.reports.exports import Download
from taxonomy_app.reports.trees import state_of
from taxonomy_app.reports.versions import MARKED
from taxonomy_app.views.base import Request, project_view


@project_view()
@require_safe
def export(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    revision = requested_revision(request, tree)
    origin = state_of(revision).problem.catalog.origin
    platform = origin.platform if origin else ""
    offered = tree.revisions.filter(MARKED | Q(pk=tree.head_id) | Q(pk=revision.pk))
    context = {
        "revision": revision,
        "versions": offered.defer("patch").order_by("-number"),
        "downloads": [Download(revision, key) for key in FORMATS],
        "chosen": Download(revision, request.GET.get("format") or (platform if platform in FORMATS else "xlsx")),
        "platform": platform,
    }
    return render(request, "exports/export.html", context)


@project_view()
@require_safe
def warnings(request: Request, project: Project, tree: Taxonomy, key: str) -> HttpResponse:
    """Apart from the page, because comparing large trees takes a moment."""
    ready = request.GET.get("ready", "")  # the job that has prepared the file
    context = {
        "chosen": Download(requested_revision(request, tree), key),
        "ready": re.fullmatch("[0-9]+", ready) and ready,
    }
    return render(request, "exports/export.html#warnings", context)


@project_view()
@require_safe
def download(request: Request, project: Project, tree: Taxonomy, key: str) -> FileResponse:
    return export_download(Download(requested_revision(request, tree), key))


@project_view()
@require_safe
def change_report(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    page = BytesIO()
    Download(requested_revision(request, tree), "report").write(page)
    return HttpResponse(page.getvalue())


@project_view()
@require_POST
def prepare(request: Request, project: Project, tree: Taxonomy, key: str) -> HttpResponse:
    job = start_export(Download(requested_revision(request, tree), key), request.user)
    return render(request, "jobs/progress.html", {"job": job})


@project_view()
@require_safe
def job_file(request: Request, project: Project, job_id: int) -> FileResponse:
    return prepared_download(get_object_or_404(project.jobs, pk=job_id))


urlpatterns = [
    path(TREE + "export/", export, name="export"),
    path(TREE + "export/<slug:key>/file/", download, name="export-file"),
    path(TREE + "export/<slug:key>/warnings/", warnings, name="export-warnings"),
    path(TREE + "export/<slug:key>/prepare/", prepare, name="export-prepare"),
    path(TREE + "change-report/", change_report, name="change-report"),
    path(PROJECT + "jobs/<int:job_id>/file/", job_file, name="job-file"),
]
