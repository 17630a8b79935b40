"""A catalog as the split kernels read it: one row per place that a product takes, and one value per cell."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs, Objects, Rows, objects, offsets_of
from algorithms.attributes.importance import Importance
from algorithms.attributes.roles import value_counts
from algorithms.catalog import Attribute, Catalog
from algorithms.remembered import remembered
from algorithms.settings import BuildSettings
from algorithms.tree import Tree

_WHOLE_NUMBER = re.compile(r"(?<![\d.])\d+")
_UNLIMITED = 2**31 - 1
_REAL_PAGE = 10  # products; trees with smaller pages follow the paper's model, where single products get links
_SMALLEST = 3  # products behind a link, in a tidy tree


class Table(NamedTuple):
    """Attribute `a` owns the value numbers from `first[a]`: its values in display order, then "other" and "missing"."""

    values: Ints  # rows by attributes
    weights: Floats  # per row, above 0
    first: Longs
    ranged: Flags  # per attribute: its links are ranges of numbers
    costs: Floats  # per value, of a link to it
    numbers: Floats  # per value
    click: float  # the cost of a product or a further page
    page_size: int
    most_links: int
    tidy: bool  # menus must read well to a shopper
    fewest_rows: int  # behind a link to one value
    pinned: int = 0  # so many attributes, from the first, split before any other does
    preferred: int = 0  # the same, but only where they make a fair split


@dataclass(frozen=True, eq=False)
class Column:
    """An attribute with its values numbered in display order."""

    texts: Objects
    numbers: Floats
    rank: Ints  # per value of the attribute, its number here
    held: Rows  # as `of_product`, but each product's commonest value first

    def cells(self, products: Ints, turns: Longs) -> Ints:
        """The value that each product takes at its turn, or the number for "missing"."""
        cells, sizes = np.full(len(products), len(self.texts) + 1, np.int32), self.held.sizes[products]
        rows = np.flatnonzero(sizes)
        entries = self.held.offsets[products[rows]]
        cells[rows] = self.rank[self.held.values[entries + turns[rows] % sizes[rows] if turns.any() else entries]]
        return cells


def reading_order(text: str) -> str:
    """A sort key that ignores case, and puts "8 oz" before "12 oz"."""
    return _WHOLE_NUMBER.sub(lambda digits: digits[0].zfill(12), text.casefold())


@remembered
def column_of(attribute: Attribute) -> Column:
    texts, of_product = objects(attribute.values), attribute.of_product
    numbers = np.zeros(len(texts)) if attribute.numbers is None else attribute.numbers
    order = np.argsort(objects(map(reading_order, texts)) if attribute.numbers is None else numbers, kind="stable")
    if of_product.sizes.max(initial=0) > 1:
        commonest_first = np.lexsort((-value_counts(attribute)[of_product.values], of_product.owners()))
        of_product = Rows(of_product.offsets, of_product.values[commonest_first])
    return Column(texts[order], numbers[order], np.argsort(order).astype(np.int32), of_product)


def branch_room(tree: Tree, catalog: Catalog, settings: BuildSettings, products: Ints) -> Longs:
    """Into how many branches each home of these products may fork."""
    bounds = catalog.bounds(settings.max_branches)[products]
    return np.maximum(bounds // tree.homes.sizes[products], 1)


def places(attributes: Sequence[Attribute], products: Ints, room: Longs) -> tuple[Longs, Longs]:
    """Give a product one row for each of its values, as far as its `room` for branches goes.

    Returns each row's position in `products`, and which of the product's values it takes.
    """
    copies = np.ones(len(products), np.int64)
    if (room > 1).any():
        for attribute in attributes:
            copies = np.maximum(copies, np.minimum(attribute.of_product.sizes[products], room))
    source = np.repeat(np.arange(len(products)), copies)
    return source, np.arange(len(source)) - offsets_of(copies)[source]


def is_tidy(settings: BuildSettings) -> bool:
    """Whether the tree is meant for a real shop: it has pages, and a limit on children."""
    return bool(settings.max_children) and settings.page_size >= _REAL_PAGE


def tabulate(
    attributes: Sequence[Attribute],
    products: Ints,
    turns: Longs,
    weights: Floats,
    importance: Importance,
    settings: BuildSettings,
) -> Table:
    """Rows as `places` gives them. Links cost m minus their part-worth."""
    columns = [column_of(attribute) for attribute in attributes]
    first = offsets_of([len(column.texts) + 2 for column in columns])
    values = np.empty((len(products), len(attributes)), np.int32)
    for index, column in enumerate(columns):
        values[:, index] = column.cells(products, turns) + first[index]
    most_links = settings.max_children or _UNLIMITED
    m = float(importance.m(settings.m)) if importance.measured else 1.0
    return Table(
        values,
        weights,
        first,
        np.array([attribute.numbers is not None and len(attribute.values) > most_links for attribute in attributes]),
        np.concatenate([_link_costs(attribute, importance, m) for attribute in attributes]),
        np.concatenate([np.append(column.numbers, (np.nan, np.nan)) for column in columns]),
        m,
        settings.page_size,
        most_links,
        is_tidy(settings),
        max(_SMALLEST if is_tidy(settings) else 1, settings.min_products),
    )


def _link_costs(attribute: Attribute, importance: Importance, m: float) -> Floats:
    costs = np.full(len(attribute.values) + 2, m)
    if worths := importance.part_worths.get(attribute.name):
        costs[:-2] -= [worths.get(text, 0) for text in column_of(attribute).texts]
    return costs / importance.weights.get(attribute.name, 1)
