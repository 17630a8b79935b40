from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from threading import Barrier

import pytest
from django.db import connection

from algorithms.editing.edits import rename
from algorithms.errors import Refused
from algorithms.tree import Tree
from taxonomy_app.actions import history
from taxonomy_app.actions.edits import edit
from taxonomy_app.errors import Stale
from taxonomy_app.models import Project
from taxonomy_app.reports import trees
from tests.desk import contents, forget_cached_trees
from tests.shop import catalog_csv, catalog_rows, imported, searches_csv


def test_a_revision_records_its_author_summary_and_metrics(desk, owner):
    revision = desk.edit("delete", category=desk["Shirts"])
    assert (revision.number, revision.author) == (2, owner)
    assert revision.summary == "Deleted “Shirts”, leaving its contents in “Clothing”"
    assert desk.head.metrics == asdict(desk.state.metrics)


def test_a_rename_stores_a_small_patch_and_no_file(desk):
    revision = desk.edit("rename", category=desk["Shirts"], name="Tops")
    assert revision.snapshot is None
    assert len(revision.patch) < 1000


def test_every_version_loads_again_across_snapshots(desk, monkeypatch):
    monkeypatch.setattr(history, "SMALLEST_BACKLOG", 3 * history.PATCH_COST)
    expected = {1: contents(desk.tree)}
    for n in range(1, 9):
        revision = desk.edit("move_products", products=[f"S0{n}"], target=desk["Tents"])
        expected[revision.number] = contents(desk.tree)
    revisions = desk.taxonomy.revisions.all()
    assert 1 < revisions.filter(snapshot__isnull=False).count() < 5
    for revision in revisions:
        forget_cached_trees()
        assert contents(trees.tree_of(revision)) == expected[revision.number]


def test_undo_and_redo_are_new_revisions_that_survive_a_restart(desk):
    desk.edit("rename", category=desk["Shirts"], name="Tops")
    desk.edit("delete", category=desk["Jackets"])
    for step, children in [
        (desk.undo, ["Tops", "Jackets"]),
        (desk.undo, ["Shirts", "Jackets"]),
        (desk.redo, ["Tops", "Jackets"]),
        (desk.redo, ["Tops"]),
    ]:
        forget_cached_trees()
        step()
        forget_cached_trees()
        assert sorted(desk.children("Clothing")) == sorted(children)
    assert desk.head.number == 7
    assert desk.head.summary == "Redid: Deleted “Jackets”, leaving its contents in “Clothing”"


def test_an_edit_ends_what_could_be_redone(desk):
    desk.edit("rename", category=desk["Shirts"], name="Tops")
    desk.undo()
    desk.edit("rename", category=desk["Tents"], name="Shelters")
    with pytest.raises(Refused, match="nothing to redo"):
        desk.redo()


def test_a_new_tree_has_nothing_to_undo(desk):
    with pytest.raises(Refused, match="nothing to undo"):
        desk.undo()


def test_an_id_is_never_used_again(desk):
    desk.edit("add", category=desk.root, name="First")
    first = desk["First"]
    desk.undo()
    desk.edit("add", category=desk.root, name="Second")
    assert desk["Second"] > first


def test_a_stale_edit_is_refused_with_what_came_between(desk, editor):
    desk.edit("rename", category=desk["Shirts"], name="Tops")
    with pytest.raises(Stale, match="owner: Renamed “Shirts” to “Tops”"):
        edit(desk.taxonomy, 1, editor, "delete", {"category": desk["Tents"]})
    assert desk.head.number == 2


def test_a_draft_that_was_overtaken_writes_no_row(desk, owner):
    draft = history.draft_revision(desk.head, Tree.flat(60), author=owner, summary="Slow")
    desk.edit("rename", category=desk["Shirts"], name="Tops")
    with pytest.raises(Stale):
        draft.save()
    assert desk.taxonomy.revisions.count() == 2


def test_the_live_tree_cannot_be_edited(shop, owner):
    live = trees.live_revision(shop)
    with pytest.raises(Refused, match="Copy it"):
        edit(live.taxonomy, live.number, owner, "rename", {"category": 2, "name": "Mine"})


@pytest.mark.django_db(transaction=True)
def test_two_people_editing_siblings_at_once_take_turns(desk, owner):
    categories, together = [desk["Shirts"], desk["Jackets"]], Barrier(2)

    def rename_at_once(category):
        try:
            base = desk.head
            tree = rename(trees.tree_of(base), category, f"New {category}")
            draft = history.draft_revision(base, tree, author=owner, summary="Renamed")
            together.wait()
            try:
                draft.save()
                return "first"
            except Stale:
                desk.edit("rename", category=category, name=f"New {category}")
                return "second"
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(rename_at_once, categories)) == ["first", "second"]
    forget_cached_trees()
    desk.tree.validate()
    assert sorted(desk.children("Clothing")) == sorted(f"New {category}" for category in categories)


def test_metrics_follow_a_yardstick_that_another_process_changed(desk):
    before = desk.state.metrics.coverage
    Project.objects.filter(pk=desk.project.pk).update(yardstick={"threshold": 0.3})
    assert desk.state.metrics.coverage > before


def test_undo_outlives_new_searches_and_keeps_them(desk):
    desk.edit("rename", category=desk["Shirts"], name="Tops")
    imported(desk.project, "queries", searches_csv({"tents": 5}))
    desk.undo()
    assert "Shirts" in desk.children("Clothing")
    assert desk.state.problem.sets.texts.tolist() == ["tents"]


def test_undo_stops_at_a_new_catalog_and_older_versions_keep_their_own(desk):
    old = desk.edit("rename", category=desk["Shirts"], name="Tops")
    imported(desk.project, "catalog", catalog_csv(catalog_rows()[5:]))
    with pytest.raises(Refused, match="nothing to undo"):
        desk.undo()
    forget_cached_trees()
    assert (trees.state_of(old).tree.product_count, desk.tree.product_count) == (60, 55)
