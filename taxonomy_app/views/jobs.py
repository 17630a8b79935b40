from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from taxonomy_app.access import PROJECT
from taxonomy_app.actions.jobs import cancel_job, stop_job
from taxonomy_app.models import Job, Project
from taxonomy_app.views.base import Request, page_of, project_view


@project_view()
@require_safe
def jobs(request: Request, project: Project) -> HttpResponse:
    newest_first = project.jobs.select_related("author").defer("arguments", "scores").order_by("-pk")
    return render(request, "jobs/list.html", {"page": page_of(request, newest_first)})


@project_view()
@require_safe
def job(request: Request, project: Project, job_id: int) -> HttpResponse:
    """The job's page, or its progress fragment. Once it is done, either leads on to the result."""
    job = get_object_or_404(project.jobs, pk=job_id)
    target = request.GET.get("target", "")
    result = job.result.get("url") if job.status == Job.Status.DONE else None
    if not request.htmx:
        return redirect(result) if result else render(request, "jobs/job.html", {"job": job})
    if result and not target:
        return HttpResponseClientRedirect(result)
    return render(request, "jobs/progress.html", {"job": job, "target": target})


@project_view()
@require_POST
def cancel(request: Request, project: Project, job_id: int) -> HttpResponse:
    cancel_job(get_object_or_404(project.jobs, pk=job_id))
    return HttpResponse(status=204)  # the fragment's next poll shows it


@project_view()
@require_POST
def stop(request: Request, project: Project, job_id: int) -> HttpResponse:
    stop_job(get_object_or_404(project.jobs, pk=job_id))
    return HttpResponse(status=204)


urlpatterns = [
    path(PROJECT + "jobs/", jobs, name="jobs"),
    path(PROJECT + "jobs/<int:job_id>/", job, name="job"),
    path(PROJECT + "jobs/<int:job_id>/cancel/", cancel, name="job-cancel"),
    path(PROJECT + "jobs/<int:job_id>/stop/", stop, name="job-stop"),
]
