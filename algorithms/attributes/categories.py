"""Turning a grown forest into categories: their rules, their names, and their place in a tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from algorithms.arrays import Ints, Longs, Objects, Rows, flags_of, objects
from algorithms.attributes.growth import Forest
from algorithms.attributes.table import Table, column_of
from algorithms.catalog import Attribute, Catalog
from algorithms.rules import Rule, rule_name
from algorithms.tree import Labels, Tree


def link_labels(
    forest: Forest, table: Table, attributes: Sequence[Attribute], catalog: Catalog, first_id: int
) -> Labels:
    """The rule and name of every node but the roots."""
    values, nodes = _Values(table, attributes), np.flatnonzero(forest.parent >= 0)
    alone = ~(values.is_other | values.is_range)[forest.leaders[nodes]]

    # Links to one value share their rule and name, since there may be millions.
    used = np.flatnonzero(flags_of(forest.leaders[nodes[alone]], len(values.texts)))
    rules, names = np.empty((2, len(values.texts)), object)
    rules[used] = objects(map(values.rule, used.tolist()))
    names[used] = objects(rule_name(rule, catalog) for rule in rules[used])
    rules, names = rules[forest.leaders], names[forest.leaders]

    # A range or an "other" link depends on its siblings. Parents come first, so their own rules are known by then.
    children = Rows.from_pairs(forest.parent[nodes], nodes, len(forest.parent))
    name_of = cache(lambda rule: rule_name(rule, catalog))
    for parent in np.unique(forest.parent[nodes[~alone]]).tolist():
        links = children[parent][np.argsort(forest.leaders[children[parent]])]
        links = links[~values.is_missing[forest.leaders[links]]]
        attribute = values.attributes[forest.leaders[links[0]]]
        if values.is_range[forest.leaders[links[0]]]:
            low, high = _enclosing_range(attribute, parent, forest.parent, rules)
            cuts = [low, *forest.lows[links[1:]].tolist(), high]
            rules[links] = objects(Rule(attribute, "range", (), *ends) for ends in pairwise(cuts))
        else:
            links, listed = links[-1:], values.texts[forest.leaders[links[:-1]]]
            rules[links] = Rule(attribute, "other", tuple(listed))
        names[links] = objects(map(name_of, rules[links]))
    return replace(Labels.named(names[nodes], first_id), rules=rules[nodes])


class _Values:
    """What each of a table's value numbers stands for."""

    def __init__(self, table: Table, attributes: Sequence[Attribute]) -> None:
        counts = np.diff(table.first)
        self.attributes = np.repeat(objects(attribute.name for attribute in attributes), counts)
        self.texts = np.concatenate([np.append(column_of(attribute).texts, ("", "")) for attribute in attributes])
        self.is_other, self.is_missing = (flags_of(table.first[1:] - back, len(self.texts)) for back in (2, 1))
        self.is_range = np.repeat(table.ranged, counts) & ~self.is_missing

    def rule(self, value: int) -> Rule:
        attribute = self.attributes[value]
        return Rule(attribute, "missing") if self.is_missing[value] else Rule(attribute, values=(self.texts[value],))


def _enclosing_range(attribute: str, node: int, parent: Longs, rules: Objects) -> tuple[float | None, float | None]:
    """So that the first link under "$20 to $50" is "$20 to $30", not "Under $30"."""
    while parent[node] >= 0:
        if rules[node].attribute == attribute:
            return rules[node].low, rules[node].high
        node = parent[node]
    return None, None


def attach(tree: Tree, roots: Longs, forest: Forest, labels: Labels, products: Ints) -> Tree:
    """Hang a forest beneath these categories. Its rows, which are these products, replace the categories' own."""
    position = np.concatenate((roots, np.arange(len(tree), len(tree) + len(labels.ids))))
    kept = tree.own.keep(np.repeat(~flags_of(roots, len(tree)), tree.own.sizes))
    parent = np.concatenate((tree.parent, position[forest.parent[len(roots) :]]))
    own = Rows.from_pairs(
        np.concatenate((kept.owners(), position[forest.homes])), np.concatenate((kept.values, products)), len(parent)
    )
    rank = np.concatenate((np.full(len(tree), -1), forest.leaders[len(roots) :]))
    return Tree.assemble(parent, own, tree.product_count, tree.labels + labels, rank)
