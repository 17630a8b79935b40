"""Which columns can make categories."""

import re

import numpy as np

from algorithms.arrays import Longs
from algorithms.attributes.importance import Importance
from algorithms.catalog import Attribute, Catalog
from algorithms.remembered import remembered
from algorithms.rules import attribute_label, names_a_kind, names_an_audience

_ID_COLUMN = re.compile(r"(.* )?(id|sku|ean|upc|gtin|isbn|mpn|barcode|url|link|image)", re.IGNORECASE)
_FEW_VALUES = 30  # so few are a choice, even when each product has its own
_LONGEST_NAME = 45  # characters, on average


def usable_attributes(catalog: Catalog, importance: Importance) -> list[Attribute]:
    """Those that are neither barred nor unfit. Pinning or weighting one overrules the guess that it is unfit."""
    wanted = {*importance.pinned, *importance.weights}
    return [
        attribute
        for attribute in catalog.attributes
        if attribute.name not in importance.barred and (attribute.name in wanted or not unfitness(attribute))
    ]


def preferred(attributes: list[Attribute]) -> list[Attribute]:
    """What shoppers choose first: what a product is, coarsest first, and then whom it is for."""
    kinds = [attribute for attribute in attributes if names_a_kind(attribute.name)]
    audiences = [attribute for attribute in attributes if names_an_audience(attribute.name)]
    return sorted(kinds, key=lambda attribute: -value_counts(attribute).mean()) + audiences


@remembered
def value_counts(attribute: Attribute) -> Longs:
    """Per value, how many products have it."""
    return np.bincount(attribute.of_product.values, minlength=len(attribute.values))


@remembered
def fill_rate(attribute: Attribute) -> float:
    return np.count_nonzero(attribute.of_product.sizes) / max(len(attribute.of_product), 1)


@remembered
def unfitness(attribute: Attribute) -> str:
    """Why a column makes no categories, or nothing when it can."""
    counts = value_counts(attribute)
    distinct, total = np.count_nonzero(counts), counts.sum()
    if distinct < 2 and total in (0, len(attribute.of_product)):
        return "The same for every product"
    if _ID_COLUMN.fullmatch(attribute_label(attribute.name)):
        return "Looks like an id"
    if attribute.numbers is not None:
        numbers = np.sort(attribute.numbers)
        serial = distinct == total > _FEW_VALUES and not (numbers % 1).any() and np.median(np.diff(numbers)) == 1
        return "Looks like a row number" if serial and not attribute.unit else ""
    if distinct > max(_FEW_VALUES, total / 2):
        return "Nearly every product has its own value"
    lengths = np.fromiter(map(len, attribute.values), np.int64)
    return "Looks like free text" if lengths @ counts > _LONGEST_NAME * total else ""
