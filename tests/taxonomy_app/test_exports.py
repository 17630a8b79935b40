import io
import json
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from algorithms.editing import edits
from taxonomy_app.actions.history import append
from taxonomy_app.files.writing.formats import FORMATS
from taxonomy_app.reports.exports import Download
from taxonomy_app.reports.trees import state_of, tree_of
from tests.shop import built, catalog_csv, catalog_rows, finished, imported


def url(name, tree, *route, **query):
    return reverse(name, args=[tree.project_id, tree.pk, *route], query=query)


def test_a_viewer_sees_and_downloads_every_format(shop_tree, as_viewer):
    for key, format in FORMATS.items():
        assert format.label in as_viewer.get(url("export", shop_tree, format=key)).text
        assert url("export-file", shop_tree, key) in as_viewer.get(url("export-warnings", shop_tree, key)).text
        response = as_viewer.get(url("export-file", shop_tree, key))
        assert response["Content-Disposition"].startswith("attachment")
        assert response.filename.endswith(f"-v1{format.suffix}")
        assert response.getvalue()


def test_the_downloaded_tree_and_sets_give_the_displayed_score(shop_tree, api_viewer):
    document, sets = (
        json.loads(api_viewer.get(url("api-export-file", shop_tree, key)).getvalue()) for key in ("json", "sets")
    )
    held = {category["id"]: set(category["items"]) for category in document["categories"]}
    for category in document["categories"][:0:-1]:
        held[category["parent"]] |= held[category["id"]]
    found = [(set(items), weight) for items, weight in sets.values() if items]
    covered = sum(
        weight for items, weight in found if any(5 * len(items & c) >= 4 * len(items | c) for c in held.values())
    )
    assert covered / sum(weight for _, weight in found) == pytest.approx(state_of(shop_tree.head).metrics.coverage)
    assert len(held[document["categories"][0]["id"]]) == 60


def test_an_earlier_version_downloads_as_it_was(shop_tree, owner, api_viewer):
    tree = tree_of(shop_tree.head)
    append(shop_tree.head, edits.rename(tree, int(tree.labels.ids[1]), "=New"), author=owner, summary="Renamed")
    assert b"'=New" in api_viewer.get(url("api-export-file", shop_tree, "csv")).getvalue()
    assert b"=New" not in api_viewer.get(url("api-export-file", shop_tree, "csv", version=1)).getvalue()


def test_a_version_from_earlier_data_says_so(shop_tree, api_viewer):
    imported(shop_tree.project, "catalog", catalog_csv(catalog_rows()[:50]))
    old, new = (api_viewer.get(url("api-export", shop_tree, "migration", version=n)).json() for n in (1, 2))
    assert (old["obstacle"], new["obstacle"]) == ("", "")
    assert ["earlier catalog" in " ".join(answer["warnings"]) for answer in (old, new)] == [True, False]


def test_what_needs_a_live_tree_or_searches_says_what_to_do(project, owner, as_owner, api_owner):
    imported(project, "catalog", "id,title,brand\na,Pot,Alder\nb,Pan,Birch\n")
    tree = built(project, owner)
    listed = api_owner.get(url("api-exports", tree)).json()["results"]
    assert {entry["key"] for entry in listed if entry["obstacle"]} == {"migration", "report", "sets"}
    assert "Upload a catalog with categories" in as_owner.get(url("export", tree, format="report")).text
    assert api_owner.get(url("api-export-file", tree, "migration")).status_code == 400
    assert api_owner.post(url("api-export", tree, "sets")).status_code == 400
    assert api_owner.get(url("api-export", tree, "nope")).status_code == 404


def test_an_export_job_runs_once_and_its_file_expires(shop_tree, api_editor):
    first, second = (api_editor.post(url("api-export", shop_tree, "migration")).json() for _ in range(2))
    assert first["id"] == second["id"]
    result = finished(shop_tree.project.jobs.get(pk=first["id"])).result
    archive = zipfile.ZipFile(io.BytesIO(api_editor.get(result["file"]).getvalue()))
    assert {"old-to-new.csv", "redirects.csv", "change-report.html"} <= set(archive.namelist())
    default_storage.delete(result["stored"])
    assert "kept for a day" in api_editor.get(result["file"]).json()["error"]["message"]


def test_shopify_is_handed_back_from_the_uploaded_export(project, owner, as_owner):
    imported(project, "catalog", "Handle,Title,Type,Tags,Option1 Name,Option1 Value\ntop,Top,Tops,sale,Size,S\n")
    live = project.trees.get(live=True)
    assert as_owner.get(url("export", live)).context["chosen"].key == "shopify"
    file = io.BytesIO()
    Download(live.head, "shopify").write(file)
    assert b'top,Top,Size,S,"sale, taxonomist:tops"' in zipfile.ZipFile(file).read("products.csv")
