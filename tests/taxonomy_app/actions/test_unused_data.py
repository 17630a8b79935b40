"""Data that nothing needs any more loses its row, so that the sweep frees its file and no archive carries it."""

from io import BytesIO

from django.urls import reverse

from taxonomy_app.actions.archive import restore_project
from taxonomy_app.actions.uploads import remove_upload, start_import
from tests.shop import finished, imported


def test_reading_a_file_again_forgets_the_earlier_reading(shop):
    upload = shop.uploads.get(kind="queries")
    assert finished(start_import(upload, None)).status == "done"
    assert not shop.snapshots.filter(pk=upload.content_id).exists()


def test_removing_the_catalog_forgets_the_live_tree(shop):
    stored_tree = shop.trees.get().revisions.get(number=1).snapshot_id
    finished(remove_upload(shop.uploads.get(kind="catalog"), None))
    assert not shop.trees.exists()
    assert not shop.snapshots.filter(pk=stored_tree).exists()


def test_a_file_that_holds_several_kinds_of_data_is_restored_once(project, owner, as_owner):
    imported(project, "results", "query,product_id,product_title,relevance\nhat,1,Red hat,3\ncap,2,Blue cap,3\n")
    archive = b"".join(as_owner.get(reverse("project-archive", args=[project.pk])))
    uploads = restore_project(owner, BytesIO(archive)).uploads.all()
    assert len(uploads) > len({upload.file.name for upload in uploads}) == 1
