"""The steps from an upload to a report, as a user takes them. The browser tests and the benchmark share them."""

import re

from playwright.sync_api import expect


def create_project(page, name):
    page.goto("/")
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Create project").click()
    page.get_by_role("heading", name="Three steps to a tree").wait_for()


def choose_file(page, button, file):
    """Send a file, and wait for its preview."""
    page.wait_for_load_state()
    page.get_by_label(re.compile(button, re.IGNORECASE)).set_input_files(file)
    page.get_by_role("heading", name="Columns").wait_for()


def import_file(page, button, file):
    choose_file(page, button, file)
    confirm_import(page)


def confirm_import(page):
    page.get_by_role("button", name="Import").click()
    await_job(page, page.get_by_role("heading", name="Imported"))


def build_tree(page):
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("button", name="Build a tree").click()
    await_job(page, page.get_by_role("tree"))


def await_job(page, outcome):
    failure = page.locator(".job .alert")
    outcome.or_(failure).wait_for()
    assert failure.all_inner_texts() == []


def open_report(page):
    page.get_by_role("link", name="Coverage", exact=True).click()
    expect(page.get_by_role("table").first).to_be_visible()
