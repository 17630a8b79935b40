import csv
import io
from urllib.parse import urlencode

import pytest
from django.urls import reverse

from taxonomy_app.actions.searches import override_searches
from taxonomy_app.reports.coverage import SORTS, CoverageReport
from taxonomy_app.reports.coverage_charts import by_frequency, treemap
from tests.shop import SEARCHES, built, catalog_csv, imported, searches_csv

KINDS = {"shirts", "boots", "jackets", "tents", "footwear", "sandals"}  # all that the live tree covers


@pytest.fixture
def live(shop):
    return shop.trees.get(live=True)


def url(name, tree, **query):
    return f"{reverse(name, args=[tree.project_id, tree.pk])}?{urlencode(query)}"


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_the_summary_sets_searches_without_results_beside_the_score(api_viewer, live):
    total = sum(SEARCHES.values())
    assert api_viewer.get(url("api-coverage", live)).json() == {
        "score": pytest.approx(sum(map(SEARCHES.get, KINDS)) / (total - 10)),
        "covered": 6,
        "scored": 13,
        "no_results": 1,
        "no_results_share": pytest.approx(10 / total),
        "results_source": "the built-in matcher",
    }


def test_a_line_has_the_best_category_its_figures_and_a_reason(api_viewer, live):
    [line] = api_viewer.get(url("api-coverage-lines", live, q="shirts ALDER")).json()["results"]
    assert (line["category"]["name"], line["covered"], line["weight"]) == ("Shirts", False, 80)
    assert [line[name] for name in ("products", "missing", "extra", "recall")] == [4, 0, 8, 1]
    assert line["similarity"] == line["precision"] == pytest.approx(1 / 3)
    assert "4 products" in line["reason"]


def test_lines_filter_by_status_and_sort_both_ways(api_viewer, live):
    def listed(**query):
        return api_viewer.get(url("api-coverage-lines", live, **query)).json()["results"]

    assert [line["text"] for line in listed()] == sorted(SEARCHES, key=lambda text: text == "trampoline")
    assert {line["text"] for line in listed(status="covered")} == KINDS
    assert {line["text"] for line in listed(status="uncovered")} == SEARCHES.keys() - KINDS
    for sort in SORTS:
        assert listed(sort=sort)[-1]["products"] == 0
        values = [line[sort.lstrip("-")] for line in listed(sort=sort) if line["products"]]
        values = [value["name"] if isinstance(value, dict) else value for value in values]
        assert values == sorted(values, reverse=sort.startswith("-"))


def test_missing_and_extra_products_are_listed_and_downloaded(as_viewer, api_viewer, live):
    extra = api_viewer.get(url("api-coverage-products", live, search="alder shirts", side="extra")).json()
    assert [product["id"] for product in extra["results"]] == [f"S{n:02}" for n in range(5, 13)]
    [line] = api_viewer.get(url("api-coverage-lines", live, q="cedar")).json()["results"]
    sides = [row["difference"] for row in rows_of(as_viewer.get(url("coverage-products-csv", live, search="cedar")))]
    assert sides == ["missing"] * line["missing"] + ["extra"] * line["extra"]
    assert "Birch Red Shirt 5" in as_viewer.get(url("coverage-products", live, search="alder shirts")).text
    assert api_viewer.get(url("api-coverage-products", live, search="unheard of", side="extra")).status_code == 400


def test_the_download_follows_the_filters(as_viewer, api_viewer, live):
    rows = rows_of(as_viewer.get(url("coverage-csv", live, status="uncovered", sort="text")))
    assert [row["search"] for row in rows] == sorted(SEARCHES.keys() - KINDS)
    assert (rows[0]["best category"], rows[-1]["status"]) == ("Clothing > Shirts", "no results")
    assert rows_of(api_viewer.get(url("api-coverage-csv", live, status="uncovered", sort="text"))) == rows


def test_candidates_are_reported_apart(api_viewer, as_viewer, live):
    assert api_viewer.get(url("api-coverage", live, source="existing")).json()["score"] == 1
    lines = api_viewer.get(url("api-coverage-lines", live, source="attribute", q="brand")).json()["results"]
    assert [(line["text"], line["covered"]) for line in lines] == [
        (f"brand: {b}", False) for b in ("Alder", "Birch", "Cedar")
    ]
    assert (
        "source=attribute&amp;search=brand%3A%20Alder" in as_viewer.get(url("coverage", live, source="attribute")).text
    )


def test_the_charts_add_up_to_the_score_and_the_catalog(live):
    report = CoverageReport(live.head)
    covered, uncovered = by_frequency(report.coverage)["data"]
    assert covered["x"] == ["3+", "10+", "30+", "100+"]
    assert (sum(covered["y"]), sum(uncovered["y"])) == pytest.approx((report.summary.score, 1 - report.summary.score))
    [tiles] = treemap(report.tree, report.coverage)["data"]
    assert dict(zip(tiles["labels"], tiles["values"], strict=True))["Clothing"] == 24


def test_a_search_stays_text_on_the_page_and_in_the_download(as_viewer, shop, live):
    imported(shop, "queries", searches_csv({"<b>shirts</b>": 5, "=1+1": 4}), name="more.csv")
    page = as_viewer.get(url("coverage", live)).text
    assert "&lt;b&gt;shirts" in page
    assert "<b>shirts" not in page
    assert "'=1+1" in [row["search"] for row in rows_of(as_viewer.get(url("coverage-csv", live)))]


def test_searches_of_no_weight_still_give_a_report(as_viewer, shop, live):
    override_searches(shop, SEARCHES, weight=0)
    assert "alder shirts" in as_viewer.get(url("coverage", live)).text


def test_a_project_without_searches_is_told_to_upload_some(as_viewer, project):
    imported(project, "catalog", catalog_csv())
    assert "Upload searches" in as_viewer.get(url("coverage", built(project, algorithm="attribute"))).text


def test_an_unknown_filter_is_refused(as_viewer, api_viewer, live):
    assert as_viewer.get(url("coverage", live, sort="colour")).status_code == 404
    assert api_viewer.get(url("api-coverage-lines", live, sort="colour")).status_code == 400
