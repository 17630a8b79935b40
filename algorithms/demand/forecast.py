"""The searches that a log does not hold yet, told from the patterns of those that it does.

Shoppers who searched for “Halvik tents” and “Corvane jeans” follow a pattern, brand and product type, and next
quarter's will ask for other pairs.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.demand.sets import Sets, Source
from algorithms.problem import Problem
from algorithms.publishing.clues import Clues, Facet, commonest, singly
from algorithms.publishing.wording import name_key, possessive

FEWEST_PRODUCTS = 8  # in a category that nobody has searched for yet
FEWEST_SEARCHES = 2  # that make a pattern
MOST_SEARCHES = 2000  # of the heaviest, which show the patterns well enough
ALIKE = 0.75  # the Jaccard similarity at which a search asks for a value
LEAST_CHANCE = 0.02  # of turning up in a log of this length
LIVE_SHARE = 0.02  # of the demand, that each level of the live tree gets beyond its searches


class Pattern(NamedTuple):
    """One way to search, which sorts the products into sets that do not overlap."""

    sets: Sets  # those that nobody has searched for, and somebody may. Their weights are shares of the demand
    of_kind: bool  # they say what a product is, and nothing else


def patterns(problem: Problem) -> list[Pattern]:
    """The most followed first. There are none where nothing is known of the products."""
    clues, sets = Clues(problem), problem.sets
    rows = np.flatnonzero((sets.sources == Source.SEARCH) & (sets.products.sizes > 0) & (sets.weights > 0))
    searches = sets.take(rows[np.argsort(-sets.weights[rows], kind="stable")[:MOST_SEARCHES]])
    declared = [*clues.levels, *clues.types]  # by the shop, where the others are read from titles
    kinds = declared + ([clues.kind, clues.phrase] if clues.titled else [])
    if not len(searches) or not kinds:
        return []
    # The square root keeps one very popular search from passing for a habit.
    demand = np.sqrt(searches.weights) / np.sqrt(searches.weights).sum()
    asked = {facet: _asked(facet, searches) for facet in kinds}
    for kind in _shares(asked, demand):
        asked |= {facet: _asked(facet, searches) for facet in _qualified(kind, clues, kind in declared)}
    shares = _shares(asked, demand)
    shares |= {level: shares.get(level, 0) + LIVE_SHARE for level in clues.levels}
    typed, found = set(map(name_key, sets.texts[rows])), []
    for facet in sorted(shares, key=shares.__getitem__, reverse=True):
        expected = _expected(facet, shares[facet], asked[facet], 0 if facet in declared else LEAST_CHANCE / len(rows))
        if len(new := np.flatnonzero([name_key(text) not in typed for text in expected.texts])):
            found.append(Pattern(expected.take(new), facet in kinds))
    return found


def _asked(facet: Facet, searches: Sets) -> Ints:
    """Per search, the value whose products it finds, or -1."""
    results, owners = searches.products, searches.products.owners()
    found = facet.of_product[results.values]
    values = commonest(results, found, ALIKE)
    shared, sizes = np.bincount(owners, found == values[owners]), np.bincount(facet.of_product + 1)[values + 1]
    return np.where((shared >= ALIKE * (sizes + results.sizes - shared)) & (sizes >= FEWEST_PRODUCTS), values, -1)


def _shares(asked: dict[Facet, Ints], demand: Floats) -> dict[Facet, float]:
    """Each search counts for one facet: the one that explains most takes its searches, then the next."""
    shares, left = {}, demand.copy()
    while explained := {
        facet: float(left[values >= 0].sum())
        for facet, values in asked.items()
        if np.count_nonzero(left[values >= 0]) >= FEWEST_SEARCHES
    }:
        best = max(explained, key=explained.__getitem__)
        shares[best], left[asked[best] >= 0] = explained[best], 0
    return shares


def _qualified(kind: Facet, clues: Clues, is_declared: bool) -> Iterator[Facet]:
    """A kind of product after each attribute, and after the word before it in the titles: “Trail Running Shoes”."""
    for facet in clues.attributes:
        if facet not in clues.types:
            yield _joined(facet, kind)
    if clues.titled and is_declared:
        yield _joined(_word_before(kind, clues), kind)


def _word_before(kind: Facet, clues: Clues) -> Facet:
    words = clues.words
    said, titles = words.in_order.values, words.texts
    opening = words.find_all(map(kind.name, range(kind.of_product.max() + 1))).firsts()
    places = np.flatnonzero(said[1:] == np.append(opening, np.int32(-1))[kind.of_product][titles[1:]])
    places = places[(titles[places] == titles[places + 1]) & (said[places] >= 0) & (said[places + 1] >= 0)]
    places = places[words.telling[said[places]]]
    of_product = np.full(len(kind.of_product), -1, np.int32)
    of_product[titles[places]] = said[places]
    return Facet(of_product, lambda word: words.tidy(words.spellings[word]))


def _joined(qualifier: Facet, kind: Facet) -> Facet:
    both = (qualifier.of_product >= 0) & (kind.of_product >= 0)
    keys = kind.of_product[both].astype(np.int64) << 32 | qualifier.of_product[both]
    of_product = np.full(len(both), -1, np.int32)
    pairs, of_product[both] = np.unique(keys, return_inverse=True)

    def name(value: int) -> str:
        noun, adjective = kind.name(int(pairs[value] >> 32)), qualifier.name(int(pairs[value] & 0xFFFFFFFF))
        return f"{noun} ({adjective})" if ": " in adjective else possessive(f"{adjective} {noun.removeprefix('All ')}")

    return Facet(of_product, name)


def _expected(facet: Facet, share: float, asked: Ints, least_weight: float) -> Sets:
    """The share is spread over the products, since the larger sets are searched for more."""
    products = singly(facet.of_product).transposed(int(facet.of_product.max()) + 1)
    large = products.sizes >= FEWEST_PRODUCTS
    weights = share * products.sizes / max(products.sizes[large].sum(), 1)
    values = np.setdiff1d(np.flatnonzero(large & (weights >= least_weight)), asked)
    return Sets.of(list(map(facet.name, values.tolist())), products.take(values), weights[values], Source.FORECAST)
