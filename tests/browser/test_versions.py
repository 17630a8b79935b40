import pytest
from playwright.sync_api import expect

from algorithms.editing import edits
from taxonomy_app.actions.history import append
from taxonomy_app.reports.trees import tree_of
from tests.desk import Desk
from tests.shop import csv_of, imported


def test_a_version_is_named_compared_approved_and_restored(shop_tree, page, owner, check_accessibility):
    tree = tree_of(shop_tree.head)
    append(shop_tree.head, edits.delete(tree, tree.labels.ids[1]), author=owner, summary="Deleted a category")
    page.goto(shop_tree.get_absolute_url())
    page.get_by_role("link", name="History").click()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()

    page.get_by_role("button", name="Name version 1").click()
    page.get_by_role("textbox", name="Name of this version").fill("As built")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="As built")).to_be_visible()
    for verb, outcome in ("Approve", "Approved by owner"), ("Restore", "Restored version 1 (“As built”)"):
        page.get_by_role("button", name="More for version 1").click()
        page.get_by_role("button", name=verb).click()
        expect(page.get_by_text(outcome).first).to_be_visible()
    check_accessibility()

    page.get_by_role("button", name="More for version 2").click()
    page.get_by_role("link", name="See what it changed").click()
    expect(page.locator(".sankey-link").first).to_be_attached()
    expect(page.locator("#changes").get_by_role("link", name=tree.labels.names[1], exact=True)).to_be_visible()
    page.get_by_role("link", name="Renamed").click()
    expect(page.get_by_text("None of these")).to_be_visible()
    check_accessibility()


@pytest.fixture
def muddled(project, owner):
    blazers = ["Tessaly Wool Tailored Blazer"] * 12 + ["Vantrel Blazer Suede Sneakers"] * 2
    shelves = {"Blazers": blazers, "Shoes": ["Vantrel Drift Suede Sneakers"] * 10, "Rugs": ["Rug"] * 20}
    rows = [(f"{name}{n}", title, name) for name, titles in shelves.items() for n, title in enumerate(titles)]
    imported(project, "catalog", csv_of("id,title,category", rows))
    project.refresh_from_db()
    return Desk(project, owner)


def test_misplaced_products_are_reviewed_and_moved_from_the_checks(muddled, page, check_accessibility):
    page.goto(muddled.url("checks"))
    page.get_by_role("button", name="Review and move").click()
    expect(page.get_by_role("status").filter(has_text="Clicks")).to_be_visible()
    check_accessibility()
    page.get_by_role("checkbox").first.uncheck()
    page.get_by_role("button", name="Move the ticked").click()
    expect(page.get_by_text("Moved 1 product to “Shoes”.")).to_be_visible()
    assert "Blazers13" in muddled.own("Shoes")
