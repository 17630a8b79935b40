import numpy as np
import pytest

from algorithms.arrays import Rows
from algorithms.tree import InvalidTree, Labels, Tree
from tests.oracles import members, random_tree


def test_assembling_orders_parents_first_and_siblings_by_rank():
    labels = Labels.named(["boots", "men", "all", "women"])
    tree = Tree.assemble([1, 2, -1, 2], Rows.from_lists([[0], [], [], [1]]), 2, labels, rank=[0, 2, 0, 1])
    assert tree.labels.names.tolist() == ["all", "women", "men", "boots"]
    assert tree.parent.tolist() == [-1, 0, 0, 2]
    assert tree.homes.values.tolist() == [3, 1]


@pytest.mark.parametrize("parent", [[-1, 2, 1], [-1, -1, 0], [1, 2, 0], [-1, 0, 7]])
def test_what_is_not_a_tree_is_refused(parent):
    with pytest.raises(InvalidTree):
        Tree.assemble(parent, Rows.from_lists([[]] * 3), 0)


@pytest.mark.parametrize(
    ("own", "cause"), [([[], [], []], "no category"), ([[0], [0], []], "twice"), ([[], [0], [0]], "more branches")]
)
def test_validation_names_the_fault(own, cause):
    with pytest.raises(InvalidTree, match=cause):
        Tree.assemble([-1, 0, 0], Rows.from_lists(own), 1).validate(np.array([1]) if "more" in cause else None)


def test_sizes_and_products_match_their_definitions():
    rng = np.random.default_rng(0)
    for _ in range(100):
        tree = random_tree(rng, branches=3)
        tree.validate()
        assert tree.sizes.tolist() == [len(held) for held in members(tree)]
        assert [tree.products(node).tolist() for node in range(len(tree))] == [sorted(held) for held in members(tree)]


def test_dissolving_categories_leaves_the_others_whole():
    rng = np.random.default_rng(1)
    for _ in range(100):
        tree = random_tree(rng, branches=2)
        smaller = tree.without(rng.random(len(tree)) < 0.5)
        smaller.validate()
        before = members(tree)
        assert members(smaller) == [before[tree.position(kept)] for kept in smaller.labels.ids]
