"""A small shop with every combination of brand, colour, style and product type."""

from itertools import product

import numpy as np

from algorithms.arrays import Rows
from algorithms.catalog import Attribute, Catalog
from algorithms.demand.sets import Sets
from algorithms.problem import Problem
from algorithms.tree import Labels, Tree

BRANDS, COLOURS = ["Halvik", "Corvane", "Solmira"], ["Red", "Blue", "Green", "Black", "White", "Grey"]
STYLES, TYPES = ["Alpine", "Desert"], ["Tents", "Stoves", "Boots", "Jackets"]


def outfitter(*texts, weights=None, live=False):
    """With these searches. The live tree has tents and stoves under Camping, and the rest under Miscellaneous."""
    rows = list(product(BRANDS, COLOURS, STYLES, TYPES))
    brands, colours, _, types = zip(*rows, strict=True)
    attributes = Attribute.of("brand", brands), Attribute.of("colour", colours), Attribute.of("product type", types)
    catalog = Catalog.of_ids(list(map(str, range(len(rows)))), list(map(" ".join, rows)), attributes=attributes)
    own = Rows.from_pairs([3 + TYPES.index(kind) for kind in types], np.arange(len(rows)), 7)
    labels = Labels.named(["All products", "Camping", "Miscellaneous", *TYPES])
    existing = Tree.assemble([-1, 0, 0, 1, 1, 2, 2], own, len(rows), labels)
    return Problem(catalog, searches(catalog, *texts, weights=weights), existing if live else None)


def searches(catalog, *texts, weights=None):
    titles = [set(title.lower().split()) for title in catalog.titles]
    found = [[n for n, words in enumerate(titles) if set(text.split()) <= words] for text in texts]
    return Sets.of(texts, Rows.from_lists(found), weights)
