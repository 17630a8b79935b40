"""The demo shop's search log: one quarter, day by day."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from taxonomy_app.demo.products import POSSESSIVES, Product

DAYS = np.arange("2025-10-01", "2026-01-01", dtype="datetime64[D]")
# What shoppers put before a kind of product: how often that search is made at all, and its share of the kind's count.
QUALIFIERS = {
    "audience": (0.95, 0.9),
    "style": (0.8, 0.8),
    "brand": (0.12, 0.3),
    "material": (0.1, 0.3),
    "colour": (0.03, 0.3),
}
BRAND_SEARCHES = 0.04  # a day, per product of the brand
FEWEST_RESULTS = 8


def make_log(vocabulary: dict[str, Any], products: list[Product], rng: Generator) -> Iterator[tuple[str, str, int]]:
    """Rows of date, search and count."""
    texts, means, trends = zip(*_searches(vocabulary, products, rng), strict=True)
    growth = np.array(trends) ** np.linspace(-0.5, 0.5, len(DAYS))[:, None]
    weekend = np.where(np.is_busday(DAYS), 1, 1.3)[:, None]
    counts = rng.poisson(np.array(means) * growth * weekend)
    for day, search in zip(*np.nonzero(counts), strict=True):
        yield str(DAYS[day]), texts[search].lower(), counts[day, search]


def _searches(
    vocabulary: dict[str, Any], products: list[Product], rng: Generator
) -> Iterator[tuple[str, float, float]]:
    """Each search with its mean daily count and its trend."""
    for kind in vocabulary["kinds"]:
        if kind["searches"]:
            yield from _searches_for(kind, [each for each in products if each["product type"] == kind["plural"]], rng)
    for brand, count in Counter(product["brand"] for product in products).items():
        yield brand, count * BRAND_SEARCHES, 1
    for text, mean in (vocabulary["unanswered"] | vocabulary["across"]).items():
        yield text, mean, rng.lognormal(0, 0.5)
    yield "{brand} {line}".format(**vocabulary["trap"]), 45, 3


def _searches_for(kind: dict[str, Any], products: list[Product], rng: Generator) -> Iterator[tuple[str, float, float]]:
    trend = kind.get("trend", 1)
    yield kind["plural"], kind["searches"], trend
    for column, (chance, share) in QUALIFIERS.items():
        for value, count in Counter(product[column] for product in products).items():
            if FEWEST_RESULTS <= count < len(products) and rng.random() < chance:
                mean = kind["searches"] * share * count / len(products) * rng.lognormal(0, 0.5)
                yield f"{POSSESSIVES.get(value, value)} {kind['plural']}", mean, trend * rng.lognormal(0, 0.2)
