import pytest
from playwright.sync_api import expect

from taxonomy_app.jobs.queue import enqueue
from tests import work


@pytest.fixture
def running(page, project, owner, tmp_path):
    release = tmp_path / "go"
    job = enqueue(project, owner, "Build a tree", work.improve, {"release": str(release)}, stoppable=True)
    page.goto(job.get_absolute_url())
    yield job
    release.touch()


def test_the_score_rises_and_stopping_leads_to_the_result(page, running, check_accessibility):
    expect(page.locator(".score-curve polyline")).to_be_visible()
    stop = page.get_by_role("button", name="Stop and keep the best so far")
    stop.focus()
    shown = page.locator(".score-curve .metric-value").inner_text()
    expect(page.locator(".score-curve .metric-value")).not_to_have_text(shown)
    expect(stop).to_be_focused()
    check_accessibility()

    page.keyboard.press("Enter")
    page.wait_for_url("/account/")


def test_cancelling_says_that_nothing_changed(page, running):
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Nothing was changed.")).to_be_visible()
