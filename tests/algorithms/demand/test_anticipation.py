from dataclasses import replace

import numpy as np
import pytest

from algorithms.build import build
from algorithms.demand.anticipation import MOST_LOST, anticipate
from algorithms.demand.coverage import measure
from algorithms.settings import BuildSettings
from algorithms.shape import limits_passed
from algorithms.tree import Lock
from tests.oracles import members, shirts
from tests.outfitter import BRANDS, COLOURS, STYLES, TYPES, outfitter, searches

SETTINGS = BuildSettings(cores=1)
PLAIN = replace(SETTINGS, anticipate=False)
LOG = "tents", "boots", "halvik tents", "corvane boots"


def score(tree, sets, yardstick=SETTINGS):
    return measure(tree, sets, yardstick).score


@pytest.mark.parametrize("effort", ["quick", "standard"])
def test_a_default_build_covers_and_names_searches_that_it_never_saw(effort):
    problem = outfitter(*LOG)
    unseen = searches(problem.catalog, "corvane tents", "solmira boots", "halvik stoves")
    built = build(problem, replace(SETTINGS, effort=effort))
    coverage = measure(built.tree, unseen, SETTINGS)
    assert coverage.covered.all()
    assert built.tree.labels.names[coverage.category].tolist() == ["Corvane Tents", "Solmira Boots", "Halvik Stoves"]
    assert built.optimal
    assert score(build(problem, replace(PLAIN, effort=effort)).tree, unseen) == 0


def test_searches_for_colours_give_a_product_type_what_they_can_spare():
    problem = outfitter("red", "blue", live=True)
    types = searches(problem.catalog, *map(str.lower, TYPES))
    plain, prepared = (build(problem, settings).tree for settings in (PLAIN, SETTINGS))
    assert score(prepared, problem.sets) == 1
    assert (score(plain, types), score(prepared, types)) == (0, 0.25)
    assert "Miscellaneous" not in prepared.labels.names


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("variant", [{}, {"similarity": "perfect-recall"}, {"mode": "cutoff"}, {"max_branches": 2}])
def test_the_uploaded_searches_lose_next_to_nothing(seed, variant):
    rng = np.random.default_rng(seed)
    words = [word.lower() for word in BRANDS + COLOURS + STYLES]
    texts = {f"{rng.choice([*words, ''])} {rng.choice([*TYPES, ''])}".lower().strip() for _ in range(14)} - {""}
    problem = outfitter(*sorted(texts), weights=rng.lognormal(0, 2, len(texts)), live=True)
    settings = replace(SETTINGS, seed=seed, **variant)
    plain, prepared = (build(problem, replace(settings, anticipate=on)).tree for on in (False, True))
    assert score(prepared, problem.sets, settings) >= score(plain, problem.sets, settings) - MOST_LOST


def test_a_rearrangement_that_costs_too_much_is_dropped():
    problem = outfitter("red", "blue", live=True)
    tree = build(problem, PLAIN).tree
    prepared, _ = anticipate(tree, problem, SETTINGS, lambda sets, start: problem.existing, floor=0)
    assert score(prepared, problem.sets) == 1


def test_adding_categories_changes_no_other_and_none_in_a_locked_subtree():
    problem = outfitter(*LOG)
    tree = build(problem, PLAIN).tree
    tents = tree.labels.names == "Tents"
    tree = tree.relabelled(locks=np.where(tents, Lock.SUBTREE, Lock.NONE).astype(np.int8))
    prepared, _ = anticipate(tree, problem, SETTINGS, None, floor=0)
    kept = prepared.positions(tree.labels.ids)
    assert len(prepared) > len(tree)
    assert [members(prepared)[category] for category in kept] == members(tree)
    assert prepared.sealed.sum() == tree.sealed.sum()


@pytest.mark.parametrize("limits", [{"max_categories": 5}, {"max_depth": 2, "max_children": 2}, {"min_products": 12}])
def test_a_shape_limit_takes_the_expected_categories_first(limits):
    problem, settings = outfitter(*LOG), replace(SETTINGS, **limits).resolved(has_searches=True)
    tree = build(problem, settings).tree
    assert score(tree, problem.sets) == 1
    assert not limits_passed(tree, settings)


def test_sets_without_a_catalog_give_the_same_tree_either_way():
    plain, prepared = (build(shirts(), settings).tree for settings in (PLAIN, SETTINGS))
    assert members(plain) == members(prepared)
