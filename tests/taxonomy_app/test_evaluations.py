import pytest
from django.urls import reverse

from taxonomy_app.actions.searches import override_searches
from taxonomy_app.reports.trees import state_of

FORM = {"algorithms": ["existing", "ctcr"], "effort": "quick", "splits": 1, "sweep": "on"}


def test_the_page_runs_a_comparison_and_shows_the_best_first(as_editor, shop, run_jobs):
    page = reverse("evaluation", args=[shop.pk])
    assert "Waiting for a free worker" in as_editor.post(page, FORM, follow=True).text
    [job] = run_jobs()
    shown = as_editor.get(page).context
    assert [outcome["algorithm"] for outcome in shown["outcomes"]] == ["ctcr", "existing"]
    assert shown["outcomes"][1]["coverage"] == state_of(shop.trees.get().head).coverage.score
    assert set(shown["figures"]) == {"by_threshold", "held_out", "cohesiveness"}
    assert job.result["url"] == page


def test_the_api_gives_every_figure_and_says_when_they_are_out_of_date(api_editor, shop, run_jobs):
    plan = {"algorithms": ["ctcr", "ctcr"], "thresholds": [0.9, 0.3], "splits": 0}
    assert api_editor.post(reverse("api-evaluations", args=[shop.pk]), plan, format="json").status_code == 202
    [job] = run_jobs()
    address = reverse("api-evaluation", args=[shop.pk, job.result["evaluation"]])
    found = api_editor.get(address).json()
    [outcome] = found["outcomes"]
    assert found["plan"]["thresholds"] == [0.3, 0.9]
    assert outcome["by_threshold"][0] > outcome["by_threshold"][1]
    assert found["current"]
    override_searches(shop, ["shirts"], weight=1)
    assert not api_editor.get(address).json()["current"]


def test_the_exact_variant_has_no_threshold_to_try(as_editor, shop, run_jobs):
    shop.yardstick = {"similarity": "exact"}
    shop.save()
    page = reverse("evaluation", args=[shop.pk])
    as_editor.post(page, FORM)
    run_jobs()
    response = as_editor.get(page)
    assert "by_threshold" not in response.context["figures"]
    assert "Proven best" in response.text


@pytest.mark.parametrize("plan", [{"algorithms": []}, {"algorithms": ["magic"]}, {"thresholds": [0]}, {"splits": 51}])
def test_a_bad_plan_starts_no_job(api_editor, shop, plan):
    assert api_editor.post(reverse("api-evaluations", args=[shop.pk]), plan, format="json").status_code == 400
    assert not shop.jobs.active()


def test_a_project_without_searches_is_told_to_upload_some(as_editor, api_editor, project):
    assert "Upload files" in as_editor.get(reverse("evaluation", args=[project.pk])).text
    refusal = api_editor.post(reverse("api-evaluations", args=[project.pk]), {}, format="json")
    assert "Upload a catalog and searches" in refusal.json()["error"]["message"]
