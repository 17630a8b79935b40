import os
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection
from django.urls import reverse

from taxonomy_app.actions.deletion import delete_project, sweep_storage
from taxonomy_app.models import Project


@pytest.fixture
def folder(shop_tree, storage):
    """The project's files, all old, with one that no row refers to."""
    folder = storage / "projects" / str(shop_tree.project_id)
    (folder / "orphan").touch()
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    return folder


def test_deleting_asks_for_the_name_and_frees_the_storage(folder, shop, as_owner, django_capture_on_commit_callbacks):
    url = reverse("project-delete", args=[shop.pk])
    assert "The name is" in as_owner.post(url, {"name": "Another shop"}).text
    assert Project.objects.exists()
    with django_capture_on_commit_callbacks(execute=True):
        as_owner.post(url, {"name": shop.name})
    assert (Project.objects.exists(), list(folder.iterdir())) == (False, [])


def test_an_editor_cannot_delete(project, as_editor):
    assert as_editor.post(reverse("project-delete", args=[project.pk]), {"name": project.name}).status_code == 403


def test_the_sweep_takes_only_old_files_that_nothing_refers_to(folder):
    (folder / "being-written").touch()
    before = set(folder.iterdir())
    sweep_storage()
    assert before - set(folder.iterdir()) == {folder / "orphan"}


def test_nothing_is_swept_from_storage_that_another_database_uses(folder, storage):
    (storage / "databases").mkdir()
    (storage / "databases" / "another").touch()
    sweep_storage()
    assert (folder / "orphan").exists()


@pytest.mark.django_db(transaction=True)
def test_a_job_that_starts_while_its_project_is_being_deleted_is_refused(shop, api_editor):
    answers, url = [], reverse("api-evaluations", args=[shop.pk])

    def start_job():
        try:
            return api_editor.post(url, {}, format="json")
        finally:
            connection.close()

    def interrupt(execute, sql, *arguments):
        if sql.startswith('DELETE FROM "taxonomy_app_project"'):
            answers.append(threads.submit(start_job))
            wait(answers, timeout=0.5)  # for it to get as far as it can
        return execute(sql, *arguments)

    with ThreadPoolExecutor() as threads, connection.execute_wrapper(interrupt):
        delete_project(shop)
    assert "has been deleted" in answers[0].result().json()["error"]["message"]
    assert not Project.objects.exists()
