"""The paper's definitions, written slowly and plainly."""

from functools import cache

import numpy as np

from algorithms.rules import satisfied
from tests.oracles import members


def naive_costs(tree, problem, m, page_size):
    """Clicks and unimportance, by walking to each product."""
    popularity, totals = problem.catalog.popularity, np.zeros(2)
    for category, own in enumerate(tree.own):
        links = [m - worth_of(rule, problem) for rule in tree.labels.rules[tree.path(category)[1:]]]
        is_product_page = len(own) == 1 and not len(tree.children[category])
        for place, product in enumerate(sorted(own, key=lambda product: -popularity[product])):
            clicks = links + [m] * (0 if is_product_page else 1 + place // page_size)
            totals += np.array([len(clicks), sum(clicks)]) * popularity[product] / len(tree.homes[product])
    return tuple(totals / popularity.sum())


def worth_of(rule, problem):
    if rule is None or rule.kind in ("other", "missing"):
        return 0
    attribute, worths = (
        problem.catalog.attribute(rule.attribute),
        problem.importance.part_worths.get(rule.attribute, {}),
    )
    return np.mean([worths.get(attribute.values[value], 0) for value in np.flatnonzero(rule.admits(attribute))])


def groups_of(attribute, products):
    groups = {}
    for product in products:
        groups.setdefault(attribute.values[attribute.of_product[product][0]], []).append(product)
    return groups


def naive_optimum(problem, m, page_size=1, levels=99):
    """The least unimportance, by trying every attribute at every node."""
    popularity, worths = problem.catalog.popularity, problem.importance.part_worths

    @cache
    def least(products, levels):
        splits = [(attribute.name, groups_of(attribute, products)) for attribute in problem.catalog.attributes]
        costs = [
            sum(
                popularity[group].sum() * (m - worths[name][value]) + least(tuple(group), levels - 1)
                for value, group in groups.items()
            )
            for name, groups in splits
            if len(groups) > 1 and levels and len(products) > page_size
        ]
        listed = sorted(popularity[list(products)], reverse=True)
        listing = sum(m * weight * (1 + place // page_size) for place, weight in enumerate(listed))
        return min(costs, default=listing if len(products) > 1 else 0)

    return least(tuple(range(len(popularity))), levels) / popularity.sum()


def nested(tree, category=0):
    """A tree of the paper as {(attribute, value): subtree or product}."""
    if not len(tree.children[category]):
        (product,) = tree.own[category]
        return int(product)
    rules = tree.labels.rules
    return {(rules[child].attribute, *rules[child].values): nested(tree, child) for child in tree.children[category]}


def naive_rebuild(node, attribute, products):
    """Steps 1 to 4 of section III-A, on a nested tree."""

    def cut_down(node, group):
        if not isinstance(node, dict):
            return node if node in group else None
        children = {link: kept for link, child in node.items() if (kept := cut_down(child, group)) is not None}
        return children if len(children) > 1 else next(iter(children.values()), None)

    return {(attribute.name, value): cut_down(node, group) for value, group in groups_of(attribute, products).items()}


def assert_rules_hold(tree, catalog):
    for rule, held in zip(tree.labels.rules, members(tree), strict=True):
        assert rule is None or satisfied(rule, catalog)[list(held)].all(), rule
