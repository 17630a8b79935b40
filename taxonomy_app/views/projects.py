"""The list of projects, and a project's overview, settings and build form."""

from dataclasses import asdict
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from algorithms.settings import BuildSettings, Yardstick
from taxonomy_app.access import PROJECT, TREE
from taxonomy_app.actions.builds import start_build
from taxonomy_app.actions.datasets import start_refresh
from taxonomy_app.actions.names import LONGEST_NAME
from taxonomy_app.actions.projects import change_project, create_project, load_demo
from taxonomy_app.actions.trees import delete_tree, rename_tree
from taxonomy_app.models import Project, Taxonomy, Upload
from taxonomy_app.reports.datasets import caught_up, uploads_in_use
from taxonomy_app.reports.overview import baseline, metrics_of, trees_of
from taxonomy_app.reports.problem import dataset_of, results_source, yardstick_of
from taxonomy_app.views.base import Request, form_page, page_of, project_view
from taxonomy_app.views.forms import settings_form

BUILD_SECTIONS = {
    "From searches": ["anticipate", "stay_close", "attribute_share", "subdivide"],
    "From attributes": ["top_levels", "metric"],
    "Shape": ["max_depth", "max_children", "min_products", "max_categories"],
    "Yardstick for this build": list(asdict(Yardstick())),
}


class NameForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)


class BuildForm(forms.Form):
    name = forms.CharField(
        max_length=LONGEST_NAME, required=False, widget=forms.TextInput({"placeholder": "Automatic"})
    )
    start = forms.ModelChoiceField(
        Taxonomy.objects.none(),
        label="Start from",
        empty_label="Nothing: build afresh",
        required=False,
        help_text="The new tree keeps its locks and typed names. That tree stays as it is.",
    )

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cast(forms.ModelChoiceField, self.fields["start"]).queryset = trees_of(project)


@require_safe
def projects(request: Request) -> HttpResponse:
    memberships = request.user.memberships.select_related("project__dataset").order_by("-project_id")
    return render(request, "projects/list.html", {"page": page_of(request, memberships)})


@form_page
def new_project(request: Request) -> HttpResponse:
    form = NameForm(request.POST or None)
    if form.is_valid():
        return redirect(create_project(request.user, form.cleaned_data["name"]))
    return render(request, "projects/new.html", {"form": form})


@require_POST
def demo(request: Request) -> HttpResponse:
    return redirect(load_demo(request.user))


@project_view()
@require_safe
def overview(request: Request, project: Project) -> HttpResponse:
    """Scores load as fragments, since the first look at a large shop has to read all of it."""
    trees, kinds = trees_of(project), set(uploads_in_use(project).values_list("kind", flat=True))
    facts = project.dataset.facts if project.dataset else {}
    has_searches, has_built = kinds & {Upload.Kind.QUERIES, Upload.Kind.RESULTS}, trees.filter(live=False).exists()
    has_baseline = facts.get("categories") and facts.get("with_results")
    context = {
        "page": page_of(request, trees, 10),
        "facts": facts,
        "has_searches": has_searches,
        "has_built": has_built,
        "has_baseline": has_baseline,
        "guided": not (has_searches and (has_built or has_baseline)),
        "jobs": project.jobs.active().order_by("pk"),
        "behind": not caught_up(project),
    }
    return render(request, "projects/overview.html", context)


@project_view()
@require_safe
def live_tree_score(request: Request, project: Project) -> HttpResponse:
    return render(request, "projects/baseline.html", {"baseline": baseline(project)})


@project_view()
@require_safe
def tree_scores(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    metrics, live = metrics_of(tree), trees_of(project).filter(live=True).exclude(pk=tree.pk).first()
    versus = metrics_of(live).coverage if live else None
    gain = None if versus is None or metrics.coverage is None else metrics.coverage - versus
    return render(request, "projects/trees.html#scores", {"metrics": metrics, "gain": gain})


@project_view()
@require_safe
def running_jobs(request: Request, project: Project) -> HttpResponse:
    """Reloads the overview once a job that it lists has ended."""
    jobs = project.jobs.active().order_by("pk")
    if not {str(job.pk) for job in jobs}.issuperset(request.GET.getlist("job")):
        return HttpResponseClientRefresh()
    return render(request, "projects/overview.html#jobs", {"jobs": jobs})


@project_view()
@require_POST
def refresh(request: Request, project: Project) -> HttpResponse:
    return redirect(start_refresh(project, request.user))


@project_view()
@form_page
def project_settings(request: Request, project: Project) -> HttpResponse:
    name = NameForm(request.POST or None, initial={"name": project.name})
    yardstick = settings_form(Yardstick)(request.POST or None, initial=project.yardstick)
    if name.is_valid() and yardstick.is_valid():
        change_project(project, name.cleaned_data["name"], asdict(yardstick.settings(yardstick_of(project))))
        messages.success(request, "Saved.")
        return redirect("project-settings", project.pk)
    return render(request, "projects/settings.html", {"name": name, "yardstick": yardstick})


@project_view()
@form_page
def build(request: Request, project: Project) -> HttpResponse:
    """A POST with no `algorithm` field is the overview's one-click build."""
    defaults, posted = BuildSettings.pick(project.yardstick), request.POST or None
    if request.method == "POST" and "algorithm" not in request.POST:
        return redirect(start_build(project, request.user, defaults))
    form = BuildForm(project, posted, initial={"start": request.GET.get("start")})
    settings = settings_form(BuildSettings)(
        posted, initial=asdict(defaults) | {"algorithm": request.GET.get("algorithm")}
    )
    if form.is_valid() and settings.is_valid():
        return redirect(start_build(project, request.user, settings.settings(defaults), **form.cleaned_data))
    listed = {"algorithm", "effort"}.union(*BUILD_SECTIONS.values())
    sections = BUILD_SECTIONS | {"Other": [name for name in settings.fields if name not in listed]}
    facts = dataset_of(project).facts
    from_searches = facts["with_results"] and request.GET.get("algorithm") != "attribute"
    context = {
        "form": form,
        "settings": settings,
        "sections": {title: [settings[name] for name in names] for title, names in sections.items()},
        "shown": ("From searches" if from_searches else "From attributes", "Shape"),
        "facts": facts,
        "source": results_source(project),
    }
    return render(request, "projects/build.html", context)


@project_view()
@require_POST
def rename(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    rename_tree(tree, request.POST.get("name", ""))
    return redirect(project)


@project_view()
@require_POST
def delete(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    delete_tree(tree, request.role)
    messages.success(request, f"Deleted “{tree}”.")
    return redirect(project)


urlpatterns = [
    path("", projects, name="projects"),
    path("projects/new/", new_project, name="project-new"),
    path("projects/demo/", demo, name="project-demo"),
    path(PROJECT, overview, name="project"),
    path(PROJECT + "baseline/", live_tree_score, name="baseline"),
    path(PROJECT + "running/", running_jobs, name="running-jobs"),
    path(PROJECT + "refresh/", refresh, name="refresh"),
    path(PROJECT + "settings/", project_settings, name="project-settings"),
    path(PROJECT + "build/", build, name="build"),
    path(TREE + "scores/", tree_scores, name="tree-scores"),
    path(TREE + "rename/", rename, name="tree-rename"),
    path(TREE + "delete/", delete, name="tree-delete"),
]
