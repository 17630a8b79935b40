"""A real worker and its real children, on the tests' database."""

import signal

import psutil
import pytest
from django.utils import timezone

from taxonomy_app.actions.jobs import cancel_job, stop_job
from taxonomy_app.jobs.lifecycle import LONGEST_SILENCE
from taxonomy_app.jobs.queue import enqueue
from taxonomy_app.models import Job
from tests import work
from tests.processes import TAXONOMIST, has_ended, serving, started, wait_for


@pytest.fixture
def worker(process_env):
    with started([*TAXONOMIST, "worker"], process_env) as process:
        yield process


@pytest.fixture
def build(process_env, project, tmp_path):
    """Queues a job that runs until it is stopped or released."""
    return lambda: enqueue(project, None, "Build", work.improve, {"release": str(tmp_path / "go")}, stoppable=True)


def reaches(job, status):
    return wait_for(lambda: Job.objects.filter(pk=job.pk, status=status).first())


def process_of(job, attempt=1):
    running = wait_for(lambda: Job.objects.filter(pk=job.pk, attempt=attempt, stage__startswith="Process").first())
    return psutil.Process(int(running.stage.split()[1]))


def test_a_short_job_passes_a_long_one_which_then_stops_with_its_best(worker, build, project):
    long, next_long = build(), build()
    process_of(long)
    reaches(enqueue(project, None, "Re-run", work.rename, {"name": "Quick"}, short=True), "done")
    assert [Job.objects.get(pk=job.pk).status for job in (long, next_long)] == ["running", "queued"]

    stop_job(long)
    scores = [score for _, score in reaches(long, "done").scores]
    assert scores == sorted(scores) != [0]


def test_a_cancelled_or_killed_job_ends_alone(worker, build):
    cancelled, killed, spared = build(), build(), build()
    child = process_of(cancelled)
    cancel_job(cancelled)
    wait_for(lambda: has_ended(child))

    process_of(killed).kill()
    assert "out of memory" in reaches(killed, "failed").error
    assert process_of(spared).ppid() == worker.pid


def test_a_job_whose_message_was_lost_still_runs(worker, project):
    job = Job.objects.create(project=project, work="tests.work:rename", arguments={"name": "Found"})
    assert reaches(job, "done").attempt == 1


def test_serve_replaces_a_killed_worker_and_leaves_nothing_behind_at_ctrl_c(process_env, build):
    with serving(process_env) as server:
        job = build()
        first = process_of(job)
        first.parent().kill()
        wait_for(lambda: has_ended(first))
        Job.objects.update(heartbeat=timezone.now() - LONGEST_SILENCE)
        process_of(job, attempt=2)

        family = server.children(recursive=True)
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
        assert all(map(has_ended, family))
    assert Job.objects.get().status == "queued"


def test_a_killed_server_takes_its_worker_along(process_env, build):
    with serving(process_env) as server:
        process_of(build())
        family = server.children(recursive=True)
        server.kill()
        wait_for(lambda: all(map(has_ended, family)))
    assert Job.objects.get().status == "queued"
