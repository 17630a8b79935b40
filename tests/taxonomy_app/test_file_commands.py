import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from io import StringIO
from itertools import chain
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from tests.processes import CHECKOUT
from tests.shop import catalog_csv, catalog_rows, csv_of, searches_csv

PAPERS = Path(settings.ASSETS_DIR) / "fixtures" / "papers"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "catalog.csv").write_text(catalog_csv())
    (tmp_path / "queries.csv").write_text(searches_csv())
    return tmp_path


def run(*arguments):
    printed = StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=StringIO())
    return json.loads(printed.getvalue())


def build_tree(*arguments):
    run("build_tree", "--out", "tree.json", *arguments)
    return json.loads(Path("tree.json").read_text(encoding="utf-8"))


def test_the_manuals_commands_run_as_they_stand(folder, subtests):
    (folder / "catalog.csv").rename("products.csv")
    (folder / "queries.csv").rename("searches.csv")
    (folder / "sales.csv").write_text(csv_of("id,sales", [(row[0], 3) for row in catalog_rows()]))
    shutil.copytree(PAPERS, folder / "fixtures" / "papers")
    manual = "".join(page.read_text("utf-8") for page in [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")])
    commands = re.findall(r"(?m)^taxonomist ((?:build_tree|inspect_file) .*)", manual.replace("\\\n", ""))
    assert commands
    for command in commands:
        with subtests.test(command):
            printed = run(*shlex.split(command))
            assert printed.get("records") or printed["products"]


def test_inspect_file_prints_the_account_and_takes_corrections(folder):
    (folder / "log.csv").write_text("query,clicks,views\nboots,1,9\nBoots,2,9\n,3,9\n")
    summary = run("inspect_file", "queries", "log.csv", "--option", "column:views=count")
    assert (summary["rows"], summary["records"], summary["skipped"][0]["rows"]) == (3, 1, [4])
    assert summary["columns"] == {"query": "query", "clicks": "ignore", "views": "count"}
    assert summary["sample"] == [{"search": "boots", "count": "18"}]


def test_the_program_reads_a_file_without_a_database_or_a_data_folder(folder):
    environment = os.environ | {
        "PYTHONPATH": str(settings.PACKAGE_DIR.parent),
        "TAXONOMIST_DATA_DIR": str(folder / "data"),
    }
    command = [sys.executable, "-m", "taxonomy_app", "inspect_file", "catalog", "catalog.csv"]
    assert json.loads(subprocess.check_output(command, env=environment))["records"] == 60
    assert not (folder / "data").exists()


def test_sets_are_scored_as_given(folder):
    tree = build_tree("--sets", PAPERS / "shirts.json", "--algorithm", "ctcr", "--similarity", "exact")
    assert (tree["format"], tree["metrics"]["coverage"], tree["optimal"]) == (1, 0.6, True)
    assert sorted(item for category in tree["categories"] for item in category["items"]) == list("abcdefghi")


def test_searches_are_matched_and_cleaned_against_the_catalog(folder):
    files = ("--catalog", "catalog.csv", "--queries", "queries.csv", "--queries", "queries.csv")
    tree = build_tree(
        *files, "--algorithm", "existing", "--min-count", 150, "--stop", "boots", "--out-sets", "sets.json"
    )
    sets = json.loads((folder / "sets.json").read_text())
    assert {text: (len(ids), weight) for text, (ids, weight) in sets.items()} == {
        "shirts": (12, 240),
        "alder shirts": (4, 160),
    }
    assert tree["metrics"]["coverage"] == 0.6


def test_searches_that_match_nothing_are_told(folder):
    (folder / "queries.csv").write_text("query\nshirts\nzebras\nreturns\n")
    told = StringIO()
    arguments = "--out tree.json --catalog catalog.csv --queries queries.csv --algorithm existing --stop returns"
    call_command("build_tree", *arguments.split(), stdout=StringIO(), stderr=told)
    assert "Searches: 1 match products, 1 match nothing, 1 were removed (stop-list)." in told.getvalue()


def test_sets_are_joined_to_a_catalog_in_another_order(folder):
    (folder / "catalog.csv").write_text("id,category\nc,Hats\nb,Pots\na,Pots\n")
    (folder / "sets.json").write_text('{"pots": [["a", "b"], 1]}')
    tree = build_tree("--catalog", "catalog.csv", "--sets", "sets.json", "--algorithm", "existing")
    assert tree["metrics"]["coverage"] == 1


def test_a_catalog_alone_is_split_by_attributes(folder):
    files = ("--catalog", PAPERS / "phones.csv", "--part-worths", PAPERS / "phones-part-worths.csv")
    tree = build_tree(*files, "--algorithm", "attribute-exact", "--page-size", 1, "--m", 6)
    assert tree["metrics"]["unimportance"] == pytest.approx(1710 / 215)
    assert tree["categories"][1]["rule"].keys() == {"attribute", "values"}


def products_by_path(tree):
    paths = {None: ()}
    for category in tree["categories"]:
        paths[category["id"]] = (*paths[category["parent"]], category["name"])
    return {paths[category["id"]][1:]: category["items"] for category in tree["categories"]}


@pytest.fixture
def start(folder):
    """The live tree, in start.json."""
    tree = build_tree("--catalog", "catalog.csv", "--algorithm", "existing")
    Path("tree.json").rename("start.json")
    return products_by_path(tree)


@pytest.mark.parametrize(
    "change", [("--queries", "queries.csv", "--effort", "quick"), ("--algorithm", "gencat"), ("--rebuild", "colour")]
)
def test_a_starting_tree_changes_only_under_the_named_category(start, change):
    arguments = "--catalog", "catalog.csv", "--start", "start.json", "--under", "Footwear", "--page-size", 4
    changed = products_by_path(build_tree(*arguments, *change))
    assert {path[0] for path in start | changed if start.get(path) != changed.get(path)} == {"Footwear"}
    assert sorted(chain(*changed.values())) == sorted(chain(*start.values()))


def test_an_unknown_category_of_the_starting_tree_is_refused(start):
    with pytest.raises(CommandError, match="“Footwear > Hats” must name one category"):
        build_tree("--catalog", "catalog.csv", "--start", "start.json", "--under", "Footwear > Hats")


def test_one_file_of_judgments_is_enough(folder):
    (folder / "rated.csv").write_text("sku,title,query,rating\na,Pot,pots,3\nb,Pan,pots,1\nb,Pan,pans,3\n")
    assert build_tree("--results", "rated.csv", "--algorithm", "ctcr")["metrics"]["coverage"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "There are no products"),
        (("--catalog", "gone.csv"), "gone.csv: No such file"),
        (("--catalog", "catalog.csv", "--threshold", 2), "Match threshold must be between"),
        (("--catalog", "catalog.csv", "--option", "catalog.encoding=x"), "“Encoding” must be one of"),
        (("--catalog", "catalog.csv", "--option", "catalog.column:nope=id"), "has no column “nope”"),
        (("--catalog", "catalog.csv", "--sets", PAPERS / "shirts.json"), "products that catalog.csv lacks"),
        (("--catalog", "catalog.csv", "--rebuild", "colour"), "Give it with --start"),
        (("--catalog", "catalog.csv", "--out", "nowhere/tree.json"), "a folder that exists"),
    ],
)
def test_bad_input_is_a_plain_error_and_writes_nothing(folder, arguments, message):
    with pytest.raises(CommandError, match=message):
        build_tree(*arguments)
    assert not (folder / "tree.json").exists()
