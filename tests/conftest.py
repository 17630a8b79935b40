"""People, clients and jobs for the tests of the application. A test that asks for none of them needs no database."""

import os
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection
from rest_framework.test import APIClient

from taxonomy_app.actions.tokens import create_token
from taxonomy_app.jobs.queue import disconnect, lane
from taxonomy_app.jobs.reporter import LiveReporter
from taxonomy_app.models import Project, Role
from tests.jobs import run_queued
from tests.processes import environment

pytest_plugins = ["tests.app_fixtures"]
PASSWORD = "correct horse battery"


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    yield
    disconnect()  # PostgreSQL drops no database to which the queue is still connected


@pytest.fixture
def storage(settings, tmp_path):
    """The folder of stored files, empty for each test."""
    settings.MEDIA_ROOT = tmp_path / "storage"
    return settings.MEDIA_ROOT


def person(name):
    @pytest.fixture(name=name)
    def user(django_user_model, storage):
        return django_user_model.objects.create_user(name, password=PASSWORD)

    @pytest.fixture(name=f"as_{name}")
    def pages(request, client):
        signed_in = type(client)()
        signed_in.force_login(request.getfixturevalue(name), "django.contrib.auth.backends.ModelBackend")
        return signed_in

    @pytest.fixture(name=f"api_{name}")
    def api(request, db):
        return APIClient(headers={"Authorization": f"Bearer {create_token(request.getfixturevalue(name), 'Tests')}"})

    return user, pages, api


owner, as_owner, api_owner = person("owner")
editor, as_editor, api_editor = person("editor")
viewer, as_viewer, api_viewer = person("viewer")
outsider, as_outsider, api_outsider = person("outsider")


@pytest.fixture
def project(owner, editor, viewer):
    project = Project.objects.create(name="Test shop")
    for user, role in (owner, Role.OWNER), (editor, Role.EDITOR), (viewer, Role.VIEWER):
        project.memberships.create(user=user, role=role)
    return project


@pytest.fixture
def run_jobs(db, storage):
    return run_queued


@pytest.fixture
def worker_thread(transactional_db, storage):
    """Runs jobs as they are queued, for tests on a live server."""
    ended = Event()

    def work():
        try:
            while not ended.wait(0.05):
                run_queued(LiveReporter)
        finally:
            connection.close()

    with ThreadPoolExecutor() as threads:
        working = threads.submit(work)
        yield
        ended.set()
        working.result()


@pytest.fixture
def process_env(transactional_db, storage):
    """The environment in which a real process shares the test's database and storage, and skips its warm-up."""
    name, server = connection.settings_dict["NAME"], os.environ["DATABASE_URL"]
    url = f"{server.rpartition('/')[0]}/{name}" if server else f"sqlite:///{name}"
    yield environment(DATABASE_URL=url, TAXONOMIST_STORAGE_DIR=storage, TAXONOMIST_DEBUG=1)
    for short in True, False:
        lane(short).huey.flush()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        uses_database = {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db")
        if uses_database and "page" not in item.fixturenames:
            item.add_marker("database")
