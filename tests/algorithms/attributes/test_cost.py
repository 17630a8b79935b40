from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.attributes.estimate import effective_importance
from algorithms.attributes.importance import Importance
from algorithms.build import build
from algorithms.catalog import Catalog
from algorithms.demand.sets import Sets, Source
from algorithms.metrics import Metrics, measure_tree
from algorithms.problem import Problem
from algorithms.settings import BuildSettings, Yardstick
from algorithms.tree import Tree
from tests.algorithms.attributes.catalogs import catalog_of, messy_problem
from tests.algorithms.attributes.oracles import naive_costs
from tests.oracles import random_tree


@pytest.mark.parametrize(("page_size", "clicks"), [(24, 16 / 9), (2, 19 / 9)])
def test_clicks_on_the_shirts_tree(page_size, clicks):
    tree = Tree.assemble([-1, 0, 1], Rows.from_lists([[5, 6, 7, 8], [2, 3, 4], [0, 1]]), 9)
    metrics = measure_tree(tree, Problem(Catalog.of_ids(list("abcdefghi"))), Yardstick(page_size=page_size))
    assert metrics == Metrics(coverage=None, clicks=pytest.approx(clicks), unimportance=None)


@pytest.mark.parametrize("seed", range(12))
def test_costs_equal_a_walk_to_every_product(seed):
    rng = np.random.default_rng(seed)
    problem = messy_problem(rng, 60)
    settings = BuildSettings(page_size=1 + seed % 5, m=9, max_children=4, max_depth=4, max_branches=3)
    tree = build(problem, settings, start=random_tree(rng, 60, 4, branches=2)).tree
    metrics = measure_tree(tree, problem, settings)
    assert (metrics.clicks, metrics.unimportance) == pytest.approx(naive_costs(tree, problem, 9, settings.page_size))


def test_a_catalog_that_sold_nothing_counts_its_products_equally():
    problem = Problem(catalog_of([0, 0, 0, 0], colour=["Red"] * 4))
    assert measure_tree(Tree.flat(4), problem, Yardstick(page_size=2)).clicks == 1.5


def test_candidates_are_not_demand():
    searches = Sets.of(["everything"], Rows.from_lists([[0, 1, 2]]))
    candidates = Sets.of(["one"], Rows.from_lists([[0]]), source=Source.EXISTING)
    assert measure_tree(Tree.flat(3), Problem(Catalog.of_ids("abc"), searches + candidates), Yardstick()).coverage == 1


@pytest.mark.parametrize(("wanted", "m"), [(None, 6), (10, 10), (5.5, 5.5), (5, 6)])
def test_m_exceeds_every_part_worth(wanted, m):
    assert Importance({"wap": {"yes": 5}}).m(wanted) == m


def estimated(searches, importance=None):
    catalog = catalog_of(
        colour=["Blue", "Navy Blue", "Red"], style=["Boots", "Boots", "Clogs"], sale=["Yes", "No", "No"]
    )
    sets = Sets.of(list(searches), Rows.from_lists([[0]] * len(searches)), list(searches.values()))
    return effective_importance(importance or Importance(), catalog, sets)


def test_values_are_worth_more_the_more_often_searches_name_them():
    importance = estimated({"navy blue boot": 25, "BOOTS": 75, "no red": 4})
    assert importance.part_worths == {"style": {"Boots": 5}, "colour": {"Navy Blue": 2.5, "Red": 1}}
    assert importance.origin == "searches"


def test_searches_that_name_no_value_measure_nothing():
    assert not estimated({"trampoline": 3}).measured


def test_the_users_part_worths_outrank_the_estimate():
    given = replace(Importance({"colour": {"Red": 1}}), origin="entered")
    assert estimated({"blue": 3}, given) is given
