from collections import Counter

import numpy as np

from algorithms.catalog import Catalog
from algorithms.diff import OTHERS, adopt, diff, product_numbers
from algorithms.editing import edits
from tests.algorithms.editing.shops import id_of, tree_of
from tests.oracles import random_tree

OLD = tree_of(
    {
        "": [],
        "Men": [0],
        "Men/Boots": [1, 2, 3],
        "Men/Caps": [4],
        "Men/Hats": [5, 6],
        "Men/Odds": [7],
        "Women": [8, 9, 10, 11, 12],
        "Women/Bags": [13, 14],
    }
)
NEW = tree_of(
    {
        "": [],
        "Bags": [13, 14],
        "Women": [10, 11, 12],
        "Women/Scarves": [8, 9],
        "Men": [0, 7],
        "Men/Footwear": [1, 2, 3],
        "Men/Hats": [4, 5, 6],
        "Gifts": [],
    }
)


def test_every_kind_of_change_is_found_without_ids():
    change, old, new = diff(OLD, NEW), OLD.labels.names, NEW.labels.names
    assert new[change.added].tolist() == ["Scarves", "Gifts"]
    assert old[change.removed].tolist() == ["Caps", "Odds"]
    assert new[change.destination[change.removed]].tolist() == ["Hats", "Men"]
    assert (new[change.moved].tolist(), new[change.renamed].tolist()) == (["Bags"], ["Footwear"])
    assert old[change.merged].tolist() == ["Caps"]
    assert (new[change.split].tolist(), old[change.origin[change.split]].tolist()) == (["Scarves"], ["Women"])
    assert (change.moved_products.tolist(), change.sorted_products.tolist()) == ([4, 7], [8, 9])
    assert change.rehomed_products.tolist() == [4, 7, 8, 9]


def test_products_stay_in_a_category_that_is_folded_into_a_parent_which_held_nothing_else():
    old = tree_of({"": [], "Wallets": [], "Wallets/Wallets": [0, 1, 2, 3, 4], "Bags": [5, 6, 7]})
    change = diff(old, tree_of({"": [], "Wallets": [0, 1, 2], "Wallets/Red": [3], "Bags": [4, 5, 6, 7]}))
    assert (change.moved_products.tolist(), change.sorted_products.tolist()) == ([4], [3])


def test_a_product_that_gains_a_second_branch_has_moved():
    change = diff(tree_of({"": [], "a": [0, 1], "b": [2]}), tree_of({"": [], "a": [0, 1], "b": [1, 2]}))
    assert (change.moved_products.tolist(), change.sorted_products.tolist()) == ([1], [])


def test_codes_outrank_names_and_products():
    old = tree_of({"": [], "a": [0], "b": [1]}).relabelled(codes=np.array(["", "x", "y"], object))
    assert diff(old, old.relabelled(codes=np.array(["", "y", "x"], object))).successor.tolist() == [0, 2, 1]


def test_a_merged_parent_leads_to_its_target_and_not_to_its_own_child():
    old = tree_of({"": [], "a": [0], "a/b": [1, 2, 3], "c": [4]})
    new = edits.merge(old, Catalog.of_ids(list("vwxyz")), 2, 4)
    change = diff(old, new, related=True)
    assert new.labels.names[change.destination[change.merged]].tolist() == ["c"]


def test_homes_that_ended_and_began_match_their_definition_across_catalogs():
    rng = np.random.default_rng(0)
    before = Catalog.of_ids([f"P{n}" for n in range(12)])
    for round_ in range(100):
        after = Catalog.of_ids([f"P{n}" for n in rng.permutation(15)[:12]]) if round_ % 3 else before
        old, new = (random_tree(rng, branches=rng.integers(1, 3)) for _ in range(2))
        change = diff(old, new, related=round_ % 2, numbers=product_numbers(before, after))
        was = {(node, before.ids[product]) for node, own in enumerate(old.own) for product in own}
        now = {(node, after.ids[product]) for node, own in enumerate(new.own) for product in own}
        ended = {(node, sku) for node, sku in was if sku in after.ids and (change.successor[node], sku) not in now}
        began = {(node, sku) for node, sku in now if (change.predecessor[node], sku) not in was}
        assert {(node, before.ids[product]) for node, product in zip(*change.left, strict=True)} == ended
        assert {(node, after.ids[product]) for node, product in zip(*change.joined, strict=True)} == began
        assert min(change.destination.min(), change.origin.min()) >= 0


def test_flows_follow_products_between_top_categories():
    flows = {
        (OLD.labels.names[source], NEW.labels.names[target]): count for source, target, count in diff(OLD, NEW).flows()
    }
    assert flows == {("Men", "Men"): 8, ("Women", "Women"): 5, ("Women", "Bags"): 2}


def test_flows_beneath_a_category_lump_the_small_ones():
    sources = Counter()
    for flow in diff(OLD, NEW).flows(old_under=1, limit=2):
        sources[flow.source] += flow.products
    assert sources == {2: 3, 4: 2, OTHERS: 3}


def test_a_built_tree_adopts_ids_and_typed_names_of_survivors():
    adopted = adopt(edits.rename(OLD, id_of(OLD, "Boots"), "Work boots"), NEW, first_id=50)
    assert id_of(adopted, "Work boots") == id_of(OLD, "Boots")
    assert id_of(adopted, "Bags") == id_of(OLD, "Bags")
    assert (id_of(adopted, "Scarves"), id_of(adopted, "Gifts")) == (50, 51)
