"""Opens every page and download of a project in which all that users write looks like markup or a formula."""

import csv
import io
import json
import re
from html import unescape
from urllib.parse import urljoin
from zipfile import ZipFile

import pytest

from taxonomy_app.actions.checks import start_checks
from taxonomy_app.actions.comments import add_comment
from taxonomy_app.actions.evaluations import start_evaluation
from taxonomy_app.actions.importance import enter_part_worths
from taxonomy_app.actions.versions import name_version
from taxonomy_app.files.writing.cautions import formulas
from taxonomy_app.files.writing.formats import FORMATS
from taxonomy_app.models import Project
from tests.desk import Desk
from tests.shop import SEARCHES, built, catalog_rows, csv_of, finished, imported, searches_csv
from tests.taxonomy_app.test_every_url import address, routes

FORMULA, TAG = "=1+1", "<script>"
# These keep names exactly, and the export page says not to open them in a spreadsheet.
FOR_MACHINES = tuple(
    form.suffix for form in FORMATS.values() if any(check.__code__ is formulas().__code__ for check in form.checks)
)
LINK = re.compile(r'(?:href|hx-get)="([/?][^"#]*)')


def awkward(text):
    return f"{FORMULA}{TAG} {text}"


def import_catalog(project, author, rows):
    rows = [
        (awkward(sku), awkward(title), " > ".join(map(awkward, path.split(" > "))), sales, price, *map(awkward, values))
        for sku, title, path, sales, price, *values in rows
    ]
    text = csv_of(f"id,title,category,sales,price,{awkward('maker')},colour", rows)
    assert imported(project, "catalog", text, awkward("catalog.csv"), author).status == "done"


def import_searches(project, author, extra):
    searches = {awkward(text): count + extra * len(text) for text, count in SEARCHES.items()}
    assert imported(project, "queries", searches_csv(searches), awkward("searches.csv"), author).status == "done"


@pytest.fixture
def desk(project, owner):
    """With two quarters of data, a built tree and an edited one."""
    Project.objects.update(name=awkward("shop"))
    import_catalog(project, owner, catalog_rows()[5:])
    import_searches(project, owner, 0)
    built(project, owner, awkward("built"))
    desk = Desk(project, owner)
    project.trees.filter(pk=desk.pk).update(name=awkward("draft"))
    enter_part_worths(project, awkward("maker"), {awkward("Alder"): 2, awkward("Birch"): 1})
    import_catalog(project, owner, catalog_rows()[:-3])
    import_searches(project, owner, 9)
    desk.edit("rename", category=desk[awkward("Tents")], name=awkward("Shelters"))
    desk.edit("delete", category=desk[awkward("Boots")])
    name_version(desk.head, awkward("version"))
    add_comment(desk.head, owner, desk.root, awkward("comment"))
    start_checks(desk.head, owner)
    finished(start_evaluation(project, owner, ["existing"], [0.8], 0, "quick"))
    return desk


def crawl(client, waiting):
    """Yields (address, response) for these addresses, and for one of each kind that they link to."""
    kinds = set()
    for url in waiting:
        response = client.get(url, follow=True)
        assert response.status_code < 500, url
        yield url, response
        for link in LINK.findall(response.text) if is_page(response) else ():
            link = urljoin(url, unescape(link))
            kind = re.sub(r"\d+|(?<==)%[^&]*", "", link)
            if link.startswith("/projects/") and kind not in kinds:
                kinds.add(kind)
                waiting.append(link)


def is_page(response):
    return response["Content-Type"].startswith("text/html") and not response.streaming


def charts_in(page):
    """As Plotly gets them, which reads markup in labels."""
    return list(map(json.loads, re.findall(r'<figure class="chart".*?json">(.*?)</script>', page, re.S)))


def check_spreadsheet(text):
    assert not [cell for row in csv.reader(io.StringIO(text)) for cell in row if cell.startswith("=")]


def check_file(name, content):
    if name.endswith((".zip", ".xlsx")):
        with ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                check_file(member, archive.read(member))
    elif name.endswith(".csv"):
        check_spreadsheet(content.decode("utf-8-sig"))
    elif name.endswith((".html", ".xml", ".rdf", ".graphml")):
        assert not re.search(f"{TAG}|<f[ >]", content.decode()), name  # a workbook's formulas are <f> elements


def test_names_stay_text_in_every_page_chart_and_spreadsheet(desk, as_owner):
    project = desk.project
    ids = {"project_id": project.pk, "job_id": project.jobs.last().pk, "upload_id": project.uploads.last().pk}
    addresses = [address(route, ids | {"tree_id": desk.pk}) for route in routes() if not route.startswith("api/")]
    addresses += [desk.url(name, key) for key in FORMATS for name in ("export-file", "export-warnings")]
    shown, charted, downloaded = set(), set(), set()
    for url, response in crawl(as_owner, addresses):
        if is_page(response):
            charts = charts_in(response.text)
            assert TAG not in response.text + str(charts), url
            charted.update(chart["data"][0].get("type", "scatter") for chart in charts if FORMULA in str(chart))
            shown.update(re.findall(r"=1\+1&lt;script&gt; (\w+)", response.text))
        elif name := re.search(r'filename="(.+?)"', response.get("Content-Disposition", "")):
            downloaded.add(name[1])
            if not name[1].endswith(FOR_MACHINES):
                check_file(name[1], b"".join(response))
    assert shown >= {"shop", "catalog", "draft", "version", "comment", "Shelters", "maker", "Alder", "shirts", "S07"}
    assert charted == {"bar", "sankey", "scatter", "treemap"}
    assert downloaded >= {"coverage.csv", "missing-and-extra.csv", "searches-with-no-results.csv"}
    assert all(any(name.endswith(form.suffix) for name in downloaded) for form in FORMATS.values())
