from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.build import build
from algorithms.demand.conflicts import HUB_SETS
from algorithms.demand.coverage import measure
from algorithms.demand.ctcr import ctcr_tree
from algorithms.demand.sets import Sets
from algorithms.settings import BuildSettings, Yardstick
from tests.oracles import VARIANTS, members, problem_of, random_problem, shirts


def solved(problem, **settings):
    yardstick = Yardstick(**settings)
    bounds = problem.catalog.bounds(yardstick.max_branches)
    built = ctcr_tree(problem.sets, bounds, yardstick)
    built.tree.validate(bounds)
    return built, measure(built.tree, problem.sets, yardstick)


def heaviest_laminar_family(sets):
    weighted = [(set(found), weight) for found, weight in zip(sets.products, sets.weights, strict=True)]
    return max(
        sum(weight for _, weight in family)
        for size in range(len(sets) + 1)
        for family in combinations(weighted, size)
        if all(a <= b or b <= a or not a & b for (a, _), (b, _) in combinations(family, 2))
    )


@pytest.mark.parametrize(
    ("similarity", "mode", "threshold", "best"),
    [
        ("exact", "threshold", 1, 3),
        ("perfect-recall", "threshold", 0.8, 4),
        ("jaccard", "threshold", 0.6, 5),
        ("jaccard", "threshold", 0.8, 4),
        ("jaccard", "cutoff", 0.6, 53 / 12),
        ("f1", "threshold", 0.8, 5),
        ("f1", "cutoff", 0.8, 163 / 35),
    ],
)
def test_the_shirts_get_the_best_possible_score(similarity, mode, threshold, best):
    _, coverage = solved(shirts(), similarity=similarity, mode=mode, threshold=threshold)
    assert coverage.earned.sum() == pytest.approx(best)


def test_exact_is_proven_and_equals_brute_force():
    rng = np.random.default_rng(0)
    for _ in range(80):
        problem = random_problem(rng, products=rng.integers(3, 9), searches=8)
        built, coverage = solved(problem, similarity="exact")
        assert built.optimal
        assert coverage.earned.sum() == heaviest_laminar_family(problem.sets)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_trees_are_valid_and_every_category_covers_a_set(variant):
    rng = np.random.default_rng(1)
    for _ in range(40):
        problem = random_problem(rng, products=25, searches=10)
        problem.sets.thresholds[:2] = 0.5, 1
        built, coverage = solved(problem, **variant, threshold=rng.choice([0.3, 0.6, 0.8]))
        assert coverage.covered.any()
        assert {0, *coverage.category[coverage.covered]} == set(range(len(built.tree)))


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_more_branches_never_cover_less_and_no_limit_covers_all(variant):
    rng = np.random.default_rng(2)
    for _ in range(10):
        problem = random_problem(rng, products=20, searches=9)
        catalog = replace(problem.catalog, branch_bounds=rng.integers(1, 4, 20).astype(np.int32))
        single = solved(problem, **variant)[1].score
        assert solved(replace(problem, catalog=catalog), **variant)[1].score >= single
        assert solved(problem, **variant, max_branches=2)[1].score >= single
        assert solved(problem, **variant, max_branches=0)[1].covered.all()


def test_one_products_own_bound_lifts_a_conflict():
    problem = problem_of({"left": ("abc", 1), "pair": ("ab", 1), "right": ("cde", 1), "end": ("de", 1)})
    assert solved(problem, similarity="exact")[1].score == 0.75
    problem.catalog.branch_bounds[2] = 2
    assert solved(problem, similarity="exact")[1].score == 1


def test_a_sets_own_threshold_lifts_a_conflict():
    problem = problem_of({"left": ("abcd", 2), "right": ("cdef", 1), "apart": ("uvwxyz", 1)})
    assert solved(problem, threshold=1)[1].covered.tolist() == [True, False, True]
    problem.sets.thresholds[1] = 0.5
    assert solved(problem, threshold=1)[1].covered.all()


def test_an_intermediate_category_covers_the_set_that_lost_its_duplicates():
    problem = problem_of({"q1": ("cf", 2), "q2": ("abcde", 1), "q3": ("ab", 3), "apart": ("wxyz", 1)})
    problem.sets.thresholds[2] = 0.5
    problem.sets.weights[1] = 0.1
    built, coverage = solved(problem, threshold=0.6)
    assert coverage.covered.all()
    assert built.tree.depth.max() == 2


def test_categories_are_named_and_unclaimed_products_get_their_own():
    problem = shirts()
    tree = build(problem, BuildSettings(algorithm="ctcr", similarity="exact")).tree
    held = ["".join(problem.catalog.ids[product] for product in sorted(products)) for products in members(tree)]
    named = dict(zip(held, map(str.lower, tree.labels.names), strict=True))
    assert named == {"abcdefghi": "all products", "abcde": "black shirt", "ab": named["ab"], "fghi": "other products"}
    assert "adidas" in named["ab"]


def test_a_limit_that_costs_a_cover_costs_the_proof():
    settings = BuildSettings(algorithm="ctcr", similarity="exact")
    assert build(shirts(), settings).optimal
    limited = build(shirts(), replace(settings, max_depth=1))
    assert limited.tree.depth.max() == 1
    assert not limited.optimal


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_odd_sets_change_nothing(variant):
    plain = shirts()
    odd = Sets.of(["everything", "nothing", "unwanted"], Rows.from_lists([range(9), [], [0, 8]]), [7, 7, 0])
    copies = replace(plain.sets, weights=plain.sets.weights / 1024).take(np.tile(np.arange(4), 1024))
    built, _ = solved(replace(plain, sets=odd + copies), **variant)
    assert members(built.tree) == members(solved(plain, **variant)[0].tree)


def test_no_sets_give_a_root_alone():
    assert len(build(replace(shirts(), sets=Sets.none()), BuildSettings(algorithm="ctcr")).tree) == 1


def test_a_product_in_very_many_sets_gives_a_valid_tree_and_no_proof():
    problem = problem_of({f"search {n}": (["hub", f"own {n}"], 1 + n) for n in range(HUB_SETS + 1)})
    built, coverage = solved(problem, similarity="exact")
    assert np.flatnonzero(coverage.covered).tolist() == [HUB_SETS]
    assert not built.optimal
