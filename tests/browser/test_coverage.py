from django.urls import reverse
from playwright.sync_api import expect


def test_the_report_filters_sorts_and_shows_products_in_place(shop, page, check_accessibility):
    page.goto(reverse("coverage", args=[shop.pk, shop.trees.get().pk]))
    expect(page.locator(".chart .main-svg").first).to_be_visible()
    searches = page.locator(".coverage-text > a")
    page.locator("label", has_text="Uncovered").click()
    expect(searches).to_have_count(8)
    page.get_by_role("link", name="Weight").click()
    expect(searches.first).to_have_text("red")
    page.get_by_label("Filter by words").fill("shirts")
    expect(searches).to_have_text(["red shirts", "alder shirts"])
    page.get_by_role("button", name="products of alder shirts").click()
    expect(page.get_by_text("Birch Red Shirt 5")).to_be_visible()
    check_accessibility()

    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 3
    page.reload()
    expect(searches).to_have_text(["red shirts", "alder shirts"])


def test_a_comparison_of_algorithms_ends_in_a_table_and_charts(shop, page, check_accessibility):
    page.goto(reverse("evaluation", args=[shop.pk]))
    page.get_by_label("From searches").uncheck()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("tbody tr")).to_have_count(5, timeout=60_000)
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    check_accessibility()
