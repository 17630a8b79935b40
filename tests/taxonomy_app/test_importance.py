import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from algorithms.attributes.estimate import effective_importance
from algorithms.attributes.importance import Importance
from taxonomy_app.reports.problem import problem_of
from taxonomy_app.reports.trees import state_of
from tests.oracles import PAPERS
from tests.shop import built, imported


@pytest.fixture
def tires(project):
    imported(project, "catalog", (PAPERS / "tires.csv").read_text())
    return project


def url(name, project):
    return reverse(name, args=[project.pk])


def file_of(text):
    return SimpleUploadedFile("given.csv", text.encode())


def importance_of(project):
    project.refresh_from_db()
    return problem_of(project).importance


def test_the_page_asks_for_a_catalog_first(project, as_viewer):
    assert "Upload a catalog" in as_viewer.get(url("importance", project)).text


def test_without_searches_or_part_worths_unimportance_is_not_measured(tires, as_viewer, api_viewer):
    assert "unimportance is not measured" in as_viewer.get(url("importance", tires)).text
    assert api_viewer.get(url("api-part-worths", tires)).json()["origin"] is None
    assert built(tires).head.metrics["unimportance"] is None


def test_searches_give_an_estimate_by_default(shop, as_viewer, api_viewer):
    shown = api_viewer.get(url("api-part-worths", shop)).json()
    assert shown["origin"] == "searches"
    assert shown["part_worths"]["brand"]["Alder"] > shown["part_worths"]["brand"]["Cedar"] > 0
    assert "Estimated from searches" in as_viewer.get(url("importance", shop)).text


def test_attributes_are_listed_with_their_fill_rate_and_values(project, api_viewer):
    imported(project, "catalog", "id,colour\n1,Red\n2,\n3,Blue\n4,Blue\n")
    (colour,) = api_viewer.get(url("api-attributes", project)).json()["results"]
    assert (colour["fill_rate"], colour["value_count"], colour["examples"]) == (0.75, 2, ["Blue", "Red"])
    values = api_viewer.get(url("api-attribute-values", project), {"attribute": "colour", "q": "BL"}).json()
    assert values["results"] == [{"value": "Blue", "products": 2, "part_worth": None}]


def test_pins_and_bars_shape_the_next_build(shop, api_editor):
    for name, use in ("colour", "pinned"), ("brand", "pinned"), ("price", "filter"):
        assert api_editor.patch(url("api-attributes", shop), {"name": name, "use": use}).json()["use"] == use
    shop.refresh_from_db()
    tree = state_of(built(shop, algorithm="attribute", page_size=3).head).tree
    used = [{rule.attribute for rule in tree.labels.rules[tree.depth == level]} for level in (1, 2, 3)]
    assert used[:2] == [{"colour"}, {"brand"}]
    assert "price" not in used[2]


def test_a_column_that_looks_unfit_can_be_allowed(project, as_editor, api_editor):
    imported(project, "catalog", "id,batch\n" + "".join(f"{n},{'ab'[n % 2] * 60}\n" for n in range(4)))
    assert api_editor.get(url("api-attributes", project)).json()["results"][0]["use"] == "filter"
    as_editor.post(url("importance", project), {"verb": "attribute", "name": "batch", "use": "category"})
    assert api_editor.get(url("api-attributes", project)).json()["results"][0]["use"] == "category"


def test_typing_one_part_worth_keeps_the_estimates_of_the_others(shop, as_editor):
    before = importance_of(shop).part_worths
    cells = {"value": ["Birch", "Alder"], "was": ["1", "2"], "worth": ["7.5", "2"]}
    as_editor.post(url("importance", shop), {"verb": "worths", "name": "brand", **cells})
    assert importance_of(shop).part_worths == before | {"brand": before["brand"] | {"Birch": 7.5}}
    as_editor.post(url("importance", shop), {"verb": "clear"})
    assert (importance_of(shop).part_worths, importance_of(shop).origin) == (before, "searches")


def test_uploaded_part_worths_take_the_catalogs_spelling(tires, api_editor):
    file = file_of("attribute,value,part_worth\nBrand,sears,2\nBrand,Nokian,1\n")
    shown = api_editor.post(url("api-part-worths-file", tires), {"file": file}, format="multipart").json()
    assert (shown["part_worths"]["brand"]["Sears"], shown["m"]) == (2, 3)
    assert "Nokian" in shown["remarks"][0]


def test_ratings_are_fitted_and_the_page_shows_how_well(tires, as_editor):
    file = file_of((PAPERS / "tire-ratings.csv").read_text())
    page = as_editor.post(url("importance", tires), {"verb": "ratings", "file": file}, follow=True)
    assert "97.1%" in page.text
    assert importance_of(tires).part_worths["mileage"]["50000"] == 3.5333


@pytest.mark.parametrize(
    ("posted", "reason"),
    [
        ({"verb": "ratings", "file": "brand,price,rating\nSears,50,1\nGoodyear,60,2\n"}, "at least 3"),
        ({"verb": "part-worths", "file": "attribute,value,part_worth\nflavour,Mint,1\n"}, "names no attribute value"),
        (
            {"verb": "ratings", "file": "brand,liking\nSears,1\nGoodyear,2\n"},
            "Rename one of “brand”, “liking” to “Rating”",
        ),
        ({"verb": "ratings"}, "Choose a file"),
        ({"verb": "worths", "name": "brand", "value": "Sears", "was": "", "worth": "nan"}, "must be between"),
        ({"verb": "worths", "name": "brand", "value": "Nokian", "was": "", "worth": "1"}, "has no value"),
        ({"verb": "attribute", "name": "brand", "weight": "0"}, "must be between"),
        ({"verb": "attribute", "name": "flavour", "use": "filter"}, "no attribute"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(tires, as_editor, posted, reason):
    files = {"file": file_of(posted["file"])} if "file" in posted else {}
    assert reason in as_editor.post(url("importance", tires), posted | files).text
    tires.refresh_from_db()
    assert tires.importance == {}


def tire_tree(tmp_path, *options):
    out = tmp_path / "tree.json"
    call_command("build_tree", "--out", out, "--catalog", PAPERS / "tires.csv", "--page-size=1", "--m=10", *options)
    return json.loads(out.read_text())


def test_the_command_fits_ratings_and_takes_weights(tmp_path):
    fitted = tire_tree(tmp_path, "--ratings", PAPERS / "tire-ratings.csv")
    assert fitted["metrics"]["unimportance"] == pytest.approx(100.5 / 7, abs=0.1)
    assert "Sidewall: White" not in str(fitted)
    assert "Sidewall: White" in str(tire_tree(tmp_path, "--weight", "sidewall=100"))


@pytest.mark.parametrize(
    ("options", "reason"),
    [(["--weight", "brand"], "brand=2"), (["--part-worths", PAPERS / "phones-part-worths.csv"], "no attribute value")],
)
def test_the_command_refuses_what_does_not_fit_the_catalog(tmp_path, options, reason):
    with pytest.raises(CommandError, match=reason):
        tire_tree(tmp_path, *options)


def test_the_stored_estimate_is_what_the_searches_suggest(shop):
    problem = problem_of(shop)
    assert problem.importance.measured
    assert problem.importance == effective_importance(Importance(), problem.catalog, problem.sets)
