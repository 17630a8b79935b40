"""What one category holds: its products, and the searches that lead to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from algorithms.arrays import Floats, Ints, Longs, flags_of
from algorithms.catalog import Catalog
from algorithms.editing.live import Live
from algorithms.errors import Refused
from algorithms.texts import Texts
from algorithms.tree import ROOT
from taxonomy_app.models import Comment, Taxonomy
from taxonomy_app.reports.outline import Place, having_words, place_of


class Product(NamedTuple):
    id: str
    title: str
    popularity: float
    homes: list[Place]


class Match(NamedTuple):
    """A search, and its most similar category."""

    text: str
    weight: float
    covered: bool
    similarity: float
    category: Place


@dataclass(frozen=True)
class ByPopularity:
    """Products, most popular first. A slice sorts only as far as it reaches, so a page of a million is quick."""

    products: Ints
    popularity: Floats

    def __len__(self) -> int:
        return len(self.products)

    def __getitem__(self, page: slice) -> Ints:
        keys, stop = -self.popularity[self.products], page.indices(len(self))[1]
        near = np.flatnonzero(keys <= (np.partition(keys, stop)[stop] if stop < len(self) else np.inf))
        return self.products[near[np.argsort(keys[near], kind="stable")[page]]]


def products_in(state: Live, node: int, words: str = "", direct: bool = False) -> Ints:
    """A category's products that have the words in their title or id. `direct` leaves out its subcategories."""
    products = state.tree.own[node] if direct else state.tree.products(node)
    catalog = state.problem.catalog
    for word in words.split():
        products = products[(Texts.of(catalog.titles).containing(word) | catalog.packed_ids.containing(word))[products]]
    return products


def describe_products(state: Live, products: Sequence[int], under: int = ROOT) -> list[Product]:
    tree, catalog = state.tree, state.problem.catalog
    return [
        Product(
            catalog.ids[product],
            catalog.titles[product],
            float(catalog.popularity[product]),
            [place_of(tree, home, under) for home in tree.homes[product].tolist()],
        )
        for product in products
    ]


def product_positions(catalog: Catalog, ids: Sequence[str]) -> Ints:
    positions = catalog.packed_ids.positions(ids)
    if (positions < 0).any():
        raise Refused(f"The catalog has no product “{ids[int(positions.argmin())]}”.")
    return np.unique(positions)


def searches_in(state: Live, node: int) -> Ints:
    """The searches whose most similar category is this one or lies beneath it: its own first, then the heaviest."""
    coverage = state.coverage
    rows = np.flatnonzero(state.tree.inside(node)[coverage.category] & (coverage.set_sizes > 0))
    covered_here = coverage.covered[rows] & (coverage.category[rows] == node)
    return rows[np.lexsort((-coverage.weights[rows], ~covered_here))].astype(np.int32)


def describe_searches(state: Live, rows: Sequence[int]) -> list[Match]:
    sets, coverage = state.problem.sets, state.coverage
    return [
        Match(
            sets.texts[row],
            float(sets.weights[row]),
            bool(coverage.covered[row]),
            float(coverage.similarity[row]),
            place_of(state.tree, int(coverage.category[row])),
        )
        for row in rows
    ]


def comments_on(taxonomy: Taxonomy, category: int) -> QuerySet[Comment]:
    return taxonomy.comments.filter(category=category).select_related("author").order_by("pk")


def shared_with(state: Live, node: int) -> Longs:
    """Per search, how many of its results a category holds."""
    return state.problem.sets.products.among(flags_of(state.tree.products(node), state.tree.product_count)).sizes


def splitting_searches(state: Live, node: int, words: str) -> list[tuple[str, int]]:
    """The searches that find a part of a category, and how large a part. Those with most demand inside come first."""
    sets, shared = state.problem.sets, shared_with(state, node)
    rows = having_words(sets.texts, words)
    rows = rows[(shared[rows] > 0) & (shared[rows] < state.tree.sizes[node])]
    rows = rows[np.argsort(-sets.weights[rows] * shared[rows] / sets.products.sizes[rows], kind="stable")]
    return list(zip(sets.texts[rows], shared[rows].tolist(), strict=True))
