from dataclasses import replace

import numpy as np

from algorithms.demand.forecast import patterns
from algorithms.problem import Problem
from tests.oracles import shirts
from tests.outfitter import outfitter, searches


def expected(problem):
    return {
        text: products
        for pattern in patterns(problem)
        for text, products in zip(pattern.sets.texts, pattern.sets.products, strict=True)
    }


def test_searched_types_foretell_the_other_types():
    assert set(expected(outfitter("tents", "boots"))) == {"Stoves", "Jackets"}


def test_two_searches_for_a_brand_and_type_foretell_the_other_pairs():
    problem = outfitter("tents", "boots", "halvik tents", "corvane boots")
    found = expected(problem)
    assert {"Corvane Tents", "Halvik Stoves"} <= set(found)
    assert not {"Halvik Tents", "Red Tents"} & set(found)
    assert np.array_equal(found["Halvik Stoves"], searches(problem.catalog, "halvik stoves").products[0])


def test_one_search_makes_no_pattern():
    assert "Corvane Tents" not in expected(outfitter("tents", "boots", "halvik tents"))


def test_the_word_before_a_type_in_the_titles_is_a_pattern():
    assert "Alpine Stoves" in expected(outfitter("tents", "boots", "alpine tents", "desert boots"))


def test_live_categories_are_expected_unless_they_are_catch_alls():
    assert set(expected(outfitter("red", live=True))) == {"Camping", "Tents", "Stoves", "Boots", "Jackets"}


def test_a_name_that_was_searched_for_is_not_expected_again():
    problem = outfitter("tents", "boots", "halvik stoves")
    renamed = replace(problem.sets, texts=np.array(["tents", "boots", "stove"], object))
    assert set(expected(replace(problem, sets=renamed))) == {"Jackets"}


def test_nothing_is_expected_without_a_catalog_or_without_searches():
    assert patterns(shirts()) == []
    assert patterns(Problem(outfitter().catalog)) == []
