"""A full disk refuses the change with that reason, keeps what was there, and works again once there is room."""

import errno
import sqlite3

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.urls import reverse

from algorithms.settings import BuildSettings
from taxonomy_app.actions.builds import start_build
from taxonomy_app.errors import explain
from tests.shop import finished, searches_csv


@pytest.fixture
def full_disk(shop, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", no_space)
    return monkeypatch


def files(storage):
    return {path for path in storage.rglob("*") if path.is_file()}


def test_an_upload_leaves_no_row_and_no_file(transactional_db, shop, full_disk, storage, api_editor):
    before = files(storage), shop.uploads.count()
    body = {"kind": "queries", "file": SimpleUploadedFile("searches.csv", searches_csv().encode())}
    response = api_editor.post(reverse("api-uploads", args=[shop.pk]), body, "multipart")
    assert response.status_code == 507
    assert (files(storage), shop.uploads.count()) == before


def test_a_build_fails_and_works_once_there_is_room(shop, full_disk, storage):
    before, settings = (files(storage), shop.trees.count()), BuildSettings(effort="quick")
    assert "disk is full" in finished(start_build(shop, None, settings)).error
    assert (files(storage), shop.trees.count()) == before
    full_disk.undo()
    assert finished(start_build(shop, None, settings)).status == "done"


def test_a_full_sqlite_database_is_recognised():
    database = sqlite3.connect(":memory:")
    with pytest.raises(sqlite3.OperationalError) as full:
        database.executescript("PRAGMA max_page_count = 1; CREATE TABLE anything (value)")
    error = OperationalError()
    error.__cause__ = full.value
    assert "disk is full" in explain(error)[1]
