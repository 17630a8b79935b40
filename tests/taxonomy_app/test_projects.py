from django.urls import reverse
from django.utils import timezone

from taxonomy_app.actions.searches import change_cleaning
from taxonomy_app.models import Project, Role
from tests.shop import finished


def test_whoever_creates_a_project_owns_it_and_is_told_what_to_do(as_outsider, outsider, project):
    page = as_outsider.post(reverse("project-new"), {"name": " Hats "}, follow=True).text
    assert "Upload your catalog" in page
    assert [(one.project.name, one.role) for one in outsider.memberships.all()] == [("Hats", Role.OWNER)]
    assert project.name not in as_outsider.get("/").text


def test_the_live_trees_score_and_biggest_gaps_come_before_any_build(as_viewer, api_viewer, shop):
    url = reverse("baseline", args=[shop.pk])
    assert url in as_viewer.get(shop.get_absolute_url()).text
    assert "63.2%" in as_viewer.get(url).text
    gaps = api_viewer.get(reverse("api-baseline", args=[shop.pk])).data["gaps"]
    assert [gap["text"] for gap in gaps[:3]] == ["alder shirts", "red jackets", "birch boots"]
    assert "trampoline" not in [gap["text"] for gap in gaps]


def test_a_new_yardstick_rescores_the_listed_trees(as_editor, shop):
    as_editor.post(reverse("project-settings", args=[shop.pk]), {"name": "Renamed", "threshold": "0.3"})
    live = shop.trees.get()
    assert Project.objects.get().name == "Renamed"
    assert "100.0%" in as_editor.get(reverse("tree-scores", args=[shop.pk, live.pk])).text


def test_after_a_cancelled_job_the_overview_offers_to_catch_up(as_editor, shop):
    change_cleaning(shop, None, {"min_count": 10})
    shop.jobs.active().update(status="cancelled")
    assert "Update now" in as_editor.get(shop.get_absolute_url()).text
    as_editor.post(reverse("refresh", args=[shop.pk]))
    finished(shop.jobs.latest("pk"))
    assert "Update now" not in as_editor.get(shop.get_absolute_url()).text


def test_the_overview_reloads_when_a_job_that_it_shows_has_ended(as_viewer, shop):
    job, url = change_cleaning(shop, None, {}), reverse("running-jobs", args=[shop.pk])
    assert job.title in as_viewer.get(url, {"job": job.pk}).text
    finished(job)
    assert as_viewer.get(url, {"job": job.pk}).headers["HX-Refresh"] == "true"


def test_only_an_owner_deletes_a_tree_with_an_approved_version(as_editor, as_owner, shop, shop_tree):
    shop_tree.revisions.update(approved_at=timezone.now())
    url, snapshots = reverse("tree-delete", args=[shop.pk, shop_tree.pk]), shop.snapshots.count()
    as_editor.post(url)
    assert shop.trees.count() == 2
    as_owner.post(url)
    assert (shop.trees.count(), shop.snapshots.count()) == (1, snapshots - 1)


def test_the_api_creates_changes_and_deletes_a_project(api_owner, api_editor, editor):
    made = api_owner.post(reverse("api-projects"), {"name": "Hats"}).data
    assert (made["dataset"], made["up_to_date"]) == (None, True)
    Project.objects.get().memberships.create(user=editor, role=Role.EDITOR)
    url = reverse("api-project", args=[made["id"]])
    api_editor.patch(url, {"yardstick": {"similarity": "f1"}})
    yardstick = api_editor.patch(url, {"yardstick": {"threshold": 0.7}}).data["yardstick"]
    assert (yardstick["similarity"], yardstick["threshold"]) == ("f1", 0.7)
    assert [api.delete(url).status_code for api in (api_editor, api_owner)] == [403, 204]
    assert api_owner.get(reverse("api-projects")).data["count"] == 0


def test_one_click_loads_the_demo_and_leads_to_its_tree(as_outsider, run_jobs):
    loading = as_outsider.post(reverse("project-demo")).url
    run_jobs()
    page = as_outsider.get(loading, follow=True)
    assert page.resolver_match.url_name == "workbench"
    assert "Demo shop (synthetic)" in page.text
