"""The searches: all of them, one of them, how they are cleaned, and those that find nothing."""

from dataclasses import asdict

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_safe

from algorithms.demand.preparation import Curation, Preparation, Step
from algorithms.errors import Refused
from taxonomy_app.access import PROJECT
from taxonomy_app.actions.searches import change_cleaning, override_products, override_searches, restore_searches
from taxonomy_app.downloads import csv_download
from taxonomy_app.models import Project
from taxonomy_app.reports.problem import no_results, results_source, yardstick_of
from taxonomy_app.reports.searches import FILTERS, SearchTable
from taxonomy_app.views.base import Request, form_page, page_of, project_view
from taxonomy_app.views.forms import settings_form, valid

STEP_SETTINGS = {
    Step.STOP_LIST: ["stop_list"],
    Step.OUTDATED: ["window_days", "half_life_days"],
    Step.RARE: ["min_count", "min_daily"],
    Step.IRRELEVANT: ["min_relevance"],
    Step.NARROW: ["min_results"],
    Step.SCATTERED: ["max_spread"],
    Step.MERGED: ["merge_similar"],
}


class ChangeForm(forms.Form):
    verb = forms.ChoiceField(choices={name: name for name in ("set", "ignore", "count", "reset", "restore", "clean")})
    weight = forms.FloatField(required=False)
    threshold = forms.FloatField(required=False)
    step = forms.TypedChoiceField(choices={step.value: step for step in Step}, coerce=Step, required=False)


class CleaningForm(settings_form(Preparation)):  # type: ignore[misc]
    stop_list = forms.CharField(
        required=False,
        help_text="One phrase a line, such as your shop’s name or “returns”. A search that contains one is removed.",
        widget=forms.Textarea({"rows": 3}),
    )
    synonyms = forms.CharField(
        required=False,
        help_text="One group a line, with commas between: “sofa, couch”.",
        widget=forms.Textarea({"rows": 3}),
    )


@project_view()
@form_page
def searches(request: Request, project: Project) -> HttpResponse:
    if not (project.dataset and project.dataset.facts["uploaded_searches"]):
        return render(request, "searches/none.html")
    table, status = SearchTable(project), request.GET.get("status", "")
    rows = table.find(status, request.GET.get("q", ""))
    if request.method == "POST":
        listed, ticked = table.ledger.texts[rows].tolist(), request.POST.getlist("text")
        return _change(request, project, listed if request.POST.get("everything") else ticked)
    page = page_of(request, rows)
    context = {
        "page": page,
        "searches": table.searches(page.object_list),
        "filters": FILTERS,
        "status": status,
        "step": status if status in set(Step) else "",
        "facts": table.dataset.facts,
        "no_results": no_results(project),
        "source": results_source(project),
        "yardstick": yardstick_of(project),
    }
    return render(request, "searches/list.html", context)


@project_view()
@form_page
def search(request: Request, project: Project) -> HttpResponse:
    """What any text matches."""
    text, posted = request.GET.get("text", "").strip(), request.POST
    if request.method == "POST" and "verb" in posted:
        return _change(request, project, [text])
    if request.method == "POST":
        add, remove, here = posted.getlist("add"), posted.getlist("remove"), request.get_full_path()
        return redirect(override_products(project, request.user, text, add, remove, "reset" in posted, here))
    table, words = SearchTable(project), request.GET.get("find", "").strip()
    products = table.products(text)
    page, others = page_of(request, products, 25), table.products_to_add(words, products)
    context = {
        "text": text,
        "search": table.named(text),
        "page": page,
        "matches": table.matches(text, page.object_list),
        "taken_out": table.taken_out(text),
        "find": words,
        "candidates": table.matches(text, others[:25]),
        "yardstick": yardstick_of(project),
    }
    return render(request, "searches/search.html", context)


@project_view()
@form_page
def cleaning(request: Request, project: Project) -> HttpResponse:
    current, curation = Preparation.pick(project.preparation), Curation(**project.curation)
    lists = {"stop_list": "\n".join(curation.stop_list), "synonyms": "\n".join(map(", ".join, curation.synonyms))}
    form = CleaningForm(request.POST or None, initial=asdict(current) | lists)
    if word := request.GET.get("synonym"):  # a line is begun for it
        form.initial["synonyms"] = f"{lists['synonyms']}\n{word}, ".lstrip()
        form.fields["synonyms"].widget.attrs["autofocus"] = True
    if form.is_valid():
        stop_list, groups = (form.cleaned_data[name].splitlines() for name in lists)
        settings, synonyms = asdict(form.settings(current)), [group.split(",") for group in groups]
        try:
            return redirect(change_cleaning(project, request.user, settings, stop_list, synonyms, request.path))
        except Refused as refusal:  # shown in the form, which keeps what was typed
            form.add_error(None, str(refusal))
    table = SearchTable(project)
    steps = [(table.effect(step), [form[name] for name in names]) for step, names in STEP_SETTINGS.items()]
    return render(request, "searches/cleaning.html", {"form": form, "steps": steps, "facts": table.dataset.facts})


@project_view()
@require_safe
def without_results(request: Request, project: Project) -> HttpResponse:
    report = no_results(project)
    context = {"report": report, "page": page_of(request, report.rows()), "source": results_source(project)}
    return render(request, "searches/no_results.html", context)


@project_view()
@require_safe
def without_results_csv(request: Request, project: Project) -> HttpResponseBase:
    return csv_download("searches-with-no-results.csv", ["Search", "Weight", "Share"], no_results(project).rows())


def _change(request: Request, project: Project, texts: list[str]) -> HttpResponse:
    asked, here = valid(ChangeForm(request.POST)), request.get_full_path()
    given = {name: asked[name] for name in ("weight", "threshold") if asked[name] is not None}
    match asked["verb"]:
        case "restore" | "clean" if asked["step"]:
            restored = asked["verb"] == "restore"
            return redirect(restore_searches(project, request.user, asked["step"], texts, restored, here))
        case "ignore" | "count":
            override_searches(project, texts, ignored=asked["verb"] == "ignore")
        case "reset":
            override_searches(project, texts, weight=None, threshold=None)
        case "set" if given:
            override_searches(project, texts, **given)
        case _:
            raise Refused("Type a weight or a threshold first.")
    messages.success(request, f"Changed {len(texts):,} search{pluralize(len(texts), 'es')}.")
    return redirect(here)


urlpatterns = [
    path(PROJECT + "searches/", searches, name="searches"),
    path(PROJECT + "searches/match/", search, name="search"),
    path(PROJECT + "searches/cleaning/", cleaning, name="cleaning"),
    path(PROJECT + "searches/no-results/", without_results, name="no-results"),
    path(PROJECT + "searches/no-results/csv/", without_results_csv, name="no-results-csv"),
]
