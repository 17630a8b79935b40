"""A shop's products, as columns. A product is its position in them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Flags, Floats, Ints, Rows, require_amounts
from algorithms.errors import Refused
from algorithms.texts import Texts


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    values: Sequence[str]  # distinct, as they are shown
    of_product: Rows  # per product, positions in `values`: none where not specified, several where multi-valued
    numbers: Floats | None = None  # per value, when the attribute is numeric
    unit: str = ""  # of a numeric attribute, such as "$" or "cm"

    @classmethod
    def of(cls, name: str, cells: Iterable[Any], unit: str = "") -> Attribute:
        """From one cell per product: a value, a list of values, or None. If all are numbers, it is numeric."""
        held = [cell if isinstance(cell, list) else [] if cell is None else [cell] for cell in cells]
        position = {value: index for index, value in enumerate(dict.fromkeys(chain.from_iterable(held)))}
        of_product = Rows.from_lists([[position[value] for value in cell] for cell in held])
        numeric = position and all(isinstance(value, Real) for value in position)
        return cls(name, list(map(str, position)), of_product, np.fromiter(position, float) if numeric else None, unit)

    def take(self, products: Ints) -> Attribute:
        return replace(self, of_product=self.of_product.take(products))


@dataclass(frozen=True, eq=False)
class Origin:
    """What the shop's file said beyond the products. Joining other files and handing a tree back need it."""

    platform: str
    id_column: str  # empty where the ids were derived
    aliases: Sequence[str]  # other ids, such as the SKUs of folded variants
    alias_of: Ints  # per alias, its product
    stands_in: Flags  # per alias: a variant of a product that had no row, so the shop knows it by its variants only
    paths: Sequence[Sequence[str]]  # the categories that the file names, each from the top down
    listed: Rows  # per product, positions in `paths`
    root: str  # the platform's own root category, left out of `paths`
    branch_bounds: Ints  # as given, before a live tree raised any


@dataclass(frozen=True, eq=False)
class Catalog:
    ids: Sequence[str]  # distinct
    titles: Sequence[str]  # empty where unknown
    popularity: Floats  # not negative; all ones where unknown
    branch_bounds: Ints  # in how many branches each product may sit; 0 takes the project's default
    attributes: tuple[Attribute, ...] = ()
    origin: Origin | None = None

    @classmethod
    def of_ids(
        cls,
        ids: Sequence[str],
        titles: Sequence[str] | None = None,
        popularity: ArrayLike | None = None,
        attributes: Iterable[Attribute] = (),
    ) -> Catalog:
        """Products with these ids, and whatever else is known of them."""
        count, attributes = len(ids), tuple(attributes)
        titles = [""] * count if titles is None else titles
        popularity = np.ones(count) if popularity is None else np.asarray(popularity, np.float64)
        if len(set(ids)) < count:
            raise Refused("Two products have the same id.")
        if {len(titles), len(popularity), *(len(attribute.of_product) for attribute in attributes)} != {count}:
            raise Refused("Titles, popularity and each attribute need one entry per product.")
        require_amounts(popularity, "A product’s popularity")
        return cls(ids, titles, popularity, np.zeros(count, np.int32), attributes)

    def __len__(self) -> int:
        return len(self.ids)

    def attribute(self, name: str) -> Attribute:
        for attribute in self.attributes:
            if attribute.name == name:
                return attribute
        raise Refused(f"The catalog has no attribute “{name}”.")

    def positions(self, ids: Iterable[str]) -> Ints:
        """The product that each id or alias names, or -1."""
        wanted = Texts.of(ids)
        found = self.packed_ids.positions(wanted)
        if self.origin and len(self.origin.aliases):
            aliases = Texts.of(self.origin.aliases).positions(wanted)
            found = np.where((found < 0) & (aliases >= 0), self.origin.alias_of[aliases], found)
        return found

    @cached_property
    def packed_ids(self) -> Texts:
        return Texts.of(self.ids)

    @cached_property
    def packed_titles(self) -> Texts:
        return Texts.of(self.titles)

    def bounds(self, max_branches: int) -> Ints:
        """Each product's branch bound, under a default of `max_branches` (0: no limit)."""
        default = max_branches or np.iinfo(np.int32).max
        return np.where(self.branch_bounds > 0, self.branch_bounds, default).astype(np.int32)

    def take(self, products: Ints) -> Catalog:
        return Catalog(
            list(self.packed_ids.take(products)),
            list(self.packed_titles.take(products)),
            self.popularity[products],
            self.branch_bounds[products],
            tuple(attribute.take(products) for attribute in self.attributes),
        )
