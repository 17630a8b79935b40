"""The page of attributes: which ones make categories, and what their values are worth."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from algorithms.errors import Refused
from taxonomy_app.access import PROJECT
from taxonomy_app.actions import importance as actions
from taxonomy_app.models import Project
from taxonomy_app.reports.importance import USES, ImportanceReport
from taxonomy_app.views.base import Request, page_of, project_view
from taxonomy_app.views.forms import valid

UPLOADS = {"part-worths": actions.upload_part_worths, "ratings": actions.upload_ratings}


class AttributeForm(forms.Form):
    name = forms.CharField(strip=False)
    use = forms.ChoiceField(choices=USES, required=False)
    weight = forms.FloatField(required=False)


@project_view()
def importance(request: Request, project: Project) -> HttpResponse:
    if project.dataset is None:
        return render(request, "importance/page.html")
    problem = ""
    if request.method == "POST":
        try:
            _change(request, project)
        except Refused as refusal:
            if request.htmx:
                raise
            problem = str(refusal)  # on the page, since a toast is too brief for advice about a file
        else:
            if not request.htmx:
                return redirect(request.get_full_path())
    report = ImportanceReport(project)
    rows = report.attributes
    context = {"report": report, "rows": rows, "uses": USES, "problem": problem}
    if rows:
        default = max(rows, key=lambda row: (row.top_worth or 0, row.use != "filter"))
        selected = next((row for row in rows if row.name == request.GET.get("attribute")), default)
        attribute = report.catalog.attribute(selected.name)
        page = page_of(request, report.find_values(attribute, request.GET.get("q", "")), 12)
        context |= {"selected": selected, "page": page, "values": report.values(attribute, page.object_list)}
    return render(request, "importance/page.html", context, status=400 if problem else 200)


def _change(request: Request, project: Project) -> None:
    posted = request.POST
    match verb := posted.get("verb", ""):
        case "attribute":
            asked = valid(AttributeForm(posted))
            actions.change_attribute(project, asked["name"], asked["use"] or None, asked["weight"])
        case "worths":
            actions.enter_part_worths(project, posted.get("name", ""), _typed_worths(request))
        case "clear":
            actions.clear_part_worths(project)
        case _ if verb in UPLOADS and (file := request.FILES.get("file")):
            for remark in UPLOADS[verb](project, file):
                messages.warning(request, remark)
        case _:
            raise Refused("Choose a file first.")
    messages.success(request, "Saved. It applies from the next build." if verb == "attribute" else "Part-worths saved.")


def _typed_worths(request: Request) -> dict[str, float | None]:
    """Only those that were changed, so that a colleague's edits to the others survive."""
    cells = zip(*map(request.POST.getlist, ("value", "was", "worth")), strict=False)
    try:
        return {value: float(worth) if worth.strip() else None for value, was, worth in cells if worth != was}
    except ValueError:
        raise Refused("A part-worth must be a number.") from None


urlpatterns = [path(PROJECT + "attributes/", importance, name="importance")]
