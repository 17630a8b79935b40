from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import Rows, objects
from algorithms.catalog import Catalog
from algorithms.demand.log import DailyCounts, Results, SearchLog
from algorithms.demand.preparation import Curation, Preparation, prepare
from algorithms.tree import Tree

CATALOG = replace(Catalog.of_ids(list("abcd")), titles=["Red sofa", "Blue sofa", "Red lamp", "Red rug"])


def log_of(**counts):
    return SearchLog(objects(text.replace("_", " ") for text in counts), np.array(list(counts.values()), float))


def dated_log(**days):
    """Each search's counts on consecutive days."""
    counts = np.array(list(days.values()), float)
    search, day = np.nonzero(counts)
    daily = DailyCounts(search.astype(np.int32), np.datetime64("2026-01-01") + day, counts[search, day])
    return SearchLog(objects(days), counts.sum(axis=1), daily)


def results_of(relevance, kind, ids="abcd"):
    products = Rows.from_lists([range(len(ids))])
    return Results(objects(["Cosy"]), None, objects(ids), products, np.array(relevance, float), kind)


def run(log=None, results=None, existing=None, curation=None, **settings):
    return prepare(CATALOG, log, results, existing, Preparation(**settings), curation)


def kept(prepared):
    sets = prepared.sets
    found = ["".join(CATALOG.ids[product] for product in products) for products in sets.products]
    return dict(zip(sets.texts, zip(found, sets.weights, strict=True), strict=True))


def removed(prepared):
    return {text: step for text, step in zip(prepared.ledger.texts, prepared.ledger.removed_by, strict=True) if step}


def test_searches_come_heaviest_first_and_one_with_no_results_stays_as_an_empty_set():
    prepared = run(log_of(sofa=2, red=9, piano=5))
    assert list(kept(prepared).items()) == [("red", ("acd", 9)), ("piano", ("", 5)), ("sofa", ("ab", 2))]


def test_no_searches_give_no_sets():
    assert len(run().sets) == 0


def test_uploaded_results_win_over_the_matcher_which_serves_the_other_searches():
    prepared = run(log_of(sofa=2, cosy=7, lamp=1), results_of([3, 3], "rating", ids=["d", "gone"]))
    assert kept(prepared) == {"cosy": ("d", 7), "sofa": ("ab", 2), "lamp": ("c", 1)}
    assert prepared.ledger.uploaded.tolist() == [True, False, False]
    assert prepared.ledger.unknown.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("relevance", "kind", "cutoff", "expected"),
    [
        ([1, 1.9, 2, 3], "rating", None, "cd"),
        ([2, 3, 2, 3], "rating", None, "abcd"),
        ([0, 1, 0, np.nan], "rating", None, "bd"),
        ([1, 2, 2.5, 3], "rating", 2.5, "cd"),
        ([0.5, 0.8, 0.9, 0.79], "score", None, "bc"),
        ([2, 14, 7, 0.5], "score", None, "abcd"),
        ([-1, -2, -3, -4], "rank", None, "abcd"),
        ([-1, -2, -3, -4], "rank", 2, "ab"),
        ([0, 5, 1, 0], "clicks", None, "bc"),
    ],
)
def test_results_below_the_relevance_cutoff_are_dropped(relevance, kind, cutoff, expected):
    prepared = run(results=results_of(relevance, kind), min_relevance=cutoff)
    assert kept(prepared) == {"Cosy": (expected, 1)}
    assert prepared.ledger.cut.tolist() == [4 - len(expected)]


def test_a_search_can_get_its_irrelevant_results_back():
    curation = Curation(restored={"irrelevant": ["cosy"]})
    assert kept(run(results=results_of([1, 1, 3, 3], "rating"), curation=curation)) == {"Cosy": ("abcd", 1)}


def test_the_stop_list_removes_searches_that_contain_a_phrase_as_whole_words():
    log = log_of(Acme_Home_sofa=1, home_acme=1, returns=1, return_valve=1)
    prepared = run(log, curation=Curation(stop_list=["acme home", "returns", "val"]))
    assert removed(prepared) == {"Acme Home sofa": "stop-list", "returns": "stop-list"}


def test_rare_and_narrow_searches_are_removed_by_the_first_step_that_they_fail():
    prepared = run(log_of(sofa=5, lamp=5, rug=4, piano=5), min_count=5, min_results=2)
    assert removed(prepared) == {"lamp": "narrow", "rug": "rare"}


def test_restoring_spares_a_search_from_that_step_alone():
    curation = Curation(restored={"rare": ["sofa", "rug"]})
    assert removed(run(log_of(Sofa=1, rug=1), curation=curation, min_count=5, min_results=2)) == {"rug": "narrow"}


def test_only_the_date_window_counts():
    log = dated_log(sofa=[9, 1, 1], lamp=[4, 0, 0])
    prepared = run(log, window_days=2)
    assert (kept(prepared), removed(prepared)) == ({"sofa": ("ab", 2)}, {"lamp": "outdated"})
    assert kept(run(log, curation=Curation(restored={"outdated": ["lamp"]}), window_days=2))["lamp"] == ("c", 4)


def test_older_searches_fade():
    prepared = run(dated_log(sofa=[8, 0, 0], lamp=[0, 2, 3]), half_life_days=1)
    assert kept(prepared) == {"lamp": ("c", 4), "sofa": ("ab", 2)}


def test_a_daily_minimum_must_hold_on_every_day_of_the_window():
    log = dated_log(sofa=[0, 2, 2], lamp=[9, 0, 9], rug=[9, 1, 9])
    assert removed(run(log, min_daily=2, window_days=2)) == {"lamp": "rare", "rug": "rare"}


def test_date_settings_leave_undated_counts_alone():
    mixed = replace(dated_log(sofa=[8, 1], lamp=[0, 0]), counts=np.array([12.0, 6.0]))
    assert kept(run(mixed, window_days=1, min_daily=1)) == {"lamp": ("c", 6), "sofa": ("ab", 4)}


def test_a_search_scattered_over_too_many_departments_is_removed():
    # One category holds the whole shop; its three children are the departments, and the first has two shelves.
    tree = Tree.assemble([-1, 0, 1, 2, 2, 1, 1], Rows.from_lists([[], [], [], [0], [1], [2], [3]]), 4)
    prepared = run(log_of(red=2, sofa=1), existing=tree, max_spread=2)
    assert (removed(prepared), prepared.ledger.spread.tolist()) == ({"red": "scattered"}, [3, 1])
    assert removed(run(log_of(red=2), existing=tree, max_spread=0)) == {}


def test_product_overrides_apply_and_ids_that_left_the_catalog_are_passed_over():
    curation = Curation(added={"sofa": ["d", "gone"], "piano": ["c"]}, removed={"sofa": ["a", "gone"]})
    assert kept(run(log_of(Sofa=2, piano=1), curation=curation)) == {"Sofa": ("bd", 2), "piano": ("c", 1)}
