from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import Rows, objects
from algorithms.catalog import Attribute, Catalog
from algorithms.editing import edits
from algorithms.errors import Refused
from algorithms.rules import Rule
from algorithms.tree import Lock
from tests.algorithms.editing.shops import outline_of, tree_of

ALL, MEN, BOOTS, HATS, WOMEN, BAGS = range(1, 7)
TREE = tree_of({"": [], "Men": [0], "Men/Boots": [1, 2], "Men/Hats": [3], "Women": [4], "Women/Bags": [5]})
COLOURS = Attribute("colour", ["black", "red"], Rows.from_lists([[0], [0], [0], [1], [0], [1]]))
CATALOG = replace(Catalog.of_ids(list("abcdef")), attributes=(COLOURS,))


def test_a_typed_name_is_tidied_and_marked():
    renamed = edits.rename(TREE, BOOTS, "  Work \n boots ")
    assert renamed.labels.names[renamed.labels.typed].tolist() == ["Work boots"]
    assert TREE.labels.names[2] == "Boots"


def test_a_category_moves_to_the_asked_place_among_its_new_siblings():
    moved = edits.move(TREE, CATALOG, BAGS, MEN, index=1)
    assert [path for path, _ in outline_of(moved)] == ["", "Men", "Men/Boots", "Men/Bags", "Men/Hats", "Women"]


@pytest.mark.parametrize(("index", "order"), [(0, "abc"), (1, "bac"), (2, "bca"), (9, "bca")])
def test_reordering_counts_the_other_siblings(index, order):
    tree = tree_of({"": [], "a": [0], "b": [1], "c": [2]})
    assert "".join(edits.reorder(tree, 2, index).labels.names[1:]) == order


def test_a_new_category_takes_the_given_id():
    grown = edits.add(TREE, MEN, "Belts", first_id=40, index=0)
    assert outline_of(grown)[grown.position(40)] == ("Men/Belts", [])
    assert grown.position(40) == 2


def test_deleting_hands_products_and_subcategories_to_the_parent():
    assert outline_of(edits.delete(TREE, MEN))[:4] == [("", [0]), ("Boots", [1, 2]), ("Hats", [3]), ("Women", [4])]


def test_merging_hands_them_to_the_target():
    merged = edits.merge(TREE, CATALOG, WOMEN, MEN)
    assert outline_of(merged)[1:] == [("Men", [0, 4]), ("Men/Boots", [1, 2]), ("Men/Hats", [3]), ("Men/Bags", [5])]


def test_a_split_takes_whole_subcategories_along_and_nothing_from_outside():
    split = edits.split_by_search(TREE, MEN, np.array([1, 3, 5]), "Winter", 7)
    assert outline_of(split)[1:5] == [("Men", [0]), ("Men/Boots", [2]), ("Men/Winter", [1]), ("Men/Winter/Hats", [3])]


def test_a_moved_product_keeps_its_homes_outside_the_source():
    tree = tree_of({"": [], "a": [0, 1], "b": [0], "c": []})
    assert [own for _, own in outline_of(edits.move_products(tree, CATALOG, [0], 4, source=2))] == [[], [1], [0], [0]]
    assert [own for _, own in outline_of(edits.move_products(tree, CATALOG, [0], 4))] == [[], [1], [], [0]]


@pytest.mark.parametrize(("product", "kept"), [(4, True), (5, False)])
def test_a_rule_is_dropped_only_when_it_becomes_false(product, kept):
    ruled = TREE.relabelled(rules=objects([None, None, Rule("colour", values=("black",)), None, None, None]))
    assert (edits.move_products(ruled, CATALOG, [product], BOOTS).labels.rules[2] is not None) == kept


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda: edits.move(TREE, CATALOG, MEN, BOOTS), "inside itself"),
        (lambda: edits.merge(TREE, CATALOG, MEN, MEN), "inside itself"),
        (lambda: edits.delete(TREE, ALL), "whole tree"),
        (lambda: edits.rename(TREE, 99, "Shoes"), "no category 99"),
        (lambda: edits.rename(TREE, MEN, " "), "needs a name"),
        (lambda: edits.move_products(TREE, CATALOG, [6], MEN), "catalog’s products"),
        (lambda: edits.move_products(TREE, CATALOG, [5], HATS, source=BOOTS), "not in “Boots”"),
        (lambda: edits.split_by_search(TREE, BOOTS, np.array([5]), "Bags", 7), "no product"),
        (lambda: edits.split_by_search(TREE, BOOTS, np.array([1, 2]), "Boots", 7), "every product"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(edit, cause):
    with pytest.raises(Refused, match=cause):
        edit()


@pytest.mark.parametrize(
    ("edit", "allowed_inside"),
    [
        (lambda tree: edits.rename(tree, MEN, "Gents"), False),
        (lambda tree: edits.reorder(tree, MEN, 1), False),
        (lambda tree: edits.move(tree, CATALOG, BAGS, BOOTS), False),
        (lambda tree: edits.move(tree, CATALOG, BOOTS, WOMEN), False),
        (lambda tree: edits.move_products(tree, CATALOG, [1], BAGS), False),
        (lambda tree: edits.rename(tree, BOOTS, "Shoes"), True),
        (lambda tree: edits.add(tree, MEN, "Belts", 7), True),
        (lambda tree: edits.move_products(tree, CATALOG, [1], HATS), True),
        (lambda tree: edits.merge(tree, CATALOG, HATS, BOOTS), True),
    ],
)
def test_a_category_lock_allows_only_changes_inside_it_and_a_subtree_lock_none(edit, allowed_inside):
    with pytest.raises(Refused, match="locked"):
        edit(edits.lock(TREE, MEN, Lock.SUBTREE))
    locked = edits.lock(TREE, MEN, Lock.CATEGORY)
    if allowed_inside:
        assert outline_of(edit(locked)) == outline_of(edit(TREE))
    else:
        with pytest.raises(Refused, match="locked"):
            edit(locked)
    edit(edits.lock(locked, MEN, Lock.NONE))
