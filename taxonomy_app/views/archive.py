"""Taking a whole project away, bringing one back, and deleting one."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from taxonomy_app.access import PROJECT
from taxonomy_app.actions.archive import restore_project
from taxonomy_app.actions.deletion import delete_project
from taxonomy_app.models import Project, Role
from taxonomy_app.reports.archive import archive_download
from taxonomy_app.views.base import Request, project_view


class RestoreForm(forms.Form):
    file = forms.FileField(label="Archive", widget=forms.FileInput({"accept": ".zip"}))


class DeleteForm(forms.Form):
    name = forms.CharField(label="Type the project’s name to confirm", widget=forms.TextInput({"autocomplete": "off"}))


@project_view(read=Role.OWNER)
@require_safe
def download(request: Request, project: Project) -> HttpResponseBase:
    return archive_download(project)


def restore(request: Request) -> HttpResponse:
    form = RestoreForm(request.POST, request.FILES) if request.method == "POST" else RestoreForm()
    if not form.is_valid():
        return render(request, "archive/restore.html", {"form": form})
    project = restore_project(request.user, form.cleaned_data["file"])
    messages.success(request, f"“{project}” is restored, with its history.")
    return redirect(project)


@project_view(read=Role.OWNER)
def delete(request: Request, project: Project) -> HttpResponse:
    form = DeleteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if form.cleaned_data["name"].split() == project.name.split():
            delete_project(project)
            messages.success(request, f"“{project}” is deleted.")
            return redirect("/")
        form.add_error("name", f"The name is “{project}”.")
    return render(request, "archive/delete.html", {"form": form})


urlpatterns = [
    path("projects/restore/", restore, name="project-restore"),
    path(PROJECT + "archive/", download, name="project-archive"),
    path(PROJECT + "delete/", delete, name="project-delete"),
]
