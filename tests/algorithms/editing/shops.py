"""Small trees, written out or random, and what must hold after any change to them."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Rows, objects
from algorithms.attributes.importance import Importance
from algorithms.catalog import Attribute
from algorithms.rules import Rule, satisfied
from algorithms.tree import Labels, Tree
from tests.oracles import members, random_problem, random_tree


def tree_of(outline):
    """From {"path/of/names": own products}, parents first. The root is "", and ids count from 1 in that order."""
    paths = list(outline)
    parent = [paths.index(path.rpartition("/")[0]) if path else -1 for path in paths]
    labels = Labels.named([path.rpartition("/")[2] or "All" for path in paths])
    own = Rows.from_lists(list(outline.values()))
    return Tree.assemble(parent, own, int(own.values.max()) + 1, labels)


def outline_of(tree):
    """The reverse of `tree_of`, as a list, so that order counts."""
    paths = ["/".join(tree.labels.names[tree.path(node)[1:]]) for node in range(len(tree))]
    return [(path, own.tolist()) for path, own in zip(paths, tree.own, strict=True)]


def id_of(tree, name):
    return int(tree.labels.ids[tree.labels.names.tolist().index(name)])


def assert_same(tree, other):
    assert tree.parent.tolist() == other.parent.tolist()
    assert [own.tolist() for own in tree.own] == [own.tolist() for own in other.own]
    for name, column in tree.labels.columns().items():
        assert column.dtype == getattr(other.labels, name).dtype
        assert np.array_equal(column, getattr(other.labels, name))


def random_shop(rng, branches=1, products=12, categories=7):
    """A tree with a true rule wherever one fits, and its problem."""
    problem, tree = random_problem(rng, products), random_tree(rng, products, categories, branches)
    colours, sizes = rng.integers(2, size=products), rng.integers(3, size=(products, 1))
    attributes = (
        Attribute("colour", ["black", "red"], Rows.from_lists(colours[:, None])),
        Attribute("size", ["S", "M", "L"], Rows.from_lists(sizes)),
    )
    rules = [None if colours[list(held)].any() else Rule("colour", values=("black",)) for held in members(tree)]
    titles = [f"{attributes[0].values[colour]} shirt {n % 3}" for n, colour in enumerate(colours)]
    catalog = replace(problem.catalog, titles=titles, attributes=attributes, popularity=rng.random(products))
    problem = replace(problem, catalog=catalog, importance=Importance({"colour": {"black": 2.0, "red": 1.0}}))
    return tree.relabelled(rules=objects([None, *rules[1:]])), problem


def assert_locks_and_rules_hold(before, after, catalog):
    held_before, held_after = members(before), members(after)
    for node in np.flatnonzero(before.frozen):
        now = after.position(before.labels.ids[node])
        assert after.labels.names[now] == before.labels.names[node]
        assert after.parent_ids[now] == before.parent_ids[node]
        assert held_after[now] == held_before[node]
    for rule, held in zip(after.labels.rules, held_after, strict=True):
        assert rule is None or satisfied(rule, catalog)[list(held)].all()
