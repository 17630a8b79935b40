"""History, comparing and checks, through their pages and the API."""

import pytest
from django.urls import reverse

from algorithms.editing import edits
from taxonomy_app.actions.history import append, copy_tree
from taxonomy_app.reports import checks
from taxonomy_app.reports.problem import problem_of
from taxonomy_app.reports.trees import live_revision, tree_of
from tests.algorithms.editing.shops import id_of
from tests.shop import catalog_csv, catalog_rows, imported, searches_csv


@pytest.fixture
def draft(shop, editor):
    """A copy of the live tree, in which version 2 renames Tents and version 3 merges Sandals into Boots."""
    taxonomy = copy_tree(live_revision(shop), name="Draft", author=editor)
    tree = tree_of(taxonomy.head)
    renamed = edits.rename(tree, id_of(tree, "Tents"), "<script>Shelters")
    append(taxonomy.head, renamed, author=editor, summary="Renamed Tents")
    merged = edits.merge(renamed, problem_of(shop).catalog, id_of(tree, "Sandals"), id_of(tree, "Boots"))
    append(taxonomy.head, merged, author=editor, summary="Merged Sandals")
    return taxonomy


def url(name, taxonomy, *more):
    return reverse(name, args=[taxonomy.project_id, taxonomy.pk, *more])


def latest(taxonomy):
    return taxonomy.revisions.latest("number")


def against_live(taxonomy, **more):
    return {"old": live_revision(taxonomy.project).pk, "new": latest(taxonomy).pk} | more


def test_the_history_says_who_changed_what_and_at_what_price(draft, as_viewer):
    page = as_viewer.get(url("history", draft))
    newest = page.context["entries"][0]
    assert (newest.revision.summary, newest.revision.author.username) == ("Merged Sandals", "editor")
    assert newest.change.coverage == pytest.approx(-112 / 565)
    assert "Restore" not in page.text


def test_a_change_of_yardstick_is_not_shown_as_a_gain(draft, as_viewer):
    draft.project.yardstick = {"threshold": 0.3}
    append(draft.head, tree_of(draft.head), author=None, summary="Nothing")
    page = as_viewer.get(url("history", draft))
    assert page.context["entries"][0].change is None
    assert page.context["charts"][0][1]["data"][0]["x"] == [1, 2, 3, None, 4]


def test_named_and_approved_versions_are_listed_apart(draft, as_editor, api_owner):
    as_editor.post(url("version-name", draft, 1), {"name": " Spring  launch "})
    assert api_owner.post(url("api-version-approval", draft, 2)).json()["approved_by"] == "owner"
    named = api_owner.get(url("api-versions", draft), {"named": True}).json()["results"]
    assert [(version["version"], version["name"]) for version in named] == [(2, ""), (1, "Spring launch")]
    api_owner.delete(url("api-version-approval", draft, 2))
    api_owner.patch(url("api-version", draft, 1), {"name": ""}, format="json")
    assert "No named versions yet" in as_editor.get(url("history", draft), {"show": "named"}).text


def test_only_an_owner_approves(draft, as_editor, api_editor, as_owner):
    assert as_editor.post(url("version-approve", draft, 3)).status_code == 403
    assert api_editor.post(url("api-version-approval", draft, 3)).status_code == 403
    assert "Approved by owner" in as_owner.post(url("version-approve", draft, 3), follow=True).text


def test_restoring_adds_a_version_unless_the_tree_has_changed_since(draft, api_editor, as_editor):
    assert api_editor.post(url("api-version-restore", draft, 1), {"base": 2}, format="json").status_code == 409
    as_editor.post(url("version-restore", draft, 1), {"latest": 3})
    assert (latest(draft).number, latest(draft).undo_to) == (4, 3)
    assert {"Tents", "Sandals"} <= set(tree_of(latest(draft)).labels.names)


def test_a_version_from_an_older_catalog_is_restored_with_the_newer_products(draft, api_editor, run_jobs):
    newer = [*catalog_rows(), ("S61", "Alder Red Sandal 61", "Footwear > Sandals", 1, 20, "Alder", "Red")]
    imported(draft.project, "catalog", catalog_csv(newer))
    assert api_editor.post(url("api-version-restore", draft, 1), {"base": 4}, format="json").status_code == 202
    run_jobs()
    tree = tree_of(latest(draft))
    assert latest(draft).dataset == draft.project.dataset
    assert tree.labels.names[tree.homes[60]].tolist() == ["Sandals"]
    across = {"old": draft.revisions.get(number=3).pk, "new": latest(draft).pk}
    compared = api_editor.get(reverse("api-compare", args=[draft.project_id]), across).json()
    assert (compared["same_catalog"], compared["counts"]["products"], compared["counts"]["gained"]) == (False, 12, 2)


def test_a_scenario_is_a_tree_of_its_own_on_the_current_searches(draft, api_editor):
    imported(draft.project, "queries", searches_csv({"tents": 3}))
    made = api_editor.post(url("api-version-copy", draft, 2), {"name": ""}, format="json").json()
    scenario = draft.project.trees.get(pk=made["tree"])
    assert (scenario.name, scenario.head.dataset) == ("Draft (copy)", draft.project.dataset)
    assert {"<script>Shelters", "Sandals"} <= set(tree_of(scenario.head).labels.names)


def test_comparing_starts_with_the_live_tree_against_the_newest(draft, as_viewer):
    page = as_viewer.get(reverse("compare", args=[draft.project_id]), {"show": "renamed"})
    assert (page.context["comparison"].old.taxonomy.live, page.context["comparison"].new) == (True, draft.head)
    assert "&lt;script&gt;Shelters" in page.text
    assert "<script>Shelters" not in page.text


def test_one_version_alone_has_nothing_to_compare_with(shop, as_viewer):
    assert "Nothing to compare yet" in as_viewer.get(reverse("compare", args=[shop.pk])).text


def test_every_change_is_listed_with_where_it_was_and_is(draft, api_viewer):
    def listed(kind):
        found = api_viewer.get(reverse("api-compare-changes", args=[draft.project_id]), against_live(draft, show=kind))
        return [(row["subject"], row["before"], row["after"]) for row in found.json()["results"]]

    assert listed("merged") == [("Sandals", "Footwear › Sandals", "Footwear › Boots")]
    assert listed("lost") == [("boots", "Footwear › Boots", ""), ("sandals", "Footwear › Sandals", "")]
    assert listed("products")[0] == ("Alder Red Sandal 37", "Footwear › Sandals", "Footwear › Boots")
    assert listed("removed") == listed("added") == listed("gained") == []


def test_flows_show_where_the_products_went(draft, api_viewer):
    under = id_of(tree_of(live_revision(draft.project)), "Footwear")
    flows = api_viewer.get(reverse("api-compare-flows", args=[draft.project_id]), against_live(draft, under=under))
    found = {(flow["old_name"], flow["new_name"], flow["products"], flow["stayed"]) for flow in flows.json()["results"]}
    assert found == {("Boots", "Boots", 12, True), ("Sandals", "Boots", 12, False)}


def test_both_sides_are_rescored_when_the_yardstick_changes(draft, api_viewer):
    draft.project.yardstick = {"threshold": 0.5}
    draft.project.save()
    compared = api_viewer.get(reverse("api-compare", args=[draft.project_id]), against_live(draft)).json()
    assert compared["before"]["coverage"] > live_revision(draft.project).metrics["coverage"]
    assert compared["counts"]["lost"] == 0


def test_another_projects_versions_cannot_be_compared(draft, owner, as_owner, api_owner):
    other = type(draft.project).objects.create(name="Other")
    other.memberships.create(user=owner, role=3)
    assert as_owner.get(reverse("compare", args=[other.pk]), against_live(draft)).status_code == 404
    assert api_owner.get(reverse("api-compare", args=[other.pk]), against_live(draft)).status_code == 404


def test_a_finding_links_to_its_place(draft, as_viewer):
    page = as_viewer.get(url("checks", draft), {"kind": "single-child"})
    assert f'{draft.get_absolute_url()}?category={id_of(tree_of(draft.head), "Footwear")}"' in page.text


def test_a_finding_is_dealt_with_from_the_page_unless_the_tree_has_moved_on(draft, as_editor):
    footwear = {"category": id_of(tree_of(draft.head), "Footwear")}
    assert url("checks-edit", draft, "delete") in as_editor.get(url("checks", draft), {"kind": "single-child"}).text
    stale = as_editor.post(url("checks-edit", draft, "delete"), footwear | {"base": 2}, headers={"HX-Request": "true"})
    assert stale.status_code == 409
    as_editor.post(url("checks-edit", draft, "delete"), footwear | {"base": 3})
    page = as_editor.get(url("checks", draft), {"kind": "single-child"})
    assert [row.category.name for row in page.context["rows"]] == ["Camping"]
    assert url("checks-edit", draft, "delete") not in as_editor.get(url("checks", draft), {"version": 3}).text


def test_a_large_tree_is_checked_in_a_job_and_says_when_that_is_out_of_date(
    draft, api_editor, as_editor, run_jobs, monkeypatch
):
    instant = api_editor.get(url("api-checks", draft)).json()
    monkeypatch.setattr(checks, "INSTANT_PRODUCTS", 0)
    assert "Not checked yet" in as_editor.get(url("checks", draft)).text
    as_editor.post(url("checks", draft))
    api_editor.post(url("api-checks", draft))
    assert len(run_jobs()) == 1
    assert api_editor.get(url("api-checks", draft)).json() == instant
    tree = tree_of(draft.head)
    append(draft.head, edits.delete(tree, id_of(tree, "Footwear")), author=None, summary="Deleted Footwear")
    page = as_editor.get(url("checks", draft), {"kind": "single-child"})
    assert "These findings are on version 3" in page.text
    assert [row.category.name for row in page.context["rows"]] == ["Camping"]
    assert api_editor.get(url("api-checks", draft)).status_code == 400
