import numpy as np

from algorithms.demand.assignment import assign_products
from algorithms.demand.ctcr import skeleton
from algorithms.settings import Yardstick
from tests.oracles import problem_of


def assigned(results, parents, branches=1, **settings):
    """Each set's category, as the letters of its own products."""
    problem = problem_of(results)
    shell, targets = skeleton(problem.sets, np.array(parents), len(problem.catalog))
    tree = assign_products(shell, targets, problem.catalog.bounds(branches), Yardstick(**settings))
    letters = np.array(problem.catalog.ids)
    return {text: "".join(letters[own]) for text, own in zip(targets.texts, tree.own, strict=True) if len(own)}


def test_a_product_of_one_branch_goes_to_its_lowest_set():
    assert assigned({"upper": ("abc", 1), "lower": ("bcd", 1)}, [0, 1]) == {"upper": "a", "lower": "bcd"}


def test_duplicates_go_to_the_most_weight_per_missing_product():
    results = {"heavy": ("abcx", 5), "close": ("ay", 2), "third": ("bcz", 1)}
    assert assigned(results, [0, 0, 0], threshold=1) == {"heavy": "x", "close": "ay", "third": "bcz"}


def test_a_duplicate_goes_down_the_branch_that_wants_it():
    results = {"upper": ("abcd", 9), "lower": ("ab", 1), "rival": ("ax", 2)}
    assert assigned(results, [0, 1, 0], threshold=1) == {"upper": "cd", "lower": "ab", "rival": "x"}


def test_spare_duplicates_go_where_they_add_most_similarity():
    results = {"small": ("abx", 1), "large": ("cdefx", 1)}
    assert assigned(results, [0, 0], threshold=0.5) == {"small": "abx", "large": "cdef"}


def test_a_spare_duplicate_never_uncovers_a_set():
    results = {"upper": ("ab", 1), "lower": ("abcx", 9), "rival": ("xyz", 1)}
    assert assigned(results, [0, 1, 0], threshold=0.6) == {"lower": "abc", "rival": "xyz"}


def test_a_duplicate_is_given_out_as_often_as_its_bound_allows():
    results = {"first": ("ax", 3), "second": ("bx", 2), "third": ("cx", 1)}
    assert assigned(results, [0, 0, 0], branches=2, threshold=1) == {"first": "ax", "second": "bx", "third": "c"}
