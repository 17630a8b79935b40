"""A project's files: uploading, previewing, importing and removing them."""

from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from algorithms.errors import Refused
from taxonomy_app.access import PROJECT
from taxonomy_app.actions.uploads import change_kind, remove_upload, set_aside, start_import, store_upload
from taxonomy_app.files.reading import CHOICES, LABELS, ROLES, Options, Preview, preview
from taxonomy_app.models import Project, Role, Upload
from taxonomy_app.reports.datasets import uploads_in_use
from taxonomy_app.reports.uploads import file_of, likelier_kind, likely_combined, suggested_kinds
from taxonomy_app.views.base import Request, form_page, project_view
from taxonomy_app.views.forms import valid

Kind = Upload.Kind
HINTS = {
    Kind.CATALOG: "Any table of products, or an export from Shopify, WooCommerce, Magento, Akeneo or Google Merchant.",
    Kind.QUERIES: "What shoppers typed: an export from GA4, Search Console, Matomo or Algolia, a log or a plain list.",
    Kind.RESULTS: "Which products each search returns. Without this, a search matches the products with all its words.",
    Kind.TREE: "The categories that your shop has now. Not needed if the catalog has a category column.",
    Kind.POPULARITY: "Sales or views per product. Not needed if the catalog has such a column.",
}

MOST_UNUSED_SHOWN = 5  # columns
LAYOUT = ("encoding", "separator", "quoting", "header_row")  # a file that reads without one has no use for it
ONLY_FOR = {
    "platform": [Kind.CATALOG],
    "date_order": [Kind.QUERIES],
    "level_separator": [Kind.CATALOG, Kind.TREE],
    "branch_separator": [Kind.CATALOG, Kind.TREE],
}


class KindForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind.choices)


class FileForm(KindForm):
    file = forms.FileField(max_length=255, allow_empty_file=True)


@project_view()
@form_page
def uploads(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        return redirect(store_upload(project, request.user, **valid(FileForm(request.POST, request.FILES))))
    files = list(project.uploads.order_by("-pk"))
    facts = project.dataset.facts if project.dataset else {}
    context = {
        "kinds": [
            (kind, hint, [one for one in files if one.kind == kind and one.state == Upload.State.IN_USE])
            for kind, hint in HINTS.items()
        ],
        "unused": [one for one in files if one.state != Upload.State.IN_USE],
        "facts": facts,
        "collections": list(dict.fromkeys([*facts.get("collections", ()), *project.set_aside])),
    }
    return render(request, "uploads/list.html", context)


@project_view()
@require_safe
def upload(request: Request, project: Project, upload_id: int) -> HttpResponse:
    """The account of a file in use. Any other file, or `?again`, gets the preview."""
    upload = get_object_or_404(project.uploads, pk=upload_id)
    in_use = uploads_in_use(project)
    if upload.state == Upload.State.IN_USE and "again" not in request.GET:
        context = {
            "upload": upload,
            "imported": in_use.filter(file=upload.file.name),
            "facts": project.dataset.facts if project.dataset else {},
            "is_update": project.trees.filter(live=False).exists()
            and project.uploads.filter(kind=upload.kind, state=Upload.State.REPLACED).exists(),
        }
        return render(request, "uploads/account.html", context)
    return render(request, "uploads/preview.html", {"upload": upload})


@project_view(write=Role.VIEWER)
@form_page
def reading(request: Request, project: Project, upload_id: int) -> HttpResponse:
    """The preview's form: as the file was last read, or under the posted choices."""
    upload = get_object_or_404(project.uploads, pk=upload_id)
    chosen = _options(request.POST) if request.POST else Options.from_json(upload.options)
    seen = preview(upload.kind, file_of(upload), chosen)
    held = seen.reading.also if seen.reading else ()
    offered = request.POST.getlist("offered")
    ticked = [*request.POST.getlist("also"), *(kind for kind in suggested_kinds(upload, held) if kind not in offered)]
    columns = [(one, ROLES[upload.kind][one.role], chosen.columns.get(one.name)) for one in seen.columns]
    unused = [row for row in columns if row[0].role == "ignore" and not row[2]] if seen.reading else []
    folded = unused if len(unused) > MOST_UNUSED_SHOWN else []
    context = {
        "upload": upload,
        "preview": seen,
        "likelier": likelier_kind(upload, seen),
        "columns": [row for row in columns if row not in folded],
        "folded": folded,
        "sample": [record.values() for record in seen.reading.sample] if seen.reading else [],
        "roles": ROLES[upload.kind],
        "format": _format_form(upload.kind, seen, chosen),
        "also": [(Kind(kind), kind in ticked) for kind in held],
        "others": uploads_in_use(project).filter(kind=upload.kind).exclude(pk=upload.pk),
        "combine": request.POST["combine"] == "yes" if "combine" in request.POST else likely_combined(upload),
    }
    return render(request, "uploads/reading.html", context)


@project_view()
@require_POST
def import_upload(request: Request, project: Project, upload_id: int) -> HttpResponse:
    """The progress shows beside the preview, so that after a refusal the user's choices are still there."""
    upload, posted = get_object_or_404(project.uploads, pk=upload_id), request.POST
    combine, also = posted.get("combine") == "yes", posted.getlist("also")
    job = start_import(upload, request.user, _options(posted), combine=combine, also=also)
    return render(request, "jobs/progress.html", {"job": job}) if request.htmx else redirect(job)


@project_view()
@require_POST
def use_as(request: Request, project: Project, upload_id: int) -> HttpResponse:
    return redirect(change_kind(get_object_or_404(project.uploads, pk=upload_id), **valid(KindForm(request.POST))))


@project_view()
@require_POST
def remove(request: Request, project: Project, upload_id: int) -> HttpResponse:
    back = reverse("uploads", args=[project.pk])
    return redirect(remove_upload(get_object_or_404(project.uploads, pk=upload_id), request.user, back) or back)


@project_view()
@require_POST
def collections(request: Request, project: Project) -> HttpResponse:
    return redirect(
        set_aside(project, request.user, request.POST.getlist("path"), reverse("uploads", args=[project.pk]))
    )


def _options(posted: QueryDict) -> Options:
    """A column's role is posted as "role:name", so that a name never has to serve as a field's."""
    values: dict[str, Any] = {name: posted.get(name) for name in LABELS}
    try:
        values["header_row"] = int(values["header_row"] or 0)
    except ValueError:
        raise Refused("The header row must be a whole number.") from None
    choices = (choice.partition(":") for choice in posted.getlist("role") if choice)
    return Options.from_json(values | {"columns": {name: role for role, _, name in choices}})


def _format_form(kind: str, seen: Preview, chosen: Options) -> forms.Form:
    """A field for each way of reading the file, whose empty choice shows the guess."""
    form = forms.Form(initial=chosen.to_json())
    for name, label in LABELS.items():
        guess, choices = (
            getattr(seen.options, name),
            CHOICES.get(name, dict(zip(seen.sheets, seen.sheets, strict=True))),
        )
        if name in LAYOUT and seen.reading and not guess:
            continue
        automatic = f"{choices.get(guess, guess)} (guessed)" if guess and not getattr(chosen, name) else "Automatic"
        if name == "header_row":
            widget = forms.NumberInput({"placeholder": automatic, "title": "-1 if the file has no header"})
            form.fields[name] = forms.IntegerField(label=label, min_value=-1, required=False, widget=widget)
        elif choices and kind in ONLY_FOR.get(name, [kind]):
            form.fields[name] = forms.ChoiceField(label=label, choices={"": automatic} | choices, required=False)
    return form


UPLOAD = PROJECT + "uploads/<int:upload_id>/"
urlpatterns = [
    path(PROJECT + "uploads/", uploads, name="uploads"),
    path(PROJECT + "collections/", collections, name="collections"),
    path(UPLOAD, upload, name="upload"),
    path(UPLOAD + "reading/", reading, name="upload-reading"),
    path(UPLOAD + "import/", import_upload, name="upload-import"),
    path(UPLOAD + "kind/", use_as, name="upload-kind"),
    path(UPLOAD + "remove/", remove, name="upload-remove"),
]
