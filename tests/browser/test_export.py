import zipfile
from dataclasses import replace

from django.urls import reverse
from playwright.sync_api import expect

from taxonomy_app.files.writing.formats import FORMATS


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    return zipfile.ZipFile(download.value.path()).namelist()


def test_warnings_come_before_the_download_and_a_large_export_is_a_job(
    shop_tree, page, check_accessibility, monkeypatch
):
    monkeypatch.setitem(FORMATS, "migration", replace(FORMATS["migration"], quick_up_to=0))
    page.goto(reverse("export", args=[shop_tree.project_id, shop_tree.pk]))
    page.get_by_role("link", name="WooCommerce").click()
    expect(page.get_by_text("Check that those are your SKUs")).to_be_visible()
    check_accessibility()
    assert "products.csv" in downloaded(page)

    page.get_by_role("link", name="Migration package").click()
    page.get_by_role("button", name="Prepare the download").click()
    expect(page.get_by_text("Ready", exact=True)).to_be_visible()
    assert "redirects.csv" in downloaded(page)


def test_the_change_report_prints_on_one_page(shop_tree, page):
    page.goto(reverse("change-report", args=[shop_tree.project_id, shop_tree.pk]))
    expect(page.get_by_role("row", name="Demand covered")).to_be_visible()
    assert b"/Count 1\n" in page.pdf()
