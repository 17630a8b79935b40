from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from taxonomy_app.jobs.lifecycle import MOST_ATTEMPTS, claim, recover_abandoned
from taxonomy_app.jobs.queue import enqueue
from taxonomy_app.jobs.reporter import MOST_SCORES, Reporter
from taxonomy_app.jobs.runner import run
from taxonomy_app.models import Job, Project
from tests import work


@pytest.fixture
def job(project, owner):
    return enqueue(project, owner, "Rename", work.rename, {"name": "Renamed"})


def fall_silent():
    Job.objects.update(heartbeat=timezone.now() - timedelta(hours=1))
    recover_abandoned()


def test_a_finished_job_has_its_result_and_scores(job, run_jobs):
    (done,) = run_jobs()
    assert (done.status, done.result, done.scores[0][1]) == ("done", {"url": "/account/"}, 0.25)
    assert Project.objects.get().name == "Renamed"


def test_a_job_is_claimed_only_once(job):
    assert claim(job.pk).attempt == 1
    assert claim(job.pk) is None


def test_a_refusal_halfway_through_the_commit_changes_nothing(project, run_jobs):
    enqueue(project, None, "Rename", work.rename, {"name": "Renamed", "refusal": "Not today."})
    (failed,) = run_jobs()
    assert (failed.status, failed.error, Project.objects.get().name) == ("failed", "Not today.", "Test shop")


def test_running_out_of_memory_is_given_as_the_reason(project, run_jobs):
    enqueue(project, None, "Build", work.exhaust_memory, {})
    assert "out of memory" in run_jobs()[0].error


def test_a_crash_fails_the_job_without_showing_its_details(project, run_jobs):
    enqueue(project, None, "Build", work.crash, {})
    with pytest.raises(ZeroDivisionError):
        run_jobs()
    assert Job.objects.get().status == "failed"
    assert "internal detail" not in Job.objects.get().error


def test_a_cancelled_job_writes_nothing(job, api_editor):
    running = claim(job.pk)
    assert api_editor.post(reverse("api-job-cancel", args=[job.project_id, job.pk])).status_code == 204
    run(running, Reporter(running))
    assert (Job.objects.get().status, Project.objects.get().name) == ("cancelled", "Test shop")


def test_an_attempt_that_was_given_up_for_dead_writes_nothing(job):
    first = claim(job.pk)
    fall_silent()
    claim(job.pk)
    run(first, Reporter(first))
    assert (Job.objects.get().status, Project.objects.get().name) == ("running", "Test shop")


def test_a_job_with_a_heartbeat_is_left_alone(job):
    claim(job.pk)
    recover_abandoned()
    assert Job.objects.get().status == "running"


def test_a_job_that_is_always_interrupted_fails_with_that_reason(job):
    for _ in range(MOST_ATTEMPTS):
        assert claim(job.pk)
        fall_silent()
    assert (Job.objects.get().status, "interrupted 3 times" in Job.objects.get().error) == ("failed", True)


def test_the_score_series_stays_short_and_keeps_both_ends(job):
    reporter = Reporter(job)
    for score in range(5000):
        reporter("Improving", 0.5, score)
    assert len(reporter.scores) <= MOST_SCORES
    assert (reporter.scores[0][1], reporter.scores[-1][1]) == (0, 4999)


def test_only_a_stoppable_job_can_be_stopped(job, api_editor):
    response = api_editor.post(reverse("api-job-stop", args=[job.project_id, job.pk]))
    assert (response.status_code, response.json()["error"]["code"]) == (400, "refused")


def test_the_page_and_the_fragment_lead_on_to_the_result(job, as_viewer, run_jobs):
    url, htmx = job.get_absolute_url(), {"HX-Request": "true"}
    assert "Waiting for a free worker" in as_viewer.get(url).text
    run_jobs()
    assert as_viewer.get(url).url == as_viewer.get(url, headers=htmx)["HX-Redirect"] == "/account/"
    assert 'hx-get="/account/"' in as_viewer.get(url, {"target": "#panel"}, headers=htmx).text
