from playwright.sync_api import expect

from algorithms.editing import edits
from taxonomy_app.actions.history import append
from taxonomy_app.reports.trees import tree_of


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
