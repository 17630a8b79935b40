"""Small, awkward problems under random settings give a valid tree within its limits, or a clear refusal."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms import Attribute, BuildSettings, Catalog, Problem, Refused, Sets, build, measure_tree
from algorithms.arrays import Rows
from algorithms.editing.cover import cover
from algorithms.editing.live import Live
from algorithms.editing.relocking import within_bounds
from algorithms.editing.rerun import rerun
from algorithms.settings import ALGORITHMS
from algorithms.tree import InvalidTree
from tests.algorithms.editing.shops import assert_locks_and_rules_hold
from tests.oracles import VARIANTS, members, naive_score, random_tree

WORDS = ["red", "blue", "green", "shirt", "shoe", "hat", "wool", "kids"]


def pick(rng, *options):
    return options[rng.integers(len(options))]


def any_catalog(rng):
    count = pick(rng, 0, 1, 3, 12, 30, 30, 70)
    columns = {
        "brand": [pick(rng, None, *WORDS[:4]) for _ in range(count)],
        "price": rng.integers(50, size=count).tolist(),
        "tags": [rng.choice(WORDS, rng.integers(3)).tolist() for _ in range(count)],
    }
    catalog = Catalog.of_ids(
        [f"P{n}" for n in range(count)],
        pick(rng, None, *[[" ".join(rng.choice(WORDS, 3)) for _ in range(count)]] * 3),
        pick(rng, np.zeros(count), rng.random(count), rng.integers(3, size=count)),
        [Attribute.of(name, cells) for name, cells in columns.items() if rng.random() < 0.6],
    )
    return pick(rng, catalog, catalog, replace(catalog, branch_bounds=rng.integers(4, size=count, dtype=np.int32)))


def any_searches(rng, products):
    count = pick(rng, 0, 1, 8, 8, 20)
    runs = (
        range(start, products)[: 1 + rng.integers(1 + products // 3)]
        for start in rng.integers(products + 1, size=count)
    )
    found = [pick(rng, [], range(products), rng.permutation(products)[::3], *[run] * 6) for run in runs]
    sets = Sets.of(
        [f"{rng.choice(WORDS)} {n}" for n in range(count)], Rows.from_lists(found), rng.integers(9, size=count)
    )
    return pick(rng, sets, replace(sets, thresholds=rng.choice([np.nan, 0.01, 0.6, 0.9, 1], count)))


def any_tree(rng, bounds):
    return within_bounds(random_tree(rng, len(bounds), pick(rng, 1, 5, 9, 14), pick(rng, 1, 3)), bounds)


def any_case(seed, algorithm):
    """A problem, settings, and a tree with some locks."""
    rng = np.random.default_rng(seed)
    settings = BuildSettings(
        **pick(rng, *VARIANTS),
        algorithm=algorithm,
        effort="quick",
        cores=1,
        threshold=pick(rng, 0.01, 0.5, 0.8, 1),
        max_branches=pick(rng, 1, 2, 0),
        page_size=pick(rng, 1, 3, 10),
        max_depth=pick(rng, None, 0, 1, 2, 3),
        max_children=pick(rng, None, 0, 1, 2, 4),
        min_products=pick(rng, 1, 1, 2, 5),
        max_categories=pick(rng, 0, 0, 1, 5, 10),
    )
    catalog = any_catalog(rng)
    bounds = catalog.bounds(settings.max_branches)
    problem = Problem(catalog, any_searches(rng, len(catalog)), pick(rng, None, *[any_tree(rng, bounds)] * 3))
    tree = any_tree(rng, bounds)
    locks = np.append(0, rng.choice(3, len(tree) - 1, p=[0.8, 0.12, 0.08])).astype(np.int8)
    return problem, settings.resolved(has_searches=True), tree.relabelled(locks=locks)


def just_met_by(tree, settings):
    """The limits, loosened only as far as the tree needs."""
    return replace(
        settings,
        max_depth=settings.max_depth and max(settings.max_depth, tree.depth.max()),
        max_children=settings.max_children and max(settings.max_children, tree.children.sizes.max()),
        max_categories=settings.max_categories and max(settings.max_categories, len(tree)),
        min_products=min(settings.min_products, tree.sizes.min()),
    )


def score_of_sound(tree, problem, settings):
    tree.validate(problem.catalog.bounds(settings.max_branches))
    assert tree.depth.max() <= (settings.max_depth or np.inf)
    assert tree.children.sizes.max() <= (settings.max_children or np.inf)
    assert len(tree) <= (settings.max_categories or np.inf)
    assert (tree.sizes[1:] >= settings.min_products).all()
    assert all(tree.labels.names)
    score = naive_score(members(tree), problem.sets, settings)
    assert (measure_tree(tree, problem, settings).coverage or 0) == pytest.approx(score)
    return score


def outcomes(algorithm, change, from_tree=True):
    """For each case that is not refused, which most must be: the scores before and after."""
    scores = []
    for seed in range(80):
        problem, settings, tree = any_case(seed, algorithm)
        settings = just_met_by(tree, settings) if from_tree else settings
        try:
            changed = change(problem, settings, tree)
        except InvalidTree:
            raise
        except Refused:
            continue
        if from_tree:
            assert_locks_and_rules_hold(tree, changed, problem.catalog)
        scores.append((naive_score(members(tree), problem.sets, settings), score_of_sound(changed, problem, settings)))
    assert len(scores) > 25
    return np.array(scores).T


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_build_is_sound(algorithm):
    outcomes(algorithm, lambda problem, settings, _: build(problem, settings).tree, from_tree=False)


@pytest.mark.parametrize("algorithm", ["demand", "attribute", "gencat"])
def test_a_build_from_a_tree_is_sound_and_covers_no_less(algorithm):
    before, after = outcomes(algorithm, lambda problem, settings, tree: build(problem, settings, start=tree).tree)
    assert (after >= before - 1e-9).all()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("whole", [True, False])
def test_a_re_run_is_sound_and_one_from_searches_covers_no_less(algorithm, whole):
    def run_again(problem, settings, tree):
        return rerun(tree, problem, tree.labels.ids[0 if whole else min(1, len(tree) - 1)], settings, first_id=100)

    before, after = outcomes(algorithm, run_again)
    assert algorithm != "demand" or (after >= before - 1e-9).all()


def test_covering_a_search_is_sound():
    def cover_one(problem, settings, tree):
        live = Live.of(tree, problem, settings)
        rows = np.flatnonzero(~live.coverage.covered & (problem.sets.products.sizes > 0))[:1]
        return cover(live, problem.sets.take(rows), settings, first_id=100).tree if len(rows) else tree

    outcomes("demand", cover_one)


def test_subdividing_adds_no_clicks():
    for seed in range(80):
        problem, settings, _ = any_case(seed, "demand")
        both = (replace(settings, subdivide=subdivide) for subdivide in (False, True))
        whole, split = (measure_tree(build(problem, each).tree, problem, settings) for each in both)
        assert split.clicks <= whole.clicks + 1e-9
