"""The page that compares algorithms."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from algorithms.evaluation import THRESHOLDS, Plan
from algorithms.settings import ALGORITHMS, EFFORTS, SIMILARITIES
from taxonomy_app.access import PROJECT
from taxonomy_app.actions.evaluations import run_evaluation, start_evaluation
from taxonomy_app.models import Project
from taxonomy_app.reports.evaluations import MOST_SPLITS, USUAL_ALGORITHMS, can_evaluate, figures, is_current, ranked
from taxonomy_app.views.base import Request, project_view


class PlanForm(forms.Form):
    algorithms = forms.MultipleChoiceField(
        choices=ALGORITHMS,
        initial=USUAL_ALGORITHMS,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one algorithm."},
    )
    effort = forms.ChoiceField(choices=EFFORTS, initial="quick", help_text="For the algorithms that can search longer.")
    splits = forms.IntegerField(
        label="Rounds on unseen searches",
        min_value=0,
        max_value=MOST_SPLITS,
        initial=Plan.splits,
        help_text="Each builds on a random half of the searches, and on a short log.",
    )
    sweep = forms.BooleanField(label="Try thresholds from 0.5 to 1", initial=True, required=False)


@project_view()
def evaluation(request: Request, project: Project) -> HttpResponse:
    latest = project.evaluations.order_by("pk").last()
    initial = latest.plan | latest.build_settings | {"sweep": latest.plan["thresholds"]} if latest else {}
    form = PlanForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        asked = form.cleaned_data
        start_evaluation(project, request.user, thresholds=THRESHOLDS if asked.pop("sweep") else (), **asked)
        return redirect("evaluation", project.pk)
    context = {
        "form": form,
        "ready": can_evaluate(project),
        "job": project.jobs.doing(run_evaluation.__name__),
    }
    if latest:
        context |= {
            "evaluation": latest,
            "similarity": SIMILARITIES[latest.build_settings["similarity"]],
            "current": is_current(latest),
            "outcomes": ranked(latest),
            "figures": figures(latest),
        }
    return render(request, "evaluation/page.html", context)


urlpatterns = [path(PROJECT + "algorithms/", evaluation, name="evaluation")]
