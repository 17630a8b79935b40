"""The page that compares two trees."""

from django import forms
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from taxonomy_app.access import PROJECT
from taxonomy_app.models import Project
from taxonomy_app.reports.differences import KINDS, Comparison, comparable_versions, default_pair, revisions_of
from taxonomy_app.reports.flows import closer_looks, first_fork, flows_of, sankey
from taxonomy_app.reports.versions import link_prefix
from taxonomy_app.views.base import Request, page_of, project_view

# For each field of a Difference. An empty heading leaves the column out.
HEADINGS = {
    "added": ("Category", "", "Place", "Products"),
    "removed": ("Category", "Was", "Now leads to", "Products"),
    "moved": ("Category", "Was", "Now", "Products"),
    "renamed": ("Category", "Was", "Now", "Products"),
    "merged": ("Category", "Was", "Merged into", "Products"),
    "split": ("Category", "Split from", "Place", "Products"),
    "products": ("Product", "Was in", "Now in", "Popularity"),
    "sorted": ("Product", "Was in", "Now in", "Popularity"),
    "gained": ("Search", "", "Now covered by", "Weight"),
    "lost": ("Search", "Was covered by", "", "Weight"),
}


class Choice(forms.Form):
    show = forms.ChoiceField(choices=KINDS, required=False)
    under = forms.IntegerField(required=False)

    def __init__(self, query: QueryDict, project: Project) -> None:
        super().__init__(query)
        for side in "old", "new":
            self.fields[side] = forms.ModelChoiceField(revisions_of(project), required=False)


@project_view()
@require_safe
def compare(request: Request, project: Project) -> HttpResponse:
    choice = Choice(request.GET, project)
    if not choice.is_valid():
        raise Http404
    asked = choice.cleaned_data
    if (pair := default_pair(project, asked["old"], asked["new"])) is None:
        return render(request, "versions/compare.html")
    comparison = Comparison(*pair)
    counts, old = comparison.counts, comparison.before.tree
    kind = asked["show"] or next((kind for kind in KINDS if counts[kind]), "added")
    under = first_fork(old) if asked["under"] is None else old.position(asked["under"])
    page = page_of(request, comparison.positions(kind), size=15)
    context = {
        "comparison": comparison,
        "versions": comparable_versions(project, also=pair),
        "kinds": [(name, label, counts[name]) for name, label in KINDS.items()],
        "kind": kind,
        "same": not any(counts.values()),
        "page": page,
        "rows": comparison.describe(kind, page.object_list),
        "under": int(old.labels.ids[under]),
        "closer_looks": closer_looks(old, under),
        "sankey": lambda: sankey(flows_of(comparison.diff, under)),  # called only by the whole page
        "headings": HEADINGS[kind],
        "workbench": link_prefix(comparison.new),
    }
    only_changes = request.htmx.target == "changes"
    return render(request, "versions/compare.html" + "#changes" * only_changes, context)


urlpatterns = [path(PROJECT + "compare/", compare, name="compare")]
