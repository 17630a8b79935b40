from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.catalog import Attribute, Catalog
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.problem import Problem
from algorithms.publishing.finish import finish, label
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Lock, Tree
from tests.oracles import VARIANTS, members, random_tree

WORDS = ["Acme", "Borel", "Cordless", "Oak", "Drill", "Saw", "Lamp", "Rug", "with", "-", "Black", "(2-Pack)"]


def settings_of(**values):
    return BuildSettings(**values).resolved(has_searches=True)


def unnamed(tree):
    return tree.relabelled(names=np.full(len(tree), "", object))


def random_case(rng, products=150):
    """A tree with wide and deep parts, a third of its products in the root, and searches near its categories."""
    count = rng.integers(1, 70)
    parent = [-1] + [rng.choice([0, node - 1, rng.integers(node)]) for node in range(1, count)]
    shell = Tree.assemble(parent, Rows.from_lists([[]] * count), products)
    placed = rng.integers(products, size=products) if rng.random() < 0.3 else rng.permutation(products)[:100]
    tree = unnamed(shell.with_homes(rng.integers(count, size=len(placed)), placed))
    found = [[*tree.products(node), *rng.integers(products, size=rng.integers(2))] for node in range(count)]
    texts = [" ".join(rng.choice(WORDS, 2)).lower() for _ in found]
    sets = Sets.of(texts, Rows.from_lists(found), rng.integers(0, 9, count))
    catalog = Catalog.of_ids([f"P{number}" for number in range(products)])
    if rng.random() < 0.7:
        brand = Attribute("brand", WORDS[:3], Rows.from_lists(rng.integers(3, size=(products, 1))))
        titles = [" ".join(rng.choice(WORDS, rng.integers(5))) for _ in range(products)]
        catalog = replace(catalog, titles=titles, attributes=(brand,))
    return tree, Problem(catalog, sets, random_tree(rng, products) if rng.random() < 0.4 else None)


def random_limits(rng):
    return {
        "max_depth": rng.choice([0, 1, 2, 3, 5, 8]),
        "max_children": rng.choice([0, 1, 2, 3, 5, 30]),
        "min_products": rng.choice([0, 1, 1, 4, 40]),
        "max_categories": rng.choice([0, 0, 0, 1, 5, 25]),
        "page_size": rng.choice([1, 3, 24]),
    }


@pytest.mark.parametrize("step", [finish, label])
def test_any_tree_ends_within_any_limits_and_named(step):
    rng = np.random.default_rng(0)
    for _ in range(250):
        tree, problem = random_case(rng)
        settings = settings_of(**{name: int(value) for name, value in random_limits(rng).items()})
        done = step(tree, problem, settings)
        done.validate(np.maximum(tree.homes.sizes, 1))
        assert done.depth.max() <= (settings.max_depth or np.inf)
        assert done.children.sizes.max() <= (settings.max_children or np.inf)
        assert len(done) <= (settings.max_categories or np.inf)
        assert done.sizes.min() >= settings.min_products
        assert all(done.labels.names)
        assert max(Counter(zip(done.parent, map(str.casefold, done.labels.names), strict=True)).values()) == 1


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_no_search_earns_less_where_depth_is_free(variant):
    rng = np.random.default_rng(1)
    for _ in range(40):
        tree, problem = random_case(rng)
        settings = settings_of(**variant, threshold=0.6, max_depth=0, max_children=4, page_size=2)
        before, after = (measure(each, problem.sets, settings) for each in (tree, finish(tree, problem, settings)))
        assert (after.earned >= before.earned - 1e-12).all()


def test_locked_categories_keep_name_parent_and_products_whatever_the_limits():
    rng = np.random.default_rng(2)
    for _ in range(150):
        tree, problem = random_case(rng)
        locks = rng.choice(list(Lock), len(tree), p=[0.9, 0.07, 0.03]).astype(np.int8)
        tree = tree.relabelled(locks=locks)
        tree = tree.relabelled(names=np.where(tree.frozen, "Mine", "").astype(object))
        done = finish(tree, problem, settings_of(**{name: int(value) for name, value in random_limits(rng).items()}))
        before, after = members(tree), members(done)
        for node in np.flatnonzero(tree.frozen[1:]) + 1:
            now = done.position(tree.labels.ids[node])
            assert (done.labels.names[now], after[now]) == ("Mine", before[node])
            assert done.labels.ids[done.parent[now]] == tree.labels.ids[tree.parent[node]]


def test_the_same_input_gives_the_same_tree():
    tree, problem = random_case(np.random.default_rng(3))
    first, second = (finish(tree, problem, settings_of(max_children=3)) for _ in range(2))
    assert (first.labels.names.tolist(), members(first)) == (second.labels.names.tolist(), members(second))


def shop(titles, searches, covers):
    """A catalog, searches as {text: (products, weight)}, and a flat tree of the given product lists."""
    catalog = replace(Catalog.of_ids([str(number) for number in range(len(titles))]), titles=titles)
    found, weights = zip(*searches.values(), strict=True)
    shell = Tree.assemble([-1] + [ROOT] * len(covers), Rows.from_lists([[]] * (len(covers) + 1)), len(titles))
    held = Rows.from_lists([[], *covers])
    problem = Problem(catalog, Sets.of(list(searches), Rows.from_lists(found), weights))
    return unnamed(shell.with_homes(held.owners(), held.values)), problem


def paths(tree):
    return {" > ".join(tree.labels.names[tree.path(node)[1:]]): tree.own[node].tolist() for node in range(len(tree))}


def test_a_tight_limit_gives_up_the_lightest_covers():
    searches = {text: ([number], weight) for number, (text, weight) in enumerate({"a": 2, "b": 9, "c": 5}.items())}
    tree, problem = shop([""] * 4, searches, [[0], [1], [2]])
    for limits in ({"max_depth": 1, "max_children": 2}, {"max_categories": 3}):
        assert list(paths(label(tree, problem, settings_of(**limits)))) == ["", "B", "C"]


def test_a_category_takes_the_heaviest_search_spelled_as_the_titles_spell_it():
    searches = {"television": ([0, 1], 1), "lg  tvs for ipad": ([0, 1], 5)}
    tree, problem = shop(["LG TV", "LG TV", "iPad"], searches, [[0, 1]])
    assert "LG TVs for iPad" in paths(finish(tree, problem, settings_of()))


def test_leftovers_join_the_category_that_they_fit_until_its_slack_is_spent():
    titles = ["Acme Drill"] * 10 + ["Acme Drill Bit", "Borel Drill"]
    tree, problem = shop(titles, {"acme drill": (list(range(4)), 1)}, [list(range(4))])
    assert paths(finish(tree, problem, settings_of()))["Acme Drills"] == [0, 1, 2, 3, 4]


def test_leftovers_are_subdivided_by_what_they_are():
    titles = ["Oak Table with Drawer"] * 20 + ["Borel - Desk Lamp - Black"] * 15 + ["Acme Drill"]
    tree, problem = shop(titles, {"drill": ([35], 1)}, [[35]])
    expected = {"": [], "Drills": [35], "Oak Tables": list(range(20)), "Desk Lamps": list(range(20, 35))}
    assert paths(finish(tree, problem, settings_of())) == expected


def test_a_wide_level_is_grouped_by_what_the_searches_are_about():
    texts = ["red lamp", "red saw", "tall lamp", "small saw", "old lamp", "new saw"]
    searches = {text: ([number], 9 - number) for number, text in enumerate(texts)}
    tree, problem = shop([""] * 6, searches, [[number] for number in range(6)])
    done = finish(tree, problem, settings_of(max_children=3))
    assert {done.labels.names[node]: done.products(node).tolist() for node in done.children[ROOT]} == {
        "Lamp": [0, 2, 4],
        "Saw": [1, 3, 5],
    }


def test_many_kinds_are_grouped_into_departments_by_the_words_that_they_share():
    departments = {"Acme Cordless": ["Drill", "Saw", "Sander"], "Borel Oak": ["Table", "Chair", "Desk"]}
    titles = [f"{kind} for {words}" for words, kinds in departments.items() for kind in kinds] * 10
    _, problem = shop(titles, {"nothing": ([], 1)}, [[]])
    done = finish(Tree.flat(len(titles)), problem, settings_of(max_children=3))
    assert done.labels.names[done.children[ROOT]].tolist() == ["Drills, Saws & Sanders", "Tables, Chairs & Desks"]


def test_an_endless_list_of_one_kind_is_cut_by_alphabet():
    titles = [f"{letter}{number} - DVD" for letter in "ABCDEF" for number in range(4)]
    _, problem = shop(titles, {"nothing": ([], 1)}, [[]])
    done = finish(Tree.flat(len(titles)), problem, settings_of(page_size=1, max_children=3))
    assert done.labels.names[1:].tolist() == ["All products: A–B", "All products: C–D", "All products: E–F"]


def test_thousands_of_equal_categories_fit_any_width():
    count = 3000
    tree, problem = shop([""] * count, {"same": ([0], 1)}, [[number] for number in range(count)])
    done = label(tree, problem, settings_of(max_depth=0))
    assert done.children.sizes.max() <= 30
    assert set(tree.labels.ids) <= set(done.labels.ids)


def built(titles, searches, brands=None, **limits):
    """The finished tree in which each search is covered by the titles that have its words."""
    found = {text: [n for n, title in enumerate(titles) if text in title.lower()] for text in searches}
    tree, problem = shop(titles, {text: (products, 1) for text, products in found.items()}, list(found.values()))
    if brands:
        of_product = Rows.from_lists([[n for n, brand in enumerate(brands) if brand in title] for title in titles])
        catalog = replace(problem.catalog, attributes=(Attribute("brand", brands, of_product),))
        problem = replace(problem, catalog=catalog)
    done = finish(tree, problem, settings_of(**limits))
    assert measure(done, problem.sets, settings_of()).score == 1
    return paths(done)


KINDS = ["Drill", "Lamp", "Rug", "Kettle"]
STOCK = [f"Plain {kind} for Home" for kind in KINDS] * 20


@pytest.mark.parametrize(
    ("search", "titles", "name"),
    [
        ("cooktop", ["Gas Cooktop with Grate"] * 3, "Cooktops"),
        ("hello", [f"Hello Kitty {kind}" for kind in KINDS], "Hello Kitty"),
        ("4 quart", ["Acme 4 Quart Cooker with Lid"] * 3, "4 Quart Cookers"),
        ("systems phones", ["Cordless Phone System with Speaker"] * 3, "Phone Systems"),
        ("audio audio cables", ["Audio Cable for TV"] * 3, "Audio Cables"),
        ("duran duran", ["Duran Duran"] * 3, "Duran Duran"),
        ("kitchen fauet", ["Kitchen Faucet"] * 3, "Kitchen Faucets"),
        ("qwzrt kitchen faucet", ["Kitchen Faucet"] * 3, "Kitchen Faucets"),
        ("rug faucet", ["Kitchen Faucet"] * 3, "Rug Faucets"),
        ("ranges electric", ["Acme Electric Range with Timer"] * 3, "Electric Ranges"),
        ("bunk bed ladder", ["Bunk Bed with Ladder"] * 3, "Bunk Bed Ladder"),
        ("wireless headphones wireless", ["Wireless Headphones"] * 3, "Wireless Headphones"),
        ("men shirt", ["Acme Men Linen Shirt"] * 3, "Men's Shirts"),
        ("36 in vanity", ["Acme 36 in. Vanity"] * 3, "36 Inch Vanities"),
        ("fan with light", ["Acme Fan Light"] * 3, "Fan with Light"),
        ("gifts", ["Gas Cooktop with Grate"] * 3, "Gifts"),
    ],
)
def test_the_titles_complete_the_name_that_a_search_gives(search, titles, name):
    everything = list(range(len(titles)))
    tree, problem = shop([*titles, "Rug"], {search: (everything, 1)}, [everything])
    assert list(paths(finish(tree, problem, settings_of()))) == ["", name, "More Products"]


@pytest.mark.parametrize("has_column", [True, False])
def test_brands_and_themes_that_cut_across_kinds_are_kept_out_of_the_departments(has_column):
    brands, themes = ["Acme", "Borel", "Corin"], ["Orange", "Tested"]
    titles = [f"{brand} - {kind}" for brand in brands for kind in KINDS]
    titles += [f"{kind} in {theme}" for theme in themes for kind in KINDS]
    found = built(STOCK + titles, [name.lower() for name in brands + themes], brands if has_column else None)
    assert {path for path in found if " > " in path} == {
        *(f"Shop by Brand > {brand}" for brand in brands),
        *(f"Popular Searches > {theme}" for theme in themes),
    }


def test_a_long_listing_of_a_search_is_subdivided_and_keeps_its_cover():
    found = built(STOCK + [f"Acme {kind} for Home" for kind in KINDS] * 10, ["acme"], page_size=4)
    assert [len(found[f"Acme > Acme {kind}s"]) for kind in KINDS] == [10] * 4


def test_kinds_that_are_like_no_other_are_not_forced_into_a_department():
    titles = [f"Acme Cordless {kind}" for kind in ("Drill", "Saw", "Sander")] * 40
    titles += ["Borel Fridge", "Corin Spindle", "Dunmore Pillow", "Elwick Tripod", "Farrow Toothbrush"] * 6
    _, problem = shop([f"{title} with {number}" for number, title in enumerate(titles)], {"nothing": ([], 1)}, [[]])
    done = finish(Tree.flat(len(titles)), problem, settings_of(max_children=4))
    assert not any("&" in name for name in done.labels.names[done.homes.values[120:]])
    assert {done.labels.names[done.path(home)[1]] for home in done.homes.values[-4:]} >= {"More Products"}


def test_a_search_in_a_group_of_its_own_name_is_told_apart_from_it():
    titles = [f"{kind} for Home" for kind in KINDS] * 20
    tree, problem = shop(titles, {"drill": ([0, 4, 8], 1)}, [[0, 4, 8]])
    assert paths(finish(tree, problem, settings_of()))["Drills > Popular Drills"] == [0, 4, 8]


def test_a_stray_joins_the_group_whose_words_it_shares_instead_of_staying_in_the_root():
    titles = ["Acme Cordless Drill", "Borel Oak Table with Drawer"] * 15 + ["Borel Oak Stool"]
    _, problem = shop(titles, {"nothing": ([], 1)}, [[]])
    found = paths(finish(Tree.flat(len(titles)), problem, settings_of()))
    assert (found[""], found["Oak Tables"][-1]) == ([], 30)


def test_no_product_stays_in_the_root_of_a_tree_that_has_categories():
    rng = np.random.default_rng(4)
    for _ in range(100):
        tree, problem = random_case(rng)
        done = finish(tree, problem, settings_of(max_children=int(rng.choice([0, 5, 30])), max_depth=0))
        assert len(done) == 1 or not done.own.sizes[ROOT]
