import io
import json
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from taxonomy_app.actions.edits import edit
from taxonomy_app.actions.evaluations import start_evaluation
from taxonomy_app.actions.history import undo
from taxonomy_app.models import ApiToken, Invitation, Project, Revision, Role
from taxonomy_app.models.contents import LOCAL, content_models, contents
from taxonomy_app.reports.evaluations import is_current
from taxonomy_app.reports.trees import state_of
from tests.shop import finished, imported, searches_csv


@pytest.fixture
def archive(shop_tree, editor, api_owner):
    root = state_of(shop_tree.head).tree.labels.ids[0]
    edit(shop_tree, 1, editor, "add", {"category": int(root), "name": "Gifts"})
    return b"".join(api_owner.get(reverse("api-project-archive", args=[shop_tree.project_id])).streaming_content)


def restore(api, content):
    return api.post(reverse("api-project-restore"), {"file": SimpleUploadedFile("shop.zip", content)}, "multipart")


def altered(archive, name, change):
    copy = io.BytesIO()
    with ZipFile(io.BytesIO(archive)) as source, ZipFile(copy, "w") as target:
        for entry in source.namelist():
            content = source.read(entry)
            target.writestr(entry, json.dumps(change(json.loads(content))) if entry == name else content)
    return copy.getvalue()


def with_field(model, **fields):
    return lambda rows: [row | {"fields": row["fields"] | fields} if row["model"] == model else row for row in rows]


def history(project):
    return [
        (str(revision), revision.created, state_of(revision).metrics, list(state_of(revision).tree.labels.names))
        for revision in Revision.objects.filter(taxonomy__project=project).order_by("pk")
    ]


def test_every_model_is_archived_or_known_to_stay_behind():
    assert set(Project._meta.app_config.get_models()) == {*content_models(), *LOCAL, ApiToken, Invitation}


def test_a_restored_project_has_the_same_history_and_outlives_the_original(
    archive, shop, outsider, api_outsider, as_owner, django_capture_on_commit_callbacks
):
    expected, counts = history(shop), [rows.count() for rows in contents(shop.pk)]
    restored = Project.objects.get(pk=restore(api_outsider, archive).json()["id"])
    with django_capture_on_commit_callbacks(execute=True):
        as_owner.post(reverse("project-delete", args=[shop.pk]), {"name": shop.name})

    assert list(Project.objects.all()) == [restored]
    assert history(restored) == expected
    assert [rows.count() for rows in contents(restored.pk)] == counts
    assert list(restored.memberships.values_list("user", "role")) == [(outsider.pk, Role.OWNER)]
    head = restored.trees.get(live=False).head
    assert (head.author.username, head.author.is_active) == ("editor (from an archive)", False)
    assert "Gifts" not in state_of(undo(head, outsider)).tree.labels.names


@pytest.mark.parametrize("part", ["format", "arrays"])
def test_a_newer_archive_is_refused(archive, api_owner, part):
    response = restore(api_owner, altered(archive, "taxonomist.json", lambda manifest: manifest | {part: 99}))
    assert "newer Taxonomist" in response.json()["error"]["message"]


def test_a_damaged_archive_changes_nothing(archive, api_outsider, storage):
    middle = len(archive) // 2
    changes = [
        lambda rows: {"not": "rows"},
        lambda rows: rows[1:],
        lambda rows: [*rows, {"model": "auth.user", "pk": 9, "fields": {"username": "admin", "is_superuser": True}}],
        lambda rows: [row for row in rows if row["model"] != "taxonomy_app.snapshot"],  # its ids exist here
        with_field("taxonomy_app.upload", file="../secret-key"),
        with_field("taxonomy_app.project", created="yesterday"),
    ]
    damaged = [b"id,title\n", archive[:middle], archive[:middle] + b"\0" * 400 + archive[middle + 400 :]]
    files, people = {path for path in storage.rglob("*") if path.is_file()}, User.objects.count()
    for content in damaged + [altered(archive, "rows.json", change) for change in changes]:
        assert "damaged" in restore(api_outsider, content).json()["error"]["message"]
    assert (Project.objects.count(), User.objects.count()) == (1, people)
    assert {path for path in storage.rglob("*") if path.is_file()} == files


def test_comparisons_are_as_current_after_a_restore_as_before(shop, api_owner):
    finished(start_evaluation(shop, None, ["existing"], [], 0, "quick"))
    imported(shop, "queries", searches_csv({"tents": 9}))
    finished(start_evaluation(shop, None, ["existing"], [], 0, "quick"))
    archive = b"".join(api_owner.get(reverse("api-project-archive", args=[shop.pk])))
    restored = Project.objects.get(pk=restore(api_owner, archive).json()["id"])
    assert list(map(is_current, restored.evaluations.order_by("pk"))) == [False, True]
