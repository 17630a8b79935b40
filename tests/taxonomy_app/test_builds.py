import pytest
from django.urls import reverse

from algorithms.errors import Refused
from algorithms.settings import BuildSettings
from algorithms.tree import Lock
from taxonomy_app.actions.builds import build_tree, start_build
from taxonomy_app.actions.edits import edit
from taxonomy_app.actions.jobs import stop_job
from taxonomy_app.actions.searches import change_cleaning
from taxonomy_app.reports.overview import metrics_of
from taxonomy_app.reports.trees import tree_of
from tests.shop import built, catalog_csv, catalog_rows, finished, imported, searches_csv


def test_one_click_builds_a_better_tree_that_opens_in_the_workbench(as_editor, shop):
    as_editor.post(reverse("build", args=[shop.pk]))
    job = finished(shop.jobs.latest("pk"))
    tree, live = shop.trees.get(live=False), shop.trees.get(live=True)
    assert job.stoppable
    assert job.result["url"] == reverse("workbench", args=[shop.pk, tree.pk])
    assert metrics_of(tree).coverage > metrics_of(live).coverage


def test_without_searches_the_tree_comes_from_attributes(project):
    imported(project, "catalog", catalog_csv())
    assert [built(project).name for _ in range(2)] == ["From attributes", "From attributes 2"]


def test_the_form_passes_its_settings_and_a_proof_is_reported(as_editor, shop):
    form = {"name": "Strict", "algorithm": "ctcr", "similarity": "exact"}
    as_editor.post(reverse("build", args=[shop.pk]), form)
    assert finished(shop.jobs.latest("pk")).result["optimal"]
    assert shop.trees.get(name="Strict").head.summary.endswith("proven optimal")


@pytest.mark.parametrize("algorithm", ["demand", "ctcr"])
def test_a_build_from_a_tree_keeps_its_locks_and_leaves_it_alone(shop, shop_tree, algorithm):
    category = int(tree_of(shop_tree.head).labels.ids[1])
    edit(shop_tree, 1, None, "rename", {"category": category, "name": "Mine"})
    edit(shop_tree, 2, None, "lock", {"category": category, "scope": "category"})
    labels = tree_of(built(shop, start=shop_tree, algorithm=algorithm).head).labels
    assert labels.ids[labels.names == "Mine"].tolist() == [category]
    assert labels.names[labels.locks == Lock.CATEGORY].tolist() == ["Mine"]
    assert shop_tree.revisions.count() == 3


def test_merged_searches_are_scored_apart_and_prove_nothing(shop):
    imported(shop, "queries", searches_csv({"boots": 9, "boot": 2, "red": 10}))
    finished(change_cleaning(shop, None, {"merge_similar": True}))
    tree = built(shop, algorithm="ctcr", similarity="exact")
    assert metrics_of(tree).coverage == pytest.approx(11 / 21)
    assert "optimal" not in tree.head.summary


def test_a_build_waits_for_changes_that_are_not_applied_yet(shop):
    change_cleaning(shop, None, {"min_count": 10})
    with pytest.raises(Refused, match="not applied yet"):
        start_build(shop, None, BuildSettings())


def test_a_tree_built_while_the_catalog_changed_is_carried_over(shop, run_jobs):
    job = start_build(shop, None, BuildSettings(algorithm="ctcr"))
    shop.jobs.update(status="done")
    commit = build_tree(job, lambda *_: False)
    imported(shop, "catalog", catalog_csv(catalog_rows()[:50]))
    tree = commit()["tree"]
    run_jobs()
    assert tree_of(shop.trees.get(pk=tree).head).product_count == 50


def test_the_api_builds_lists_renames_and_deletes_trees(api_editor, shop):
    trees = reverse("api-trees", args=[shop.pk])
    job = api_editor.post(trees, {"settings": {"algorithm": "attribute", "page_size": 4}}).data
    one = reverse("api-tree", args=[shop.pk, finished(shop.jobs.get(pk=job["id"])).result["tree"]])
    api_editor.patch(one, {"name": "Facets"})
    live, mine = api_editor.get(trees).data["results"]
    assert (live["live"], mine["name"], mine["version"]) == (True, "Facets", 1)
    assert api_editor.delete(reverse("api-tree", args=[shop.pk, live["id"]])).status_code == 400
    assert api_editor.delete(one).status_code == 204
    assert shop.trees.count() == 1


def test_the_history_says_that_a_build_was_stopped_early(shop, editor, run_jobs):
    stop_job(start_build(shop, editor, BuildSettings(effort="quick")))
    run_jobs()
    assert shop.trees.get(live=False).head.summary == "Built: From searches, stopped early"
