from django.urls import reverse
from playwright.sync_api import expect

RATINGS = "brand,colour,rating\nAlder,Red,7\nAlder,Blue,5.5\nBirch,Red,4\nBirch,Blue,3\nCedar,Red,9\nCedar,Blue,7\n"


def test_pinning_typing_a_part_worth_and_fitting_ratings(shop, page, check_accessibility):
    page.goto(reverse("importance", args=[shop.pk]))
    expect(page.get_by_text("Estimated from searches")).to_be_visible()
    page.get_by_label("Use of Colour").select_option("pinned")
    expect(page.get_by_text("Level 1")).to_be_visible()

    page.get_by_role("link", name="Brand", exact=True).click()
    page.get_by_label("Part-worth of Birch").fill("4.5")
    page.get_by_role("button", name="Save part-worths").click()
    expect(page.get_by_text("Entered by hand")).to_be_visible()
    expect(page.get_by_label("Part-worth of Birch")).to_have_value("4.5")

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Fit them to ratings").set_input_files(
        {"name": "ratings.csv", "mimeType": "text/csv", "buffer": RATINGS.encode()}
    )
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.get_by_text("Variation explained")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    expect(page.get_by_label("Part-worth of Cedar")).to_have_value("4.5")
    check_accessibility()
