"""Clicks (f1) and unimportance (f2) of section II-B, for any tree.

A product costs the links down to its category, one click for each earlier page of that category's own products (most
popular first), and one for the product. A childless category with one product is the product's page, which is the
paper's case. A link costs m minus its part-worth, and any other click m. Several homes share a product's popularity.
"""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints, Longs, Objects
from algorithms.attributes.importance import Importance
from algorithms.attributes.table import column_of
from algorithms.catalog import Catalog
from algorithms.compiled import kernel
from algorithms.remembered import remembered
from algorithms.rules import Rule
from algorithms.settings import Yardstick
from algorithms.tree import Tree


class Browsing(NamedTuple):
    clicks: float
    unimportance: float | None  # None without part-worths


class Traffic(NamedTuple):
    """Products, most popular first, and the share of all visits that each one gets."""

    products: Ints
    shares: Floats


def browsing_cost(tree: Tree, catalog: Catalog, importance: Importance, yardstick: Yardstick) -> Browsing:
    costs = LinkCosts(catalog, importance, yardstick)
    clicks, unimportance = total_costs(tree, traffic_of(catalog), costs, yardstick.page_size)
    return Browsing(float(clicks), float(unimportance) if importance.measured else None)


@remembered
def traffic_of(catalog: Catalog) -> Traffic:
    popularity = catalog.popularity if catalog.popularity.any() else np.ones(len(catalog))
    products = np.argsort(-popularity, kind="stable").astype(np.int32)
    return Traffic(products, popularity[products] / popularity.sum())


class LinkCosts(dict[Rule | None, float]):
    """The unimportance of a link, by its rule. A range or several values are worth their mean part-worth."""

    def __init__(self, catalog: Catalog, importance: Importance, yardstick: Yardstick) -> None:
        self.m = importance.m(yardstick.m)
        self._worths = importance.part_worths
        self._attributes = {attribute.name: attribute for attribute in catalog.attributes}
        # Per numeric attribute, its numbers and the running sums of their part-worths.
        self._running: dict[str, tuple[Floats, Floats]] = {}

    def __missing__(self, rule: Rule | None) -> float:
        self[rule] = self.m - (self._worth(rule) if rule and rule.attribute in self._worths else 0)
        return self[rule]

    def of(self, rules: Objects) -> Floats:
        if not self._worths:
            return np.full(len(rules), float(self.m))
        return np.fromiter(map(self.__getitem__, rules.tolist()), np.float64, len(rules))

    def _worth(self, rule: Rule) -> float:
        worths = self._worths[rule.attribute]
        if rule.kind == "values":
            return sum(worths.get(value, 0) for value in rule.values) / max(len(rule.values), 1)
        if rule.kind != "range" or rule.attribute not in self._attributes:
            return 0
        if rule.attribute not in self._running:
            column = column_of(self._attributes[rule.attribute])
            self._running[rule.attribute] = (
                column.numbers,
                np.cumsum([0, *(worths.get(text, 0) for text in column.texts)]),
            )
        numbers, sums = self._running[rule.attribute]
        start, stop = numbers.searchsorted(
            (-np.inf if rule.low is None else rule.low, np.inf if rule.high is None else rule.high)
        )
        return float(sums[stop] - sums[start]) / max(stop - start, 1)


def total_costs(tree: Tree, traffic: Traffic, costs: LinkCosts, page_size: int) -> Floats:
    """Clicks and unimportance from the root down, weighted by the traffic."""
    entering, listing = _clicks(tree, traffic, page_size)
    links = (entering[1:] * costs.of(tree.labels.rules[1:])).sum()
    return np.array([entering[1:].sum() + listing.sum(), links + costs.m * listing.sum()])


def clicks_beneath(tree: Tree, traffic: Traffic, page_size: int) -> Floats:
    """Per category, the clicks that its visitors make once they are in it."""
    entering, listing = _clicks(tree, traffic, page_size)
    return tree.subtree_sums(entering + listing) - entering


def _clicks(tree: Tree, traffic: Traffic, page_size: int) -> tuple[Floats, Floats]:
    """Per category, the clicks on the link to it, and those on its pages and own products."""
    visits, paging = _visits(*traffic, tree.homes.offsets, tree.homes.values, len(tree), page_size)
    is_product_page = (np.bincount(tree.parent[1:], minlength=len(tree)) == 0) & (tree.own.sizes == 1)
    return tree.subtree_sums(visits), paging + visits * ~is_product_page


@kernel
def _visits(
    products: Ints, shares: Floats, offsets: Longs, homes: Ints, category_count: int, page_size: int
) -> tuple[Floats, Floats]:
    """Per category, the share of visits that ends there, and the pages that they turn."""
    visits, paging = np.zeros(category_count), np.zeros(category_count)
    listed = np.zeros(category_count, np.int32)
    # Most products have one home, and one scattered read finds it sooner than two.
    only_home = np.empty(len(products), np.int32)
    for product in range(len(products)):
        only_home[product] = homes[offsets[product]] if offsets[product + 1] - offsets[product] == 1 else -1
    for rank in range(len(products)):
        product = products[rank]
        home = only_home[product]
        count = 1 if home >= 0 else offsets[product + 1] - offsets[product]
        for index in range(count):
            if count > 1:
                home = homes[offsets[product] + index]
            share = shares[rank] / count
            visits[home] += share
            if listed[home] >= page_size:
                paging[home] += share * (listed[home] // page_size)
            listed[home] += 1
    return visits, paging
