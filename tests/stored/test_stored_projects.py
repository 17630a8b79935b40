"""Archives that the product wrote from SQLite still restore, on whichever database the tests use. See make.py."""

import json
from pathlib import Path

import pytest
from django.urls import reverse

from taxonomy_app.actions.archive import restore_project
from taxonomy_app.files import arrays
from taxonomy_app.reports import archive
from tests.shop import imported, searches_csv
from tests.stored.summary import summary_of

ARCHIVES = sorted(Path(__file__).parent.glob("*.zip"))


def test_there_is_one_in_todays_formats():
    assert f"archive-{archive.FORMAT}-arrays-{arrays.FORMAT}" in [path.stem for path in ARCHIVES]


@pytest.mark.parametrize("path", ARCHIVES, ids=lambda path: path.stem)
def test_a_stored_project_opens_and_can_be_worked_on(path, owner, as_owner):
    with path.open("rb") as file:
        project = restore_project(owner, file)
    assert summary_of(project) == json.loads(path.with_suffix(".json").read_text())

    tree = project.trees.get(live=False)
    pages = [reverse(name, args=[project.pk]) for name in ("project", "uploads", "searches", "updates")]
    pages += [reverse(name, args=[project.pk, tree.pk]) for name in ("workbench", "history", "coverage")]
    assert {as_owner.get(page).status_code for page in pages} == {200}

    (proposal,) = tree.head.proposals.all()
    assert as_owner.post(reverse("api-proposal-accept", args=[project.pk, tree.pk, proposal.pk])).status_code == 200
    assert imported(project, "queries", searches_csv({"tents": 9})).status == "done"
