from dataclasses import replace

import numpy as np

from algorithms.arrays import Rows, objects
from algorithms.catalog import Attribute, Catalog
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.publishing.carry import carry_over
from algorithms.rules import Rule
from algorithms.settings import Yardstick
from algorithms.tree import Labels, Lock, Tree
from tests.oracles import random_tree

OLD = {"d1": "Acme Cordless Drill", "d2": "Borel Hammer Drill", "l1": "Oak Table Lamp", "l2": "Brass Floor Lamp"}
TREE = Tree.assemble([-1, 0, 0], Rows.from_lists([[], [0, 1], [2, 3]]), 4, Labels.named(["All", "Drills", "Lamps"]))


def catalog_of(titles):
    return replace(Catalog.of_ids(list(titles)), titles=list(titles.values()))


def placed(carried):
    names = carried.tree.labels.names[[carried.tree.position(category) for category in carried.categories]]
    return list(zip(names, carried.reasons, carried.doubtful, strict=True))


def test_products_keep_their_homes_by_id_and_the_retired_are_listed():
    rng = np.random.default_rng(0)
    ids = [f"P{number}" for number in range(12)]
    for _ in range(50):
        tree = random_tree(rng, branches=2)
        newer = [f"P{number}" for number in rng.permutation(16)[: rng.integers(1, 16)]]
        carried = carry_over(tree, ids, Catalog.of_ids(newer), yardstick=Yardstick(max_branches=2))
        carried.tree.validate()
        assert carried.retired == [product for product in ids if product not in newer]
        assert [newer[product] for product in carried.products] == [each for each in newer if each not in ids]
        for product in set(ids) & set(newer):
            assert carried.tree.homes[newer.index(product)].tolist() == tree.homes[ids.index(product)].tolist()


def test_a_new_product_joins_those_with_titles_like_its_own_or_waits_for_review():
    carried = carry_over(TREE, list(OLD), catalog_of(OLD | {"n1": "Borel Cordless Drill", "n2": "Garden Hose"}))
    assert placed(carried) == [("Drills", "title", False), ("All", "none", True)]


def test_the_heaviest_covered_search_outranks_the_title():
    sets = Sets.of(["lighting", "tools"], Rows.from_lists([[2, 3, 4], [0, 1, 4]]), [9, 1])
    carried = carry_over(TREE, list(OLD), catalog_of(OLD | {"n": "Acme Cordless Drill"}), sets)
    assert placed(carried) == [("Lamps", "searches", False)]


def test_a_new_product_that_would_break_a_cover_stays_beside_it():
    tree = Tree.assemble(
        [-1, 0, 1, 0], Rows.from_lists([[], [], [0, 1], [2, 3]]), 4, Labels.named(["All", "Tools", "Drills", "Lamps"])
    )
    catalog = catalog_of(OLD | {"n": "Acme Cordless Drill"})
    assert placed(carry_over(tree, list(OLD), catalog)) == [("Drills", "title", False)]
    sets = Sets.of(["drills"], Rows.from_lists([[0, 1]]))
    assert placed(carry_over(tree, list(OLD), catalog, sets)) == [("Tools", "title", True)]


def test_new_products_are_shared_out_so_that_a_lighter_cover_holds_too():
    titles = {f"d{n}": "Drill" for n in range(8)} | {"l1": "Lamp", "l2": "Lamp"}
    tree = Tree.assemble([-1, 0, 0], Rows.from_lists([[], range(8), [8, 9]]), 10, TREE.labels)
    sets = Sets.of(["tools", "lighting"], Rows.from_lists([[*range(8), 10, 11], [8, 9, 10]]), [9, 1])
    carried = carry_over(tree, list(titles), catalog_of(titles | {"n1": "Drill", "n2": "Drill"}), sets)
    assert placed(carried) == [("Lamps", "searches", False), ("Drills", "searches", False)]
    assert measure(carried.tree, sets, Yardstick()).score == 1


def test_a_rule_outranks_the_title():
    kind = Attribute("kind", ["tool", "light"], Rows.from_lists([[0], [0], [1], [1], [1]]))
    catalog = replace(catalog_of(OLD | {"n": "Acme Cordless Drill"}), attributes=(kind,))
    tree = TREE.relabelled(rules=objects([None, Rule("kind", values=("tool",)), Rule("kind", values=("light",))]))
    assert placed(carry_over(tree, list(OLD), catalog)) == [("Lamps", "rule", False)]


def test_a_new_product_waits_outside_a_locked_category():
    tree = TREE.relabelled(locks=np.array([0, Lock.CATEGORY, 0], np.int8))
    assert placed(carry_over(tree, list(OLD), catalog_of(OLD | {"n": "Acme Drill"}))) == [("All", "none", True)]
