from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.build import build
from algorithms.catalog import Catalog
from algorithms.demand.coverage import measure
from algorithms.demand.search import regions, rounds
from algorithms.demand.sets import Sets
from algorithms.problem import Problem
from algorithms.settings import BuildSettings
from algorithms.tree import Lock
from tests.oracles import VARIANTS, best_possible_score, members, random_problem, shirts

NO_LIMITS = {"max_depth": 0, "max_children": 0}


def score(problem, start=None, **options):
    settings = BuildSettings(**{"effort": "quick"} | options)
    return measure(build(problem, settings, start=start).tree, problem.sets, settings).score


def shop(seed=0, products=600, searches=60):
    """Searches for one or two of four crossing properties, with a few results missing."""
    rng = np.random.default_rng(seed)
    properties = rng.integers([8, 5, 4, 3], size=(products, 4))
    found = []
    for example in properties[:searches]:
        named = rng.choice(4, rng.integers(1, 3), replace=False)
        found.append(
            np.flatnonzero((properties[:, named] == example[named]).all(axis=1) & (rng.random(products) > 0.05))
        )
    sets = Sets.of([f"search {n}" for n in range(searches)], Rows.from_lists(found), rng.integers(1, 50, searches))
    return Problem(Catalog.of_ids([str(n) for n in range(products)]), sets)


@pytest.fixture
def cut_into_regions(monkeypatch):
    monkeypatch.setattr(rounds, "FEWEST_PAIRS_TO_CUT", 0)
    monkeypatch.setattr(regions, "PAIRS_PER_REGION", 800)


@pytest.mark.parametrize(
    ("options", "best"),
    [
        ({"similarity": "exact"}, 3),
        ({"similarity": "perfect-recall"}, 4),
        ({"threshold": 0.6}, 5),
        ({}, 4),
        ({"mode": "cutoff", "threshold": 0.6}, 53 / 12),
        ({"similarity": "f1"}, 5),
        ({"similarity": "f1", "mode": "cutoff"}, 163 / 35),
    ],
    ids=str,
)
def test_the_papers_shirts_get_their_best_possible_score(options, best):
    assert score(shirts(), effort="standard", **options) == pytest.approx(best / 5)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_small_inputs_get_the_optimum_that_brute_force_finds(variant):
    rng = np.random.default_rng(0)
    for _ in range(10):
        problem = random_problem(rng, products=6, searches=6)
        best = best_possible_score(problem, BuildSettings(**variant))
        assert score(problem, effort="standard", **variant) == pytest.approx(best)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_no_variant_scores_below_ctcr(variant):
    problem = shop(products=200, searches=30)
    assert score(problem, effort="standard", **variant, **NO_LIMITS) >= score(problem, algorithm="ctcr", **variant)


@pytest.mark.parametrize("variant", VARIANTS[:5], ids=str)
@pytest.mark.usefixtures("cut_into_regions")
def test_the_score_shown_rises_and_the_finished_tree_earns_it(variant):
    problem, settings, shown = shop(), BuildSettings(**variant, **NO_LIMITS, effort="quick"), []
    tree = build(problem, settings, lambda stage, done, score=None: bool(score and shown.append(score))).tree
    assert shown == sorted(shown)
    assert measure(tree, problem.sets, settings).score >= shown[-1] - 1e-9 > 0


@pytest.mark.usefixtures("cut_into_regions")
def test_the_tree_does_not_depend_on_the_cores():
    one, four = (build(shop(products=300), BuildSettings(cores=cores)).tree for cores in (1, 4))
    assert members(one) == members(four)
    assert one.labels.names.tolist() == four.labels.names.tolist()


def test_a_stop_keeps_the_best_so_far():
    problem, settings, shown = shop(), BuildSettings(effort="thorough"), []

    def stop_at_once(stage, done, score=None):
        shown.extend([score] if score else [])
        return bool(shown)

    tree = build(problem, settings, stop_at_once).tree
    assert len(shown) == 1
    assert measure(tree, problem.sets, settings).score >= shown[0] - 1e-9


@pytest.mark.parametrize("options", [{"threshold": 0.6}, {"threshold": 0.8}, {"similarity": "f1"}], ids=str)
def test_a_cover_sits_only_under_a_cover_that_it_mostly_belongs_to(options):
    problem, settings = shop(), BuildSettings(**options, effort="quick")
    tree = build(problem, settings).tree
    coverage, held = measure(tree, problem.sets, settings), members(tree)
    covers = set(coverage.category[coverage.covered].tolist())
    nested = [category for category in covers if tree.parent[category] in covers - {0}]
    assert nested
    for category in nested:
        above = np.flatnonzero(coverage.covered & (coverage.category == tree.parent[category]))
        assert 2 * max(len(held[category].intersection(problem.sets.products[row])) for row in above) >= len(
            held[category]
        )


def test_a_further_branch_per_product_covers_more_and_unlimited_branches_cover_all():
    one, two, unlimited = (score(shop(), max_branches=branches) for branches in (1, 2, 0))
    assert one < two < unlimited == 1


def test_a_search_has_its_own_threshold():
    sets = Sets.of(["left", "right"], Rows.from_lists([range(10), range(5, 15)]))
    problem = Problem(Catalog.of_ids([str(n) for n in range(100)]), sets)
    assert score(problem) == 0.5
    sets.thresholds[1] = 0.5
    assert score(problem) == 1


def test_a_start_is_never_made_worse():
    problem = shop()
    start = build(problem, BuildSettings(**NO_LIMITS)).tree
    assert score(problem, start, seed=1, **NO_LIMITS) >= measure(start, problem.sets, BuildSettings()).score


@pytest.mark.parametrize("lock", [Lock.CATEGORY, Lock.SUBTREE])
def test_a_locked_category_keeps_its_name_place_and_products(lock):
    problem = shop()
    start = build(problem, BuildSettings(algorithm="ctcr")).tree
    locked = int(np.argmax(np.where(start.depth == 1, start.end - np.arange(len(start)), 0)))
    start = start.relabelled(locks=(np.arange(len(start)) == locked) * np.int8(lock))
    tree = build(problem, BuildSettings(effort="quick"), start=start).tree
    kept = range(locked, start.end[locked]) if lock == Lock.SUBTREE else [locked]
    for before in kept:
        after = tree.position(int(start.labels.ids[before]))
        assert (tree.labels.names[after], tree.parent_ids[after]) == (
            start.labels.names[before],
            start.parent_ids[before],
        )
        assert tree.products(after).tolist() == start.products(before).tolist()


def test_everything_identical_empty_and_weightless_searches_do_no_harm():
    problem = shop()
    odd = Sets.of(
        ["everything", "nothing", "unwanted", *(f"twin {n}" for n in range(5000))],
        Rows.from_lists([range(600), [], range(7), *[range(100, 140)] * 5000]),
        [10, 10, 0, *[1] * 5000],
    )
    problem = replace(problem, sets=problem.sets + odd)
    covered = measure(build(problem, BuildSettings(effort="quick")).tree, problem.sets, BuildSettings()).covered
    assert covered[-5003]
    assert covered[-5000:].all()


def test_searches_that_all_weigh_nothing_still_give_a_tree():
    problem = shop()
    problem.sets.weights[:] = 0
    assert build(problem).tree.sizes[0] == len(problem.catalog)


def test_optimal_is_claimed_only_when_proven():
    assert build(shirts(), BuildSettings(similarity="exact")).optimal
    assert build(shirts(), BuildSettings(threshold=0.6)).optimal
    assert not build(shirts()).optimal


def test_near_duplicates_count_together_although_they_outnumber_the_levels():
    found = [[product for product in range(100) if product != missed] for missed in range(20)] + [range(50, 150)]
    sets = Sets.of([f"search {n}" for n in range(21)], Rows.from_lists(found), [1] * 20 + [12])
    assert score(Problem(Catalog.of_ids([str(n) for n in range(500)]), sets)) == 20 / 32


@pytest.mark.parametrize("max_depth", [1, 2, 3])
def test_the_search_itself_keeps_to_the_levels_allowed(max_depth):
    problem, settings = shop(), BuildSettings(mode="cutoff", max_depth=max_depth, max_children=0, effort="quick")
    shown = []
    tree = build(problem, settings, lambda stage, done, score=None: bool(score and shown.append(score))).tree
    assert tree.depth.max() <= max_depth
    assert measure(tree, problem.sets, settings).score >= shown[-1] - 1e-9
