"""A shop's products, as columns. A product is its position in them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Rows
from algorithms.errors import Refused


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    values: Sequence[str]  # distinct, as they are shown
    of_product: Rows  # per product, positions in `values`: none where not specified, several where multi-valued
    numbers: Floats | None = None  # per value, when the attribute is numeric
    unit: str = ""  # of a numeric attribute, such as "$" or "cm"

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
    def of_ids(cls, ids: Sequence[str]) -> Catalog:
        """Products of which nothing but the id is known."""
        return cls(ids, [""] * len(ids), np.ones(len(ids)), np.zeros(len(ids), np.int32))

    def __len__(self) -> int:
        return len(self.ids)

    def attribute(self, name: str) -> Attribute:
        for attribute in self.attributes:
            if attribute.name == name:
                return attribute
        raise Refused(f"The catalog has no attribute “{name}”.")

    def positions(self, ids: Iterable[str]) -> Ints:
        """The product that each id or alias names, or -1."""
        known = self._positions
        return np.fromiter((known.get(name, -1) for name in ids), np.int32)

    @cached_property
    def _positions(self) -> dict[str, int]:
        known = dict(zip(self.origin.aliases, self.origin.alias_of.tolist(), strict=True)) if self.origin else {}
        known.update(zip(self.ids, range(len(self)), strict=True))
        return known

    def bounds(self, max_branches: int) -> Ints:
        """Each product's branch bound, under a default of `max_branches` (0: no limit)."""
        default = max_branches or np.iinfo(np.int32).max
        return np.where(self.branch_bounds > 0, self.branch_bounds, default).astype(np.int32)

    def take(self, products: Ints) -> Catalog:
        positions = products.tolist()
        return Catalog(
            [self.ids[position] for position in positions],
            [self.titles[position] for position in positions],
            self.popularity[products],
            self.branch_bounds[products],
            tuple(attribute.take(products) for attribute in self.attributes),
        )
