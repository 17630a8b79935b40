import pytest
from django.urls import reverse

from algorithms.errors import Refused
from taxonomy_app.actions.projects import change_project
from taxonomy_app.actions.searches import change_cleaning, override_searches
from taxonomy_app.models import Project
from taxonomy_app.reports.overview import metrics_of
from taxonomy_app.reports.problem import no_results, problem_key, problem_of
from taxonomy_app.reports.searches import SearchTable
from tests.shop import SEARCHES, finished, imported, searches_csv


def at(name, project, query=""):
    return reverse(name, args=[project.pk]) + query


def fresh(project):
    return Project.objects.get(pk=project.pk)


def applied(project):
    finished(project.jobs.latest("pk"))
    return SearchTable(fresh(project))


def covered_by_live_tree(project):
    return metrics_of(fresh(project).trees.get(live=True)).coverage


def test_the_problem_is_shared_until_something_that_it_depends_on_changes(shop):
    assert problem_of(shop) is problem_of(fresh(shop))
    keys = [problem_key(shop)]
    for change in (
        lambda other: override_searches(other, ["boots"], weight=1),
        lambda other: change_project(other, yardstick={"threshold": 0.5}),
        lambda other: Project.objects.update(importance={"barred": ["brand"]}),
        lambda other: imported(other, "queries", searches_csv({"boots": 1})),
    ):
        change(fresh(shop))
        keys.append(problem_key(fresh(shop)))
    assert len(set(keys)) == len(keys)


def test_weights_thresholds_and_ignoring_rescore_the_trees_at_once(shop):
    covered, total = 120 + 100 + 60 + 40 + 25 + 12, sum(SEARCHES.values()) - 10
    assert covered_by_live_tree(shop) == pytest.approx(covered / total)
    override_searches(shop, ["Red  Jackets"], threshold=0.5)
    override_searches(shop, ["red jackets"], weight=150)
    override_searches(shop, ["alder shirts", "cedar"], ignored=True)
    assert covered_by_live_tree(shop) == pytest.approx((covered + 150) / (total + 100 - 95))
    override_searches(shop, ["red jackets", "alder shirts", "cedar"], weight=None, threshold=None, ignored=False)
    assert shop.search_overrides == {}


def test_overrides_made_through_two_copies_of_a_project_are_both_kept(shop):
    override_searches(fresh(shop), ["boots"], weight=1)
    override_searches(shop, ["tents"], ignored=True)
    assert fresh(shop).search_overrides == {"boots": {"weight": 1}, "tents": {"ignored": True}}


@pytest.mark.parametrize("change", [{"weight": -1}, {"weight": float("nan")}, {"threshold": 0}, {"threshold": 1.5}])
def test_impossible_overrides_are_refused(project, change):
    with pytest.raises(Refused, match="must be between"):
        override_searches(project, ["boots"], **change)


def test_the_page_changes_the_ticked_searches_or_all_that_it_lists(as_editor, shop):
    as_editor.post(at("searches", shop), {"verb": "set", "weight": "7", "text": ["boots", "tents"]})
    as_editor.post(at("searches", shop, "?q=red"), {"verb": "ignore", "everything": "on"})
    listed = as_editor.get(at("searches", shop, "?status=adjusted")).context["searches"]
    assert [(search.text, search.status, search.weight) for search in listed] == [
        ("red jackets", "ignored", 50),
        ("red shirts", "ignored", 20),
        ("boots", "counted", 7),
        ("tents", "counted", 7),
        ("red", "ignored", 5),
    ]


def test_cleaning_shows_what_each_step_removed_and_restores_it(as_editor, shop):
    form = {"language": "english", "min_count": "10", "stop_list": "Alder\n\n", "synonyms": "trampoline, tent"}
    as_editor.post(at("cleaning", shop), form)
    table = applied(shop)
    effects = {effect.step: effect.searches for effect, _ in as_editor.get(at("cleaning", shop)).context["steps"]}
    assert (effects["stop-list"], effects["rare"], effects["scattered"]) == (1, 2, 0)
    assert table.named("trampoline").products == 12

    for verb, status in ("restore", "counted"), ("clean", "rare"):
        as_editor.post(at("searches", shop, "?status=rare"), {"verb": verb, "step": "rare", "text": ["red"]})
        table = applied(shop)
        assert [search.status for search in table.searches(table.find("rare"))] == ["rare", status]


def test_a_synonym_line_with_one_phrase_is_refused_and_the_form_keeps_it(as_editor, shop):
    page = as_editor.post(at("cleaning", shop), {"language": "english", "synonyms": "sofa couch"}).text
    assert "has no synonym" in page
    assert "sofa couch</textarea>" in page
    assert fresh(shop).curation == {}


def test_merged_searches_are_listed_and_can_be_kept_apart(api_editor, shop):
    imported(shop, "queries", searches_csv({"boots": 9, "boot": 2, "tents": 1}))
    finished(change_cleaning(shop, None, {"merge_similar": True}))
    [merged] = api_editor.get(at("api-searches", shop, "?status=merged")).data["results"]
    assert (merged["text"], merged["merged_into"]) == ("boot", "boots")
    assert len(problem_of(shop).sets) == 3
    api_editor.post(at("api-searches-restore", shop), {"step": "merged", "searches": ["boot"]})
    assert applied(shop).named("boot").merged_into is None


def test_any_text_shows_what_it_matches_and_stays_text(as_viewer, shop):
    matches = as_viewer.get(at("search", shop), {"text": "cedar blue tent"}).context["matches"]
    assert [match.id for match in matches] == ["S59", "S60"]
    assert "<b>" not in as_viewer.get(at("search", shop), {"text": "<b>boots"}).text


def test_products_are_added_to_a_search_taken_out_and_reset(as_editor, shop):
    url = at("search", shop, "?text=blue tents")
    assert [match.id for match in as_editor.get(url + "&find=S01").context["candidates"]] == ["S01"]
    as_editor.post(url, {"add": ["S01"], "remove": ["S51", "S52", "S55", "S56"]})
    applied(shop)
    page = as_editor.get(url).context
    assert [(match.id, match.added) for match in page["matches"]] == [("S01", True), ("S59", False), ("S60", False)]
    assert len(page["taken_out"]) == 4
    as_editor.post(url, {"reset": ""})
    assert applied(shop).named("blue tents").products == 6


def test_an_unknown_product_cannot_be_added(api_editor, shop):
    response = api_editor.post(at("api-search-products", shop), {"search": "boots", "add": ["S01", "nope"]})
    assert (response.status_code, "“nope”" in response.data["error"]["message"]) == (400, True)


def test_the_buyers_report_lists_what_finds_nothing(as_viewer, api_viewer, shop):
    imported(shop, "queries", searches_csv({"boots": 6, "=1+1 piano": 1, "trampoline": 3}))
    assert no_results(shop).share == pytest.approx(0.4)
    lines = as_viewer.get(at("no-results-csv", shop)).getvalue().decode("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines] == ["Search", "trampoline", "'=1+1 piano"]
    assert "40.0% of all searching" in as_viewer.get(at("no-results", shop)).text
    assert api_viewer.get(at("api-no-results", shop)).data["results"][0] == {
        "text": "trampoline",
        "weight": 3,
        "share": 0.3,
    }


def test_the_api_changes_one_cleaning_setting_and_keeps_the_rest(api_editor, shop):
    api_editor.patch(at("api-cleaning", shop), {"settings": {"min_count": 10}, "stop_list": ["cedar"]})
    api_editor.patch(at("api-cleaning", shop), {"settings": {"min_results": 5}})
    applied(shop)
    cleaning = api_editor.get(at("api-cleaning", shop)).data
    assert (cleaning["settings"]["min_count"], cleaning["stop_list"]) == (10, ["cedar"])
    removed = {step["step"]: step["searches"] for step in cleaning["steps"] if step["searches"]}
    assert removed == {"stop-list": 1, "rare": 2, "narrow": 2}


def test_a_search_with_no_results_begins_a_line_of_synonyms(as_editor, shop):
    link = at("cleaning", shop, "?synonym=trampoline")
    assert link in as_editor.get(at("search", shop, "?text=trampoline")).text
    assert as_editor.get(link).context["form"]["synonyms"].value() == "trampoline, "


def test_a_log_that_mostly_finds_nothing_is_pointed_out(as_viewer, shop):
    assert "Most searches find nothing" not in as_viewer.get(at("baseline", shop)).text
    imported(shop, "queries", searches_csv({"boots": 10, "laptops": 90}))
    assert "Most searches find nothing" in as_viewer.get(at("baseline", shop)).text
