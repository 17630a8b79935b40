"""The workbench's workflows: editing the tree, re-running a subtree, and working through what is not covered."""

import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def bench(desk, page):
    page.goto(desk.url())
    expect(page.get_by_role("heading", name="Not covered")).to_be_visible()
    return page


def row(page, name):
    return page.get_by_role("treeitem").filter(has=page.get_by_text(name, exact=True))


def select(page, name):
    row(page, name).click()
    expect(page.locator("#category-name")).to_have_text(name)


def hold_over(page, source, target, height=0.5):
    """Drag with the mouse, and keep the button down."""
    source.hover()
    page.mouse.down()
    box = target.bounding_box()
    for _ in range(2):  # the first move only starts the drag
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] * height, steps=4)


def expect_edit(page, summary):
    expect(page.locator("#summary")).to_contain_text(summary)


def tab_to(page, control, key="Tab"):
    expect(control).to_be_visible()
    for _ in range(120):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail("The keyboard cannot reach it.")


def test_editing_by_dragging_shows_the_price_before_the_drop(bench, desk, check_accessibility):
    page = bench
    select(page, "Footwear")
    hold_over(page, row(page, "Footwear"), row(page, "Boots"))
    expect(page.locator("#drop-hint")).to_contain_text("cannot go inside itself")
    page.mouse.move(700, 400)
    page.mouse.up()

    hold_over(page, row(page, "Sandals"), row(page, "Camping"))
    expect(page.locator("#drop-hint")).to_contain_text(re.compile(r"Searches lost: 1\s+footwear"))
    assert desk.head.number == 1
    page.mouse.up()
    expect_edit(page, "Moved “Sandals” under “Camping”")
    expect(page.locator("#scoreboard")).to_contain_text("Lost 1: footwear")

    hold_over(page, row(page, "Sandals"), row(page, "Tents"), height=0.1)
    page.mouse.up()
    expect_edit(page, "to place 1 of 2")
    assert desk.children("Camping") == ["Sandals", "Tents"]

    page.get_by_label("Alder Red Sandal 37").check()
    page.get_by_label("Alder Red Sandal 38").check()
    check_accessibility()
    hold_over(page, page.get_by_role("cell", name="Sandal 38 S38"), row(page, "Boots"))
    page.mouse.up()
    expect_edit(page, "Moved 2 products to “Boots”")

    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect_edit(page, "Undid: Moved 2 products")
    assert len(desk.own("Boots")) == 12


def test_the_summary_leads_to_a_category_whose_products_can_all_be_ticked(bench, check_accessibility):
    check_accessibility()
    bench.get_by_role("table").get_by_role("link", name="Boots").click()
    bench.get_by_label("Tick every product").check()
    bench.get_by_role("button", name="Move the ticked").click()
    expect(bench.get_by_role("dialog")).to_contain_text("Move 12 products")


def test_a_dialog_opened_from_a_menu_hands_the_focus_back(bench):
    split = bench.get_by_role("button", name="Split", exact=True)
    split.press("Enter")
    bench.get_by_role("button", name="By search").press("Enter")
    expect(bench.get_by_role("dialog").get_by_role("searchbox")).to_be_focused()
    bench.keyboard.press("Escape")
    expect(split).to_be_focused()


def test_a_wide_level_is_paged_and_searchable(desk, page):
    desk.widen(120)
    page.goto(desk.url())
    row(page, "All").press("End")
    expect(row(page, "70 more…")).to_be_focused()
    page.keyboard.press("Enter")
    expect(row(page, "C51")).to_be_focused()
    page.get_by_label("Find a category").fill("c119")
    select(page, "C119")
    page.get_by_label("Find a category").fill("")
    expect(row(page, "93 earlier…")).to_be_visible()
    expect(row(page, "C119")).to_be_in_viewport()


def test_a_stale_rename_keeps_what_was_typed(bench, desk):
    page = bench
    row(page, "Camping").dblclick()
    page.get_by_label("New name").fill("Outdoors")
    desk.edit("rename", category=desk["Clothing"], name="Apparel")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("Renamed “Clothing” to “Apparel”")
    expect(row(page, "Apparel")).to_be_visible()
    expect(page.get_by_label("New name")).to_have_value("Outdoors")
    page.keyboard.press("Enter")
    expect_edit(page, "Renamed “Camping” to “Outdoors”")


def test_rerunning_a_subtree_and_swapping_an_attribute(bench, desk, check_accessibility):
    page = bench
    select(page, "Clothing")
    page.get_by_role("link", name="Re-run").click()
    page.get_by_label("Weight of red shirts").fill("500")
    check_accessibility()
    page.get_by_role("button", name="Re-run").click()
    proposal = page.get_by_role("region", name="Proposal")
    expect(proposal).to_contain_text(re.compile("Searches gained.*red shirts", re.DOTALL))
    check_accessibility()
    proposal.get_by_role("button", name="Accept").click()
    expect_edit(page, "Re-ran “Clothing”")
    expect(page.get_by_label("Weight of red shirts")).to_have_value("500")

    page.get_by_role("link", name="Swap attribute").click()
    expect(page.get_by_role("link", name="Swap attribute")).to_have_attribute("aria-current", "page")
    select(page, "Footwear")
    page.get_by_role("button", name="Preview Brand").click()
    expect(page.get_by_role("dialog")).to_contain_text("birch boots")
    check_accessibility()
    page.get_by_role("button", name="Apply").click()
    expect_edit(page, "Rebuilt “Footwear” with Brand first")
    assert sorted(desk.children("Footwear")) == ["Alder", "Birch", "Cedar"]


def test_working_through_the_uncovered_searches_by_keyboard_alone(bench, desk, check_accessibility):
    page, keys = bench, bench.keyboard
    report = page.get_by_role("region", name="Not covered")
    keys.press("3")
    expect(report.get_by_role("link", name="alder shirts").first).to_be_focused()
    keys.press("Enter")
    expect(report).to_contain_text("Searches gained: 1")
    check_accessibility()
    tab_to(page, report.get_by_role("button", name="Cover this"))
    keys.press("Enter")
    expect(page.locator("#scoreboard")).to_contain_text("Gained 1: alder shirts")
    expect(report).to_contain_text("Covered by")

    tab_to(page, report.get_by_role("link", name="Back to the list"))
    keys.press("Enter")
    tab_to(page, report.get_by_role("link", name="trampoline"))
    keys.press("Enter")
    tab_to(page, report.get_by_role("button", name="Ignore it"))
    keys.press("Enter")
    expect(report.get_by_role("link", name="red jackets").first).to_be_visible()
    expect(report.get_by_role("link", name="trampoline")).to_have_count(0)
    tab_to(page, report.get_by_role("button", name="Restore trampoline"), "Shift+Tab")
    keys.press("Enter")
    expect(report.get_by_role("button", name="Ignore it")).to_be_visible()

    keys.press("1")
    expect(page.get_by_role("treeitem", selected=True)).to_be_focused()
    keys.press("F2")
    keys.type("Alder tops\n")
    expect_edit(page, "to “Alder tops”")
    keys.press("m")
    expect(page.get_by_role("dialog").get_by_role("searchbox")).to_be_focused()
    keys.type("cloth")
    expect(page.get_by_role("radio")).to_have_count(1)
    keys.press("ArrowDown")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"Searches lost: 1\s+shirts"))
    check_accessibility()
    keys.press("Enter")
    expect_edit(page, "Moved “Alder tops” under “Clothing”")
    keys.press("Control+z")
    expect_edit(page, "Undid: Moved")
    keys.press("ArrowLeft")
    keys.press("Enter")
    expect(page.locator("#category-name")).to_have_text("Shirts")
    assert desk.children("Shirts") == ["Alder tops"]


def test_the_whole_tree_unfolds_and_enter_picks_a_target_before_it_moves(bench, desk):
    page = bench
    page.get_by_role("button", name="Expand all").click()
    expect(page.get_by_role("treeitem")).to_have_count(len(desk.tree))
    page.get_by_role("button", name="Collapse all").click()
    expect(row(page, "Boots")).to_be_hidden()
    row(page, "Footwear").press("*")
    row(page, "Boots").press("m")
    page.get_by_role("dialog").get_by_role("searchbox").fill("camp")
    expect(page.get_by_role("radio")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator("#preview")).to_contain_text("Searches lost")
    assert desk.head.number == 1
    page.keyboard.press("Enter")
    expect_edit(page, "Moved “Boots” under “Camping”")


def test_enter_opens_the_first_category_found(bench):
    bench.get_by_label("Find a category").fill("sand")
    expect(bench.get_by_role("treeitem")).to_have_count(1)
    bench.keyboard.press("Enter")
    expect(bench.locator("#category-name")).to_have_text("Sandals")
