"""A real browser, signed in as the owner, on a live server whose jobs run by themselves."""

import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect

os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright's sync API runs an event loop in the tests' thread
BROWSERS = [
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if found is None:
        absent = pytest.fail if os.environ.get("CI") else pytest.skip
        absent("Browser tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.")
    return browser_type_launch_args | {"executable_path": Path(found)}


@pytest.fixture
def browser_context_args(browser_context_args, live_server):
    return browser_context_args | {"base_url": live_server.url, "viewport": {"width": 1440, "height": 900}}


@pytest.fixture
def page(worker_thread, as_owner, live_server, context):
    session = as_owner.cookies[settings.SESSION_COOKIE_NAME]
    context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    page, errors = context.new_page(), []

    def hear(message):
        refused_fetch = "with a status of 4" in message.text and "/static/" not in message.location["url"]
        if message.type == "error" and not refused_fetch and "Status Error Code 4" not in message.text:
            errors.append(message.text)

    page.on("console", hear)
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def check_accessibility(page):
    def check():
        violations = Axe().run(page).response["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert {found["id"]: [node["html"] for node in found["nodes"]] for found in serious} == {}

    return check
