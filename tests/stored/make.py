"""`pytest tests/stored/make.py` stores the synthetic test shop in the current formats, and what it should open as.

Run it when a format's number rises, and keep the older files: they show that what users stored still opens.
"""

import json
from pathlib import Path

from algorithms.settings import BuildSettings
from taxonomy_app.actions.comments import add_comment
from taxonomy_app.actions.edits import edit
from taxonomy_app.actions.reruns import start_rerun
from taxonomy_app.actions.versions import approve_version, name_version
from taxonomy_app.files import arrays
from taxonomy_app.reports import archive
from taxonomy_app.reports.trees import tree_of
from tests.shop import catalog_csv, catalog_rows, finished, imported
from tests.stored.summary import summary_of

NEW_PRODUCT = ("S61", "Alder Red Tent 61", "Camping > Tents", 5, 80, "Alder", "Red")


def test_store_the_project(shop, shop_tree, owner, editor):
    shop.synthetic = True
    shop.save(update_fields=["synthetic"])
    root, first, *_, last = tree_of(shop_tree.head).labels.ids.tolist()
    edit(shop_tree, 1, editor, "rename", {"category": first, "name": "Outdoor wear"})
    version, _ = edit(shop_tree, 2, editor, "split_by_attribute", {"category": last, "attribute": "price"})
    add_comment(version, editor, first, "Is this the right word?")
    name_version(version, "Spring")
    approve_version(version, owner, True)
    assert imported(shop, "catalog", catalog_csv([*catalog_rows()[1:], NEW_PRODUCT]), author=owner).status == "done"
    shop_tree.refresh_from_db()
    assert finished(start_rerun(shop_tree.head, editor, root, BuildSettings(effort="quick"), [])).status == "done"

    path = Path(__file__).with_name(f"archive-{archive.FORMAT}-arrays-{arrays.FORMAT}.zip")
    path.write_bytes(b"".join(archive.archive_download(shop)))
    path.with_suffix(".json").write_text(json.dumps(summary_of(shop), indent=1) + "\n")
