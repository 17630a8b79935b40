from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from algorithms.evaluation import Plan, cohesiveness, evaluate, halves, short_log
from algorithms.settings import BuildSettings
from algorithms.tree import Tree
from tests.oracles import members, problem_of, random_tree, shirts


def test_cohesiveness_is_the_mean_cosine_of_all_pairs():
    rng = np.random.default_rng(0)
    titles = rng.random((12, 5))
    titles /= np.linalg.norm(titles, axis=1, keepdims=True)
    titles[3] = 0
    tree = random_tree(rng, branches=2)
    judged = [held for held in members(tree)[1:] if len(held) > 1]
    means = [np.mean([titles[one] @ titles[other] for one, other in combinations(held, 2)]) for held in judged]
    expected = np.mean(means), np.average(means, weights=list(map(len, judged)))
    assert cohesiveness(tree, sparse.csr_array(titles)) == pytest.approx(expected)
    assert cohesiveness(Tree.flat(12), sparse.csr_array(titles)) == (None, None)


def test_halves_share_no_search_and_leave_out_those_without_results():
    sets = problem_of({"a": ("a", 1), "b": ("b", 1), "none": ("", 1), "c": ("c", 1), "d": ("d", 1)}).sets
    train, test = halves(sets, np.random.default_rng(0))
    assert len(train) == len(test)
    assert sorted([*train.texts, *test.texts]) == ["a", "b", "c", "d"]


def test_a_short_log_has_the_popular_searches_and_misses_rare_ones():
    results = {letter: (letter, 1) for letter in "abcdefgh"} | {"popular": ("z", 8), "none": ("", 100)}
    log = short_log(problem_of(results).sets, np.random.default_rng(0))
    assert log.weights.sum() == 9
    assert log.texts[log.weights.argmax()] == "popular"
    assert set(log.texts) < set(results) - {"none"}


def test_each_threshold_gets_a_tree_of_its_own():
    problem = replace(shirts(), existing=Tree.flat(9))
    ctcr, existing = evaluate(problem, BuildSettings(), Plan(["ctcr", "existing"], [0.6, 0.8, 1], splits=0))
    assert ctcr.by_threshold == [1, 0.8, 0.6]
    assert (ctcr.coverage, ctcr.test) == (0.8, None)
    assert existing.by_threshold == [0.2, 0, 0]


def test_held_out_searches_are_not_seen_by_the_builder():
    problem = problem_of({letter: (letter + letter.upper(), 1) for letter in "abcdefgh"})
    [outcome] = evaluate(problem, BuildSettings(), Plan(["ctcr"], []))
    assert (outcome.train, outcome.test) == (1, 0)
    assert 0 < outcome.from_short_log < 1


def test_an_algorithm_that_cannot_run_says_why_and_the_others_go_on():
    heard = []
    refused, ran = evaluate(shirts(), BuildSettings(), Plan(["ic-s", "cct"]), lambda _, done: heard.append(done))
    assert "titles" in refused.refusal
    assert ran.coverage > 0
    assert heard == sorted(heard)
    assert 0.9 < heard[-1] < 1


def test_a_shop_without_searches_is_refused():
    with pytest.raises(Refused, match="Upload searches"):
        evaluate(replace(shirts(), sets=Sets.none()), BuildSettings(), Plan(["ctcr"]))
