"""A fresh install with real processes, driven through its API on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from taxonomy_app.jobs.supervisor import WARM
from tests.processes import TAXONOMIST, environment, serving, started, wait_for

SIGN_IN = """
from django.contrib.auth.models import User
from taxonomy_app.actions.tokens import create_token
from django.test import Client
user, client = User.objects.create_user("bench"), Client()
client.force_login(user, "django.contrib.auth.backends.ModelBackend")
print(create_token(user, "Benchmark"), client.session.session_key)
"""
CSRF = "benchmark".ljust(32, "0")


@contextmanager
def fresh_install(database_url=""):
    with TemporaryDirectory() as folder, (Path(folder) / "log").open("a") as log, ExitStack() as processes:
        yield Install(Path(folder), database_url, log, processes)


class Install:
    def __init__(self, folder, database_url, log, processes):
        self.folder, self.log, self.processes = folder, log, processes
        self.env = environment(TAXONOMIST_DATA_DIR=folder, DATABASE_URL=database_url)
        subprocess.run([*TAXONOMIST, "migrate", "-v0"], env=self.env, check=True)
        token, session = self.shell(SIGN_IN).split()
        self.headers = {"Authorization": f"Bearer {token}", "X-CSRFToken": CSRF, "Connection": "close"}
        self.cookies = {"taxonomist_session": session, "taxonomist_csrf": CSRF}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def shell(self, code):
        return subprocess.check_output([*TAXONOMIST, "shell", "-v0", "-c", code], env=self.env, text=True)

    def serve(self):
        return self.processes.enter_context(serving(self.env, self.port, stderr=self.log))

    def gunicorn(self, processes):
        command = [sys.executable, "-m", "gunicorn", "taxonomy_app.wsgi", f"--bind=127.0.0.1:{self.port}"]
        self.start([*command, f"--workers={processes}", "--threads=4", "--timeout=300"])
        wait_for(self.is_up)

    def worker(self):
        """Returns once it has its compiled code loaded."""
        worker = self.start([*TAXONOMIST, "worker"], stdout=subprocess.PIPE)
        assert worker.stdout.readline().strip() == WARM
        return worker

    def start(self, command, **options):
        return self.processes.enter_context(started(command, self.env, stderr=self.log, **options))

    def is_up(self):
        with suppress(requests.ConnectionError):
            return self.send("GET", "/health/").ok

    def send(self, method, path, headers=None, **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            url = f"http://127.0.0.1:{self.port}{path}"
            headers = self.headers | (headers or {})
            return session.request(method, url, headers=headers, cookies=self.cookies, timeout=300, **options)

    def call(self, method, path, **options):
        response = self.send(method, path, **options)
        response.raise_for_status()
        return response.json()

    def listed(self, path, **filters):
        rows, page = [], {"next": True}
        while page["next"]:
            page = self.call("GET", path, params=filters | {"page_size": 1000, "page": len(rows) // 1000 + 1})
            rows += page["results"]
        return rows

    def result_of(self, job, interval=0.2, meanwhile=lambda: None):
        while job["status"] in ("queued", "running"):
            time.sleep(interval)
            meanwhile()
            job = self.call("GET", job["url"])
        assert job["status"] == "done", job["error"]
        return job["result"]

    def upload(self, project, kind, content):
        return self.call("POST", project + "uploads/", data={"kind": kind}, files={"file": (f"{kind}.csv", content)})

    def build(self, project, **settings):
        return self.call("POST", project + "trees/", json={"settings": settings})

    def stock(self, shop):
        """The paths of a new project with this synthetic shop in it, and of a tree built for it."""
        project = f"/api/projects/{self.call('POST', '/api/projects/', json={'name': shop.name})['id']}/"
        for kind in "catalog", "queries":
            upload = self.upload(project, kind, (shop / f"{kind}.csv").read_bytes())
            self.result_of(self.call("POST", project + f"uploads/{upload['id']}/import/"))
        return project, project + f"trees/{self.result_of(self.build(project, effort='quick'))['tree']}/"

    def is_valid(self, bench, tree):
        """Whether check_tree.py accepts the exported tree, and gives it the score that the product shows."""
        files = [self.folder / "sets", self.folder / "json"]
        for file in files:
            file.write_bytes(self.send("GET", tree + f"exports/{file.name}/file/").content)
        try:
            checked = json.loads(bench.tool("check_tree.py", *files))
        except subprocess.CalledProcessError:
            return False
        return abs(checked["score"] - self.call("GET", tree)["metrics"]["coverage"]) < 1e-4
