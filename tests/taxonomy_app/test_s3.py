"""Everything that touches the storage, with TAXONOMIST_S3_BUCKET set. moto answers in place of S3, with no socket."""

import json
import runpy
from datetime import timedelta

import boto3
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from moto import mock_aws

from taxonomy_app.actions import deletion
from taxonomy_app.models import Project
from taxonomy_app.reports.trees import state_of
from tests.processes import CHECKOUT


@pytest.fixture(autouse=True)
def bucket(settings, monkeypatch):
    monkeypatch.setenv("TAXONOMIST_S3_BUCKET", "trees")
    for name in "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_PROFILE":  # or a real server would be asked
        monkeypatch.delenv(name, raising=False)
    with mock_aws():
        settings.STORAGES = runpy.run_path(CHECKOUT / "taxonomy_app" / "settings.py")["STORAGES"]
        yield boto3.resource("s3", region_name="us-east-1").create_bucket(Bucket="trees")


def keys(bucket):
    return {stored.key for stored in bucket.objects.filter(Prefix="projects/")}


def test_an_export_is_kept_until_the_sweep_which_spares_the_rest(bucket, desk, api_owner, run_jobs, monkeypatch):
    before = keys(bucket)
    api_owner.post(desk.url("api-tree") + "exports/json/")
    (job,) = run_jobs()
    deletion.sweep_storage()
    assert json.loads(api_owner.get(job.result["file"]).getvalue())["categories"]

    monkeypatch.setattr(deletion, "GRACE", timedelta())
    deletion.sweep_storage()
    assert keys(bucket) == before != set()


def test_a_restored_archive_outlives_its_project(bucket, shop, api_owner, storage, django_capture_on_commit_callbacks):
    originals, metrics = keys(bucket), state_of(shop.trees.get().head).metrics
    archive = SimpleUploadedFile("shop.zip", api_owner.get(reverse("api-project-archive", args=[shop.pk])).getvalue())
    answer = api_owner.post(reverse("api-project-restore"), {"file": archive}, "multipart")
    with django_capture_on_commit_callbacks(execute=True):
        deletion.delete_project(shop)

    assert state_of(Project.objects.get(pk=answer.json()["id"]).trees.get().head).metrics == metrics
    assert (len(keys(bucket)), keys(bucket) & originals, storage.exists()) == (len(originals), set(), False)
