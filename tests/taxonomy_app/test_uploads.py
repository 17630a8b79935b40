import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from algorithms.errors import Refused
from taxonomy_app.actions import uploads as actions
from taxonomy_app.actions.uploads import import_files, remove_upload, start_import
from taxonomy_app.reports.datasets import up_to_date
from taxonomy_app.reports.problem import problem_of, results_source
from taxonomy_app.reports.trees import live_revision, tree_of
from tests.shop import catalog_csv, catalog_rows, csv_of, finished, imported, searches_csv, stored

JUDGMENTS = """product_id,product_title,search_term,relevance
1,Oak desk,desk,3
2,Pine desk,desk,2
3,Desk lamp,desk,1
3,Desk lamp,light,3
"""


def send(client, project, kind, text, name="export.csv"):
    file = SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())
    client.post(reverse("uploads", args=[project.pk]), {"kind": kind, "file": file})
    return project.uploads.latest("pk")


def at(name, upload):
    return reverse(name, args=[upload.project_id, upload.pk])


def confirm(client, upload, **choices):
    client.post(at("upload-import", upload), choices)
    job = finished(upload.project.jobs.latest("pk"))
    upload.refresh_from_db()
    return job


def weights(project):
    project.refresh_from_db()
    sets = problem_of(project).sets
    return dict(zip(sets.texts, sets.weights, strict=True))


def test_a_file_is_previewed_and_changes_nothing_until_it_is_imported(as_editor, project):
    upload = send(as_editor, project, "catalog", catalog_csv())
    preview = as_editor.get(at("upload-reading", upload)).text
    assert "60 products" in preview
    assert "Category path (guessed)" in preview
    project.refresh_from_db()
    assert project.dataset is None

    confirm(as_editor, upload)
    project.refresh_from_db()
    assert len(problem_of(project).catalog) == 60
    assert len(tree_of(live_revision(project))) == 9


def test_the_account_says_what_became_of_every_row(as_editor, project):
    upload = send(as_editor, project, "queries", "query,searches\nboots,5\nBoots,2\n,9\ntents,1\n")
    confirm(as_editor, upload)
    assert [upload.account[name] for name in ("rows", "read", "folded", "skipped")] == [4, 2, 1, 1]
    assert "Row 4" in as_editor.get(upload.get_absolute_url()).text


def test_a_corrected_mapping_is_used_and_remembered(as_editor, shop):
    text = "query,clicks,seen: total\nboots,0,70\ntents,1,30\n"
    confirm(as_editor, send(as_editor, shop, "queries", text), role=["", "ignore:clicks", "count:seen: total"])
    assert weights(shop) == {"boots": 70, "tents": 30}
    again = send(as_editor, shop, "queries", text)
    assert 'value="count:seen: total" selected' in as_editor.get(at("upload-reading", again)).text


def test_the_encoding_and_separator_can_be_corrected(as_editor, shop):
    upload = send(as_editor, shop, "queries", "query|searches\nсапоги|5\n".encode("cp1251"))
    choices = {"encoding": "cp1251", "separator": "|"}
    assert "сапоги" in as_editor.post(at("upload-reading", upload), choices).text
    confirm(as_editor, upload, **choices)
    assert weights(shop) == {"сапоги": 5}


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        ("queries", "query,searches\n", "no rows"),
        ("results", "query,product_id\nboots,unknown\n", "shares no product id"),
        ("popularity", "id,sales\nunknown,5\n", "shares no product id"),
        ("catalog", "id,title\nunknown,Piano\n", "shares no product id"),
    ],
)
def test_bad_input_names_the_file_and_changes_nothing(shop, shop_tree, kind, text, words):
    before = shop.dataset
    job = imported(shop, kind, text, name="bad.csv")
    assert job.status == "failed"
    assert "bad.csv" in job.error
    assert words in job.error
    assert shop.dataset == before
    assert up_to_date(shop)


def test_a_file_past_the_limit_is_not_stored(project, monkeypatch):
    monkeypatch.setattr(actions, "MAX_BYTES", 10)
    with pytest.raises(Refused, match="larger than the limit"):
        stored(project, "catalog", catalog_csv())
    assert not project.uploads.exists()


def test_searches_are_replaced_or_combined_and_a_file_can_be_removed(as_editor, shop):
    imported(shop, "queries", searches_csv({"boots": 5, "tents": 1}))
    imported(shop, "queries", searches_csv({"Boots": 2, "red": 3}), combine=True)
    assert weights(shop) == {"boots": 7, "red": 3, "tents": 1}
    as_editor.post(at("upload-remove", shop.uploads.latest("pk")))
    finished(shop.jobs.latest("pk"))
    assert weights(shop) == {"boots": 5, "tents": 1}


def test_the_preview_proposes_to_combine_another_log_but_not_the_same_one_again(as_editor, shop):
    uploads = [stored(shop, "queries", searches_csv(), name) for name in ("other.csv", "queries.csv")]
    assert [as_editor.get(at("upload-reading", upload)).context["combine"] for upload in uploads] == [True, False]


def test_a_replaced_file_can_be_used_again(shop):
    first = shop.uploads.get(kind="queries")
    imported(shop, "queries", searches_csv({"boots": 5}))
    first.refresh_from_db()
    assert first.state == "replaced"
    finished(start_import(first, None))
    assert len(weights(shop)) == 14


def test_searches_may_come_before_the_catalog(project):
    imported(project, "queries", searches_csv())
    assert project.dataset is None
    imported(project, "catalog", catalog_csv())
    assert project.dataset.facts["with_results"] == 13


@pytest.mark.parametrize("kind", ["catalog", "results"])
def test_one_file_can_be_catalog_searches_and_results(project, kind):
    imported(project, kind, JUDGMENTS)
    problem = problem_of(project)
    assert list(problem.catalog.titles) == ["Oak desk", "Pine desk", "Desk lamp"]
    assert [found.tolist() for found in problem.sets.products] == [[0, 1], [2]]
    assert results_source(project) == "your uploaded results"


def test_results_with_titles_leave_a_separate_catalog_alone(shop):
    imported(shop, "results", "product_id,product_title,search_term,relevance\nS01,Shirt,cosy,3\n")
    assert shop.dataset.facts["products"] == 60
    assert results_source(shop) == "your uploaded results for 1 of the searches, and the built-in matcher for 14"


def test_popularity_comes_from_a_second_file(shop):
    imported(shop, "popularity", csv_of("id,sales", [("S02", 500), ("gone", 1)]))
    assert problem_of(shop).catalog.popularity.argmax() == 1
    assert "catalog lacks" in shop.dataset.facts["notes"][0]


def test_a_collection_can_be_set_aside_and_brought_back(as_editor, project):
    rows = catalog_rows()
    imported(project, "catalog", catalog_csv([*rows, (*rows[0][:2], "Sale", *rows[0][3:])]))
    assert 'value="Sale"' in as_editor.get(reverse("uploads", args=[project.pk])).text
    for paths, homes in (["Sale"], 1), ([], 2):
        as_editor.post(reverse("collections", args=[project.pk]), {"path": paths})
        finished(project.jobs.latest("pk"))
        assert len(tree_of(live_revision(project)).homes[0]) == homes
        project.refresh_from_db()
        values = {value for attribute in problem_of(project).catalog.attributes for value in attribute.values}
        assert ("Sale" in values) == (not paths)


def test_the_catalog_cannot_be_removed_from_under_a_built_tree(shop, shop_tree):
    catalog = shop.uploads.get(kind="catalog")
    with pytest.raises(Refused, match="need a catalog"):
        remove_upload(catalog, None)
    shop_tree.delete()
    project = finished(remove_upload(catalog, None)).project
    assert project.dataset is None
    assert not project.trees.exists()


@pytest.mark.parametrize(
    "second", [("queries", searches_csv({"tents": 4})), ("catalog", catalog_csv(catalog_rows()[:50]))]
)
def test_two_imports_at_once_both_take_effect(shop, shop_tree, run_jobs, second):
    files = stored(shop, "queries", searches_csv({"hats": 9})), stored(shop, *second)
    jobs = [start_import(upload, None, combine=upload.kind == "queries") for upload in files]
    shop.jobs.update(status="done")
    commits = [import_files(shop.jobs.model.objects.get(pk=job.pk), lambda *_: False) for job in jobs]
    results = [commit() for commit in commits]
    assert [job.pk for job in run_jobs()] == [results[1]["job"]]

    assert weights(shop)["hats"] == 9
    assert (weights(shop)["tents"], shop.dataset.facts["products"]) == (
        (44, 60) if second[0] == "queries" else (40, 50)
    )
    assert {tree.head.dataset for tree in shop.trees.all()} == {shop.dataset}


def test_a_file_removed_during_its_import_stays_removed(shop):
    upload = stored(shop, "queries", searches_csv({"hats": 9}))
    commit = import_files(start_import(upload, None), lambda *_: False)
    remove_upload(upload, None)
    with pytest.raises(Refused, match="has been removed"):
        commit()
    assert "hats" not in weights(shop)


def test_the_api_stores_previews_imports_and_removes_a_file(api_editor, shop):
    file = SimpleUploadedFile("log.csv", b"query,clicks,seen\nboots,0,70\n")
    made = api_editor.post(
        reverse("api-uploads", args=[shop.pk]), {"kind": "queries", "file": file}, format="multipart"
    )
    upload, options = shop.uploads.get(pk=made.data["id"]), {"options": {"columns": {"seen": "count"}}}
    preview = api_editor.post(at("api-upload-preview", upload), options).data
    assert (preview["problem"], preview["account"]["records"]) == ("", 1)

    finished(shop.jobs.get(pk=api_editor.post(at("api-upload-import", upload), options).data["id"]))
    assert weights(shop) == {"boots": 70}
    assert api_editor.get(at("api-upload", upload)).data["account"]["read"] == 1

    finished(shop.jobs.get(pk=api_editor.delete(at("api-upload", upload)).data["id"]))
    assert weights(shop) == {}


def test_the_api_previews_a_file_that_cannot_be_read(api_viewer, project):
    preview = api_viewer.post(at("api-upload-preview", stored(project, "catalog", "id,title\n"))).data
    assert "no rows" in preview["problem"]
    assert (preview["account"], preview["sample"]) == (None, [])


@pytest.mark.parametrize(
    ("wrong", "right", "text"),
    [("catalog", "queries", "Search term,Searches\nboots,5\n"), ("queries", "catalog", catalog_csv())],
    ids=["searches", "catalog"],
)
def test_a_file_in_the_wrong_place_is_recognised_and_put_right(as_editor, project, wrong, right, text):
    upload = send(as_editor, project, wrong, text)
    assert as_editor.get(at("upload-reading", upload)).context["likelier"] == right
    as_editor.post(at("upload-kind", upload), {"kind": right})
    assert as_editor.get(at("upload-reading", upload)).context["likelier"] is None
    confirm(as_editor, upload)
    assert (upload.kind, upload.state) == (right, "in-use")
    with pytest.raises(Refused, match="has been imported"):
        actions.change_kind(upload, wrong)


def test_an_empty_file_is_refused_by_name(as_editor, project):
    posted = {"kind": "catalog", "file": SimpleUploadedFile("export.csv", b"")}
    response = as_editor.post(reverse("uploads", args=[project.pk]), posted)
    assert "export.csv is empty" in response.text
    assert not project.uploads.exists()


def test_only_a_text_table_is_asked_about_its_separator(as_editor, project):
    table = send(as_editor, project, "catalog", catalog_csv())
    records = send(as_editor, project, "catalog", '[{"id": 1, "title": "Oak desk"}]', name="export.json")
    assert "Column separator" in as_editor.get(at("upload-reading", table)).text
    assert "Column separator" not in as_editor.get(at("upload-reading", records)).text
