"""Turning a grown forest into categories: their rules, their names, and their place in a tree."""

from collections.abc import Sequence
from dataclasses import replace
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
    """For every node but the roots. Links to one value share their rule and name, since there may be millions."""
    nodes = np.flatnonzero(forest.parent >= 0)
    leaders = forest.leaders[nodes]
    attribute_of = np.repeat(np.arange(len(attributes)), np.diff(table.first))
    texts = np.concatenate([np.append(column_of(attribute).texts, ("", "")) for attribute in attributes])
    from_end = table.first[attribute_of + 1] - np.arange(len(texts))
    is_other, is_missing = from_end == 2, from_end == 1
    is_range = table.ranged[attribute_of] & ~is_missing

    def rule_of(value: int) -> Rule:
        name = attributes[attribute_of[value]].name
        return Rule(name, "missing") if is_missing[value] else Rule(name, values=(texts[value],))

    plain = ~(is_other | is_range)[leaders]
    used = np.flatnonzero(np.bincount(leaders[plain], minlength=len(texts)))
    rules, names = np.empty(len(texts), object), np.empty(len(texts), object)
    rules[used] = objects(map(rule_of, used.tolist()))
    names[used] = objects(rule_name(rule, catalog) for rule in rules[used])
    rules, names = rules[forest.leaders], names[forest.leaders]

    children = Rows.from_pairs(forest.parent[nodes], nodes, len(forest.parent))
    named: dict[Rule, str] = {}
    for parent in np.unique(forest.parent[nodes[~plain]]).tolist():
        links = children[parent][np.argsort(forest.leaders[children[parent]])]
        links = links[~is_missing[forest.leaders[links]]]
        name = attributes[attribute_of[forest.leaders[links[0]]]].name
        if is_range[forest.leaders[links[0]]]:
            low, high = _enclosing_range(name, parent, forest.parent, rules)
            cuts = [low, *forest.lows[links[1:]].tolist(), high]
            rules[links] = objects(Rule(name, "range", (), *ends) for ends in pairwise(cuts))
        else:
            links, listed = links[-1:], texts[forest.leaders[links[:-1]]]
            rules[links] = Rule(name, "other", tuple(listed))
        names[links] = objects(
            named.get(rule) or named.setdefault(rule, rule_name(rule, catalog)) for rule in rules[links]
        )
    return replace(Labels.named(names[nodes], first_id), rules=rules[nodes])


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
