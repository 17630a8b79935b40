"""The coverage report's page and downloads."""

from typing import Any

import numpy as np
from django import forms
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from taxonomy_app.access import TREE, requested_revision
from taxonomy_app.downloads import csv_download
from taxonomy_app.models import Project, Taxonomy
from taxonomy_app.reports.category import describe_products
from taxonomy_app.reports.coverage import DEFAULT_SORT, SIDES, SORTS, SOURCES, STATUSES, CoverageReport
from taxonomy_app.reports.coverage_charts import TREEMAP_KEY, by_frequency, treemap
from taxonomy_app.reports.prices import price_against_live
from taxonomy_app.reports.versions import link_prefix
from taxonomy_app.views.base import Request, page_of, project_view

LINES, PRODUCTS = 25, 8  # on a page
NOUNS = {"existing": "Live category", "attribute": "Attribute value"}
HEADINGS = {
    "weight": ("Weight", "How often it was searched, unless you set another weight"),
    "products": ("Results", "The products that it finds"),
    "category": ("Best category", "The category most like its results"),
    "similarity": ("Match", "How alike its results and the category are, by the project’s yardstick"),
    "precision": ("Precision", "The share of the category that it finds"),
    "recall": ("Recall", "The share of its results that the category holds"),
    "missing": ("Missing", "Results that the category lacks"),
    "extra": ("Extra", "Products of the category that are not among its results"),
}


class Filters(forms.Form):
    source = forms.ChoiceField(choices=SOURCES, required=False, initial="search")
    status = forms.ChoiceField(choices=STATUSES, required=False, initial="all")
    sort = forms.ChoiceField(choices=[(sort, sort) for sort in SORTS], required=False, initial=DEFAULT_SORT)
    side = forms.ChoiceField(choices=SIDES, required=False, initial="")
    q = forms.CharField(required=False, initial="")
    search = forms.CharField(required=False, initial="", strip=False)


def _asked(request: HttpRequest, tree: Taxonomy) -> tuple[CoverageReport, dict[str, Any]]:
    filters = Filters(request.GET)
    if not filters.is_valid():
        raise Http404
    asked = {name: value or filters.fields[name].initial for name, value in filters.cleaned_data.items()}
    return CoverageReport(requested_revision(request, tree), asked["source"]), asked


@project_view()
@require_safe
def coverage(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    report, asked = _asked(request, tree)
    page = page_of(request, report.rows(asked["status"], asked["q"], asked["sort"]), LINES)
    context = asked | {
        "report": report,
        "page": page,
        "lines": report.lines(np.array(page, np.int64)),
        "columns": _columns(asked["source"], asked["sort"]),
        "workbench": link_prefix(report.revision),
    }
    if request.htmx.target == "lines":
        return render(request, "coverage/report.html#lines", context)
    if asked["source"] == "search":
        context["against_live"] = price_against_live(report.revision)
        context["by_frequency"] = by_frequency(report.coverage)
    context |= {"sources": SOURCES, "statuses": STATUSES, "treemap_key": TREEMAP_KEY}
    context["treemap"] = treemap(report.tree, report.coverage)
    return render(request, "coverage/report.html", context)


def _columns(source: str, sort: str) -> list[dict[str, Any]]:
    """Each heading, with the order that it shows and the one that a click on it asks for."""
    headings = {"text": ("Search", "")} | HEADINGS
    if source != "search":
        headings |= {"text": (NOUNS[source], ""), "products": ("Products", "")}
        del headings["weight"]
    columns = []
    for name, (label, tip) in headings.items():
        numeric = name not in ("text", "category")
        order = {name: "ascending", f"-{name}": "descending"}.get(sort)
        descend = order == "ascending" if order else numeric
        columns.append({"label": label, "tip": tip, "numeric": numeric, "order": order, "sort": "-" * descend + name})
    return columns


@project_view()
@require_safe
def products(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    """The missing and extra products of one line. A list that turns its page is sent alone."""
    report, asked = _asked(request, tree)
    sides = []
    for side, found in report.differences(asked["search"]).items():
        if asked["side"] in ("", side):
            page = page_of(request, found, PRODUCTS)
            sides.append({"name": side, "page": page, "products": describe_products(report.state, page)})
    context = {"sides": sides, "workbench": link_prefix(report.revision)}
    return render(request, "coverage/products.html" + "#sides" * bool(asked["side"]), context)


@project_view()
@require_safe
def download(request: Request, project: Project, tree: Taxonomy) -> StreamingHttpResponse:
    report, asked = _asked(request, tree)
    return csv_download("coverage.csv", *report.table(report.rows(asked["status"], asked["q"], asked["sort"])))


@project_view()
@require_safe
def download_products(request: Request, project: Project, tree: Taxonomy) -> StreamingHttpResponse:
    report, asked = _asked(request, tree)
    return csv_download("missing-and-extra.csv", *report.difference_table(asked["search"]))


urlpatterns = [
    path(TREE + "coverage/", coverage, name="coverage"),
    path(TREE + "coverage/csv/", download, name="coverage-csv"),
    path(TREE + "coverage/products/", products, name="coverage-products"),
    path(TREE + "coverage/products/csv/", download_products, name="coverage-products-csv"),
]
