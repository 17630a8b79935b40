"""What happens to work when the things that it is about change before it is saved."""

import pytest

from algorithms.errors import Refused
from algorithms.problem import silent
from algorithms.settings import BuildSettings
from taxonomy_app.access import admit
from taxonomy_app.actions import history, reruns
from taxonomy_app.actions.builds import start_build
from taxonomy_app.actions.checks import start_checks
from taxonomy_app.actions.comments import add_comment
from taxonomy_app.actions.deletion import delete_project
from taxonomy_app.actions.edits import edit
from taxonomy_app.actions.exports import start_export
from taxonomy_app.actions.projects import change_project
from taxonomy_app.actions.trees import delete_tree, rename_tree
from taxonomy_app.actions.uploads import remove_upload, start_import
from taxonomy_app.actions.versions import approve_version, copy_as_scenario, name_version, restore_version
from taxonomy_app.models import Project, Proposal, Role
from taxonomy_app.reports.datasets import lagging_trees
from taxonomy_app.reports.exports import Download
from tests.jobs import just_before_saving
from tests.shop import catalog_csv, catalog_rows, finished, imported, searches_csv, stored

QUICK = BuildSettings(effort="quick", cores=1)


def restore_from_older_catalog(desk):
    imported(desk.project, "catalog", catalog_csv(catalog_rows()[1:]))
    return restore_version(desk.taxonomy.revisions.get(number=1), None, desk.head.number)


ABOUT_A_TREE = {
    "checks": lambda desk: start_checks(desk.head, None),
    "rerun": lambda desk: reruns.start_rerun(desk.head, None, desk["Clothing"], QUICK),
    "restore": restore_from_older_catalog,
    "export": lambda desk: start_export(Download(desk.head, "json"), None),
    "build": lambda desk: start_build(desk.project, None, QUICK, start=desk.taxonomy),
}


@pytest.mark.parametrize("kind", ABOUT_A_TREE)
def test_a_waiting_job_says_that_its_tree_was_deleted(desk, kind):
    job = ABOUT_A_TREE[kind](desk)
    delete_tree(desk.taxonomy, Role.OWNER)
    assert finished(job).error == "This tree has been deleted."


@pytest.mark.parametrize("kind", ["checks", "rerun", "restore"])
def test_a_running_job_says_that_its_tree_was_deleted(desk, run_jobs, kind):
    ABOUT_A_TREE[kind](desk)
    (job,) = run_jobs(just_before_saving(lambda: delete_tree(desk.taxonomy, Role.OWNER)))
    assert job.error == "This tree has been deleted."


def test_an_edit_says_that_its_tree_was_deleted(desk):
    draft = history.draft_revision(desk.head, desk.tree, author=None, summary="Too late")
    delete_tree(desk.taxonomy, Role.OWNER)
    with pytest.raises(Refused, match="has been deleted"):
        draft.save()


def test_an_import_outlives_a_tree_that_is_deleted_meanwhile(desk, shop, run_jobs):
    start_import(stored(shop, "catalog", catalog_csv(catalog_rows()[:50])), None)
    (job,) = run_jobs(just_before_saving(lambda: delete_tree(desk.taxonomy, Role.OWNER)))
    shop.refresh_from_db()
    assert (job.status, shop.dataset.facts["products"]) == ("done", 50)


def test_a_copy_made_while_the_data_changes_catches_up(desk, shop, run_jobs):
    source = desk.head
    assert source.taxonomy.project.dataset == shop.dataset  # as the request has read it
    imported(shop, "queries", searches_csv({"tents": 9}))
    copy_as_scenario(source, None, "Scenario")
    run_jobs()
    assert not lagging_trees(shop).exists()


def test_a_copy_that_is_refused_leaves_no_tree(shop, owner):
    remove_upload(shop.uploads.get(kind="catalog"), None)
    with pytest.raises(Refused, match="catalog"):
        copy_as_scenario(shop.trees.get().latest, owner, "Scenario")
    assert not shop.trees.filter(live=False).exists()


def test_a_build_does_not_outlive_the_removal_of_its_catalog(shop, run_jobs):
    start_build(shop, None, QUICK)
    build, _ = run_jobs(just_before_saving(lambda: remove_upload(shop.uploads.get(kind="catalog"), None)))
    assert "catalog" in build.error
    assert not shop.trees.exists()


def test_a_slow_rerun_does_not_replace_the_proposal_of_a_later_one(desk):
    slow = reruns.propose(reruns.start_rerun(desk.head, None, desk["Clothing"], QUICK), silent)
    desk.project.jobs.update(status="done")
    desk.edit("rename", category=desk["Tents"], name="Shelters")
    later = finished(reruns.start_rerun(desk.head, None, desk["Clothing"], QUICK))
    with pytest.raises(Refused, match="finished first"):
        slow()
    assert Proposal.objects.get().pk == later.result["proposal"]


def test_checking_one_version_does_not_join_the_job_of_another(desk):
    first, second = desk.head, desk.edit("rename", category=desk["Tents"], name="Shelters")
    assert start_checks(first, None) == start_checks(first, None) != start_checks(second, None)


@pytest.mark.parametrize(
    "change",
    [
        lambda revision, user: name_version(revision, "Spring"),
        lambda revision, user: approve_version(revision, user, approved=True),
        lambda revision, user: rename_tree(revision.taxonomy, "Spring"),
        lambda revision, user: add_comment(revision, user, 1, "Why?"),
    ],
    ids=["name", "approve", "rename", "comment"],
)
def test_a_request_says_that_its_tree_was_deleted(desk, owner, change):
    revision = desk.taxonomy.latest
    delete_tree(desk.taxonomy, Role.OWNER)
    with pytest.raises(Refused, match="has been deleted"):
        change(revision, owner)


def test_a_request_says_that_its_project_was_deleted(project):
    delete_project(Project.objects.get())
    with pytest.raises(Refused, match="has been deleted"):
        change_project(project, name="Too late")


def test_a_copy_of_an_older_version_catches_up_though_it_is_edited_at_once(desk, shop, run_jobs):
    imported(shop, "catalog", catalog_csv(catalog_rows()[1:]))
    copy_as_scenario(desk.taxonomy.revisions.get(number=1), None, "Scenario")
    copy = shop.trees.get(name="Scenario")
    *_, last = run_jobs(just_before_saving(lambda: edit(copy, 1, None, "delete", {"category": desk["Tents"]})))
    assert last.result["tree"] == copy.pk
    assert not lagging_trees(shop).exists()


def test_a_tree_deleted_between_two_reads_of_a_request_is_no_server_error(desk, api_editor, monkeypatch):
    def admit_then_delete(*arguments, **ids):
        access = admit(*arguments, **ids)
        delete_tree(desk.taxonomy, Role.OWNER)
        return access

    monkeypatch.setattr("taxonomy_app.api.base.admit", admit_then_delete)
    assert api_editor.post(desk.url("api-undo"), {"base": 1}).json()["error"]["code"] == "stale"
