import json
from itertools import pairwise

import numpy as np

from algorithms.arrays import objects
from algorithms.editing import edits
from algorithms.editing.patches import Patch, patched
from algorithms.rules import Rule
from taxonomy_app.files.arrays import pack, unpack
from tests.algorithms.editing.shops import assert_same, tree_of
from tests.oracles import random_tree

WIDE = tree_of({"": []} | {f"Aisle {n}": [n] for n in range(400)})


def stored(patch):
    return unpack(pack(patch))


def unrelated_tree(rng):
    tree = random_tree(rng, categories=rng.integers(1, 9), branches=rng.integers(1, 4))
    rules = objects(rng.choice([None, Rule("size", values=("S", "M")), Rule("price", "range", high=5.0)], len(tree)))
    return tree.relabelled(ids=rng.permutation(12)[: len(tree)], rules=rules, typed=rng.random(len(tree)) < 0.5)


def test_stored_patches_lead_from_any_tree_to_any_other():
    rng = np.random.default_rng(0)
    trees = [unrelated_tree(rng) for _ in range(60)]
    patches = [stored(Patch.between(old, new)) for old, new in pairwise(trees)]
    for start, stop in np.sort(rng.integers(len(trees), size=(150, 2))):
        assert_same(patched(trees[start], patches[start:stop]), trees[stop])


def test_a_rename_takes_tens_of_bytes():
    patch = Patch.between(WIDE, edits.rename(WIDE, 7, "Boots"))
    assert len(json.dumps(vars(patch))) < 100


def test_reordering_the_last_of_400_siblings_leaves_the_others_out():
    reordered = edits.reorder(WIDE, 401, 0)
    patch = Patch.between(WIDE, reordered)
    assert patch.size == 2
    assert_same(patched(WIDE, [patch]), reordered)


def test_equal_trees_have_an_empty_patch():
    assert Patch.between(WIDE, edits.reorder(WIDE, 2, 0)).size == 0
