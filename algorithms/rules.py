"""The condition on an attribute that a category stands for."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.arrays import Flags, Ints
from algorithms.catalog import Catalog


@dataclass(frozen=True)
class Rule:
    """Products whose `attribute`...

    - "values": has one of `values`
    - "range": is a number with `low <= number < high`; None leaves that end open
    - "other": has a value outside `values`
    - "missing": is not specified
    """

    attribute: str
    kind: Literal["values", "range", "other", "missing"] = "values"
    values: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    def admits(self, catalog: Catalog, products: Ints) -> Flags:
        """Which of these products meet the rule."""
        attribute = next((known for known in catalog.attributes if known.name == self.attribute), None)
        if attribute is None:  # a newer catalog has dropped the column
            return np.full(len(products), self.kind == "missing")
        held = attribute.of_product.take(products)
        if self.kind == "missing":
            return held.sizes == 0
        if self.kind == "range":
            numbers = np.full(len(attribute.values), np.nan) if attribute.numbers is None else attribute.numbers
            low, high = -np.inf if self.low is None else self.low, np.inf if self.high is None else self.high
            fitting = (low <= numbers) & (numbers < high)
        else:
            listed = set(self.values)
            fitting = np.array([value in listed for value in attribute.values], bool) == (self.kind == "values")
        return held.keep(fitting[held.values]).sizes > 0
