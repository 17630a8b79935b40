import math
from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.attributes import builders
from algorithms.attributes.builders import subdivide
from algorithms.attributes.importance import Importance
from algorithms.build import build
from algorithms.errors import Refused
from algorithms.metrics import measure_tree
from algorithms.problem import Problem
from algorithms.settings import BuildSettings
from algorithms.tree import Labels, Lock, Tree
from tests.algorithms.attributes.catalogs import as_published, catalog_of, messy_problem, phones, plain_problem, tires
from tests.algorithms.attributes.oracles import assert_rules_hold, groups_of, naive_optimum
from tests.oracles import members, random_problem, random_tree

ALGORITHMS = ["attribute", "attribute-exact", "gencat", "c45"]


def scored(problem, settings):
    return measure_tree(build(problem, settings).tree, problem, settings)


def top_names(tree):
    return tree.labels.names[tree.children[0]].tolist()


@pytest.mark.parametrize("algorithm", ["attribute", "attribute-exact"])
def test_the_papers_examples_reach_their_optima(algorithm):
    assert scored(phones(), as_published(algorithm, metric="clicks")).clicks == pytest.approx(470 / 215)
    assert scored(phones(), as_published(algorithm, m=6)).unimportance == pytest.approx(1710 / 215)
    assert scored(tires(), as_published(algorithm, m=10)).unimportance == pytest.approx(100.5 / 7)


@pytest.mark.parametrize("seed", range(24))
def test_the_exact_builder_equals_trying_every_tree(seed):
    problem, page_size, levels = plain_problem(np.random.default_rng(seed), 30, 5), 1 + seed % 3, [0, 2, 3, 0][seed % 4]
    settings = as_published("attribute-exact", m=8, page_size=page_size, max_depth=levels)
    built = build(problem, settings)
    assert built.optimal
    optimum = naive_optimum(problem, 8, page_size, levels or 99)
    assert measure_tree(built.tree, problem, settings).unimportance == pytest.approx(optimum)


def test_the_exact_builder_claims_nothing_that_it_did_not_prove(monkeypatch):
    problem = plain_problem(np.random.default_rng(0), 80, 8)
    assert not build(problem, as_published("attribute-exact", max_children=2)).optimal
    assert not build(replace(problem, existing=departments(["A", "B"], 80)), as_published("attribute-exact")).optimal
    monkeypatch.setitem(builders.EXACT_WORK, "standard", 1000)
    assert not build(problem, as_published("attribute-exact")).optimal
    assert scored(problem, as_published("attribute-exact")).unimportance <= scored(problem, as_published()).unimportance


@pytest.mark.parametrize("seed", range(5))
def test_c45_takes_the_largest_unweighted_gain(seed):
    problem = plain_problem(np.random.default_rng(seed), 40, 5)
    tree = build(problem, as_published("c45")).tree
    for category in np.flatnonzero(tree.children.sizes):
        left = {
            attribute.name: sum(
                len(group) * math.log(len(group)) for group in groups_of(attribute, tree.products(category)).values()
            )
            for attribute in problem.catalog.attributes
        }
        assert left[tree.labels.rules[category + 1].attribute] == pytest.approx(min(left.values()))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(10))
def test_messy_catalogs_give_true_rules_within_the_limits(algorithm, seed):
    rng = np.random.default_rng(seed)
    problem = messy_problem(rng, 150)
    if seed % 2:
        problem = replace(problem, existing=random_tree(rng, 150, 25))
    settings = BuildSettings(
        algorithm=algorithm,
        page_size=[1, 4, 10][seed % 3],
        max_depth=int(rng.integers(1, 6)),
        max_children=int(rng.integers(1, 7)),
        max_branches=int(rng.integers(3)),
        min_products=int(rng.integers(4)),
        max_categories=[0, 12][seed > 6],
    )
    tree = build(problem, settings).tree
    assert_rules_hold(tree, problem.catalog)
    assert tree.depth.max() <= settings.max_depth
    assert tree.children.sizes.max() <= settings.max_children
    assert tree.sizes.min() >= max(settings.min_products, 1)
    assert len(tree) <= (settings.max_categories or math.inf)
    assert all(len(set(tree.labels.names[children])) == len(children) for children in tree.children)


@pytest.mark.parametrize("seed", range(8))
def test_the_default_builder_is_no_worse_than_gencat(seed):
    problem = messy_problem(np.random.default_rng(seed), 300)
    settings = BuildSettings(page_size=10, max_depth=8, max_children=6, max_branches=1 + seed % 2)
    assert scored(problem, settings).unimportance <= scored(problem, replace(settings, algorithm="gencat")).unimportance


@pytest.mark.parametrize(
    ("count", "leaders", "is_split"), [(50, 0, False), (100, 0, True), (100, 9, False), (130, 9, True)]
)
def test_up_to_five_pages_stay_together_where_a_split_would_cost_more_clicks(count, leaders, is_split):
    popularity = [1000] * leaders + [1] * (count - leaders)
    catalog = catalog_of(popularity * 2, colour=[f"Colour {n % 6}" for n in range(2 * count)])
    assert (len(build(Problem(catalog, existing=departments(["Women", "Men"], 2 * count))).tree) > 3) == is_split


def test_prices_fall_into_round_ranges():
    tree = build(Problem(catalog_of(price=[n + 0.99 for n in range(50)]))).tree
    assert top_names(tree) == ["Under $20", "$20 to $30", "$30 and up"]


def test_a_range_inside_a_range_keeps_its_ends():
    tree = build(Problem(catalog_of(price=list(range(0, 400, 2)))), BuildSettings(max_children=3)).tree
    middle = tree.children[0][1]
    rules = tree.labels.rules
    assert rules[tree.children[middle][0]].low == rules[middle].low
    assert rules[tree.children[middle][-1]].high == rules[middle].high


def test_rare_and_missing_values_share_links():
    brands = ["Birch"] * 20 + ["Alder"] * 15 + ["Cedar"] * 5 + ["Elm"] * 4 + [None] * 3
    tree = build(Problem(catalog_of(brand=brands)), BuildSettings(max_children=4)).tree
    assert top_names(tree) == ["Alder", "Birch", "Other brands", "Brand not specified"]


@pytest.mark.parametrize(("max_branches", "homes"), [(1, 1), (2, 2), (0, 3)])
def test_a_product_with_several_values_forks_within_its_bound(max_branches, homes):
    catalog = catalog_of(fabric=[["Wool", "Silk", "Linen"], "Wool", "Silk", "Linen"])
    tree = build(Problem(catalog), as_published(max_branches=max_branches)).tree
    assert len(tree.homes[0]) == homes


def test_ids_and_identical_products_make_no_categories():
    catalog = catalog_of(code=[f"X{n}" for n in range(60)], maker_id=[n % 5 for n in range(60)], colour=["Red"] * 60)
    assert len(build(Problem(catalog)).tree) == 1


def grid(**importance):
    cells = {"colour": [f"Colour {n % 6}" for n in range(120)], "fit": [f"Fit {n % 5}" for n in range(120)]}
    return Problem(
        catalog_of(**cells, sleeve=[f"Sleeve {n // 60}" for n in range(120)]), importance=Importance(**importance)
    )


@pytest.mark.parametrize(
    ("importance", "first"),
    [
        ({"barred": ("colour",)}, "fit"),
        ({"weights": {"colour": 2}}, "colour"),
        ({"weights": {"fit": 2}}, "fit"),
        ({"pinned": ("sleeve",)}, "sleeve"),
        ({"part_worths": {"fit": {"Fit 0": 3}}}, "fit"),
    ],
)
def test_the_user_steers_the_top_level(importance, first):
    assert build(grid(**importance)).tree.labels.rules[1].attribute == first


def test_what_a_product_is_comes_before_what_it_is_like():
    catalog = catalog_of(colour=[f"Colour {n % 9}" for n in range(90)], product_type=["Boots", "Hats"] * 45)
    assert top_names(build(Problem(catalog)).tree) == ["Boots", "Hats"]
    assert len(top_names(build(Problem(catalog), BuildSettings(top_levels=0)).tree)) == 9


def departments(names, product_count):
    own = Rows.from_lists([[], *np.array_split(np.arange(product_count), len(names))])
    return Tree.assemble([-1] + [0] * len(names), own, product_count, Labels.named(["All", *names]))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_builders_work_beneath_fixed_top_categories(algorithm):
    start = departments(["Women", "Men"], 120).relabelled(locks=np.array([0, Lock.CATEGORY, Lock.SUBTREE], np.int8))
    tree = build(grid(), BuildSettings(algorithm=algorithm), start=start).tree
    women, men = tree.children[0]
    assert (tree.labels.ids[[women, men]] == start.labels.ids[1:]).all()
    assert (tree.products(women) == start.products(1)).all()
    assert len(tree.children[women]) > 1
    assert len(tree.children[men]) == 0


def test_todays_categories_are_the_top_unless_the_user_starts_afresh():
    problem = replace(grid(), existing=departments(["Women", "Men"], 120))
    assert top_names(build(problem).tree) == ["Women", "Men"]
    assert "Women" not in top_names(build(problem, BuildSettings(top_levels=0)).tree)


def test_a_level_that_is_too_wide_gets_an_alphabetical_index():
    problem = replace(grid(), existing=departments(["Tea", "Oil", "Jam", "Ham", "Egg", "Ale", "Nut", "Pie"], 120))
    tree = build(problem, BuildSettings(max_children=4)).tree
    assert top_names(tree) == ["Oil", "Tea", "More categories: A to H", "More categories: J to P"]


@pytest.mark.parametrize("seed", range(6))
def test_subdividing_only_adds_categories_so_it_loses_no_coverage(seed):
    rng = np.random.default_rng(seed)
    problem = replace(messy_problem(rng, 200), sets=random_problem(rng, 200).sets)
    before, settings = random_tree(rng, 200, 5, branches=2), BuildSettings(page_size=5, max_branches=4).resolved(True)
    after = subdivide(before, problem, settings)
    after.validate(problem.catalog.bounds(4))
    assert len(after) > len(before)
    assert [members(after)[after.position(old)] for old in before.labels.ids] == members(before)


def test_a_stopped_build_still_returns_a_whole_tree():
    tree = build(plain_problem(np.random.default_rng(0), 60, 5), as_published(), lambda *_: True).tree
    assert tree.own.sizes.max() == 1


def test_unimportance_needs_part_worths_and_a_larger_m():
    with pytest.raises(Refused, match="needs part-worths"):
        build(grid(), BuildSettings(metric="unimportance"))
    with pytest.raises(Refused, match="exceed every part-worth"):
        build(phones(), BuildSettings(m=5))
