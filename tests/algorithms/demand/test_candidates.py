from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.attributes.importance import Importance
from algorithms.build import build
from algorithms.catalog import Attribute
from algorithms.demand.candidates import attribute_candidates, existing_candidates, with_candidates
from algorithms.demand.sets import Source
from algorithms.errors import Refused
from algorithms.settings import BuildSettings
from algorithms.tree import Labels, Tree
from tests.oracles import members, shirts


@pytest.fixture
def problem():
    problem = shirts()
    brands = Rows.from_lists([[0], [0], [1], [1], [1], [1], [2], [2], [2]])
    catalog = replace(problem.catalog, attributes=(Attribute("brand", ["Adidas", "Nike", "Puma"], brands),))
    own = Rows.from_lists([[], [0, 2], [4, 6], [1, 3, 5, 7, 8], []])
    labels = Labels.named(["All", "Men", "Sport", "Women", "Empty"])
    return replace(problem, catalog=catalog, existing=Tree.assemble([-1, 0, 1, 0, 0], own, 9, labels))


def listed(sets):
    return {text: products.tolist() for text, products in zip(sets.texts, sets.products, strict=True)}


def test_common_values_of_attributes_that_are_not_barred_are_candidates(problem):
    found = attribute_candidates(problem.catalog, Importance())
    assert listed(found) == {"brand: Nike": [2, 3, 4, 5], "brand: Puma": [6, 7, 8]}
    assert not len(attribute_candidates(problem.catalog, Importance(barred=("brand",))))


def test_existing_categories_with_products_are_candidates(problem):
    expected = {"Men": [0, 2, 4, 6], "Men > Sport": [4, 6], "Women": [1, 3, 5, 7, 8]}
    assert listed(existing_candidates(problem.existing)) == expected


def test_staying_close_leaves_out_catch_all_categories(problem):
    existing = problem.existing.relabelled(names=np.array(["All", "Other", "Sport", "Women", "Empty"], object))
    sets = with_candidates(replace(problem, existing=existing), BuildSettings(stay_close=0.5)).sets
    assert sets.texts[sets.sources == Source.EXISTING].tolist() == ["Other > Sport", "Women"]


def test_each_source_gets_its_share_of_the_weight(problem):
    sets = with_candidates(problem, BuildSettings(attribute_share=0.2, stay_close=0.3)).sets
    assert [sets.weights[sets.sources == source].sum() for source in Source] == pytest.approx([2.5, 1, 1.5, 0])


def test_without_a_share_or_a_source_the_problem_is_unchanged(problem):
    assert with_candidates(problem, BuildSettings()) is problem
    bare = shirts()
    assert with_candidates(bare, BuildSettings(attribute_share=0.2, stay_close=0.3)) is bare


def test_shares_past_the_whole_are_refused(problem):
    with pytest.raises(Refused, match="add up"):
        with_candidates(problem, BuildSettings(attribute_share=0.6, stay_close=0.6))


@pytest.mark.parametrize(("stay_close", "kept"), [(0.1, False), (0.9, True)])
def test_staying_close_keeps_todays_categories_and_their_names(problem, stay_close, kept):
    built = build(problem, BuildSettings(algorithm="ctcr", similarity="exact", stay_close=stay_close))
    assert ({0, 2, 4, 6} in members(built.tree)) == kept
    assert ("Sport" in built.tree.labels.names) == kept
    assert not built.optimal
