from playwright.sync_api import expect

from taxonomy_app.actions.history import copy_tree
from taxonomy_app.demo import demo_files
from taxonomy_app.reports.trees import live_revision
from tests.browser import walks
from tests.shop import catalog_csv, catalog_rows


def file(name, content):
    return {"name": name, "mimeType": "text/csv", "buffer": content if isinstance(content, bytes) else content.encode()}


def test_the_demo_goes_from_upload_to_report(page, check_accessibility):
    demo = demo_files()
    walks.create_project(page, "Demo")
    walks.choose_file(page, "upload catalog", file("catalog.csv", demo.catalog))
    check_accessibility()
    walks.confirm_import(page)
    walks.import_file(page, "upload searches", file("searches.csv", demo.searches))
    page.get_by_role("link", name="see your live tree’s score").click()
    expect(page.get_by_role("columnheader", name="Biggest gaps")).to_be_visible()
    check_accessibility()
    walks.build_tree(page)
    walks.open_report(page)
    expect(page.get_by_role("table").first).to_contain_text("running shoes")


def test_a_refused_import_keeps_the_mapping_for_correction(shop, page):
    page.goto(f"{shop.get_absolute_url()}uploads/")
    walks.choose_file(page, "upload popularity", file("sales.csv", "id,ref,sales\n1,S01,5\n2,S02,9\n"))
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#importing")).to_contain_text("shares no product id")
    page.get_by_label("Read ref as").select_option(label="Product id")
    expect(page.get_by_role("group", name="Sample")).to_contain_text("S02")
    walks.confirm_import(page)
    expect(page.get_by_role("heading", name="Popularity: 2 products")).to_be_visible()


def test_searches_are_filtered_weighed_and_given_a_synonym(shop, page, check_accessibility):
    page.goto(f"{shop.get_absolute_url()}searches/")
    page.get_by_label("Filter by words").fill("boots")
    expect(page.locator("tbody tr")).to_have_count(2)
    page.get_by_label("Tick this page").check()
    page.get_by_label("Weight").fill("777")
    check_accessibility()
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell", name="777")).to_have_count(2)

    page.get_by_role("link", name="Matching and cleaning").click()
    page.get_by_label("Synonyms").fill("trampoline, tent")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("link", name="No results").click()
    expect(page.get_by_text("Every search finds something")).to_be_visible()


def test_a_doubtful_new_product_is_moved_from_the_review_queue(shop, page, check_accessibility):
    copy_tree(live_revision(shop), name="Mine", author=None)
    newer = catalog_csv([*catalog_rows(), ("N1", "Garden Trampoline", "Toys", 5, 20, "Dune", "Green")])
    page.goto(f"{shop.get_absolute_url()}updates/")
    walks.import_file(page, "newer catalog", file("newer.csv", newer))
    page.get_by_role("link", name="See what changed").click()
    page.get_by_label("Tick Garden Trampoline").check()
    page.get_by_label("Find a category").fill("tents")
    check_accessibility()
    page.get_by_role("button", name="Tents").click()
    expect(page.get_by_text("Nothing waits for review")).to_be_visible()
    page.get_by_role("link", name="New products").click()
    expect(page.get_by_role("row", name="Garden Trampoline")).to_contain_text("Tents")


def test_a_double_click_builds_one_tree_and_back_returns_to_the_overview(shop, page):
    page.goto(shop.get_absolute_url())
    page.get_by_role("button", name="Build a tree").dblclick()
    walks.await_job(page, page.get_by_role("tree"))
    assert shop.jobs.filter(title="Build a tree").count() == 1
    page.go_back()
    expect(page.get_by_role("heading", name=shop.name)).to_be_visible()
