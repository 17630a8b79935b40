"""`pip install .` gives a program that needs nothing from the clone."""

import re
import subprocess
import sys
from urllib.parse import urljoin

import pytest
import requests

from taxonomy_app import __version__
from tests.processes import CHECKOUT, environment, started


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--no-compile", "-t", folder, CHECKOUT], check=True
    )
    return folder


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["templates", "static", "fixtures"])
def test_the_assets_are_in_the_package(installed, name):
    assert files_in(installed / "taxonomy_app" / name) == files_in(CHECKOUT / name)


def test_the_command_gives_its_own_version(installed):
    command = [installed / "bin" / "taxonomist", "--version"]
    assert subprocess.check_output(command, env=environment(PYTHONPATH=installed), text=True).strip() == __version__


def test_the_first_link_opens_with_its_styles_and_scripts(installed, tmp_path):
    env = environment(PYTHONPATH=installed, TAXONOMIST_DATA_DIR=tmp_path, DATABASE_URL="")
    command = [installed / "bin" / "taxonomist", "serve", "--no-browser", "--port=0"]
    with started(command, env, cwd=tmp_path, stdout=subprocess.PIPE) as server, requests.Session() as browser:
        browser.trust_env = False
        link = next(line.strip() for line in server.stdout if line.strip().startswith("http"))
        page = browser.get(link)
        assets = re.findall(r'"(/static/[^"#]+)', page.text)
        statuses = {browser.get(urljoin(link, asset)).status_code for asset in assets}
    assert (page.status_code, statuses) == (200, {200})
