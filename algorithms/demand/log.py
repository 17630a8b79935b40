"""What shoppers searched for, as uploaded, before any cleaning."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints, Objects, Rows


@dataclass(frozen=True, eq=False)
class DailyCounts:
    """Parallel arrays, one entry per search and day."""

    search: Ints
    day: NDArray[np.datetime64]
    count: Floats


@dataclass(frozen=True, eq=False)
class SearchLog:
    texts: Objects  # str; distinct after folding case and spacing
    counts: Floats
    daily: DailyCounts | None = None  # where the log has dates


@dataclass(frozen=True, eq=False)
class Results:
    """What the shop's own search engine or raters returned. Products are named by id, so this outlives a catalog."""

    texts: Objects  # str, per search
    counts: Floats | None  # per search, where the file gives them
    product_ids: Objects  # str
    products: Rows  # per search, positions in `product_ids`
    relevance: Floats | None = None  # per entry of `products.values`; higher is better
    relevance_kind: str = ""  # "rating", "score", "rank" (negated) or "clicks"


def folded(text: str) -> str:
    """The key under which spellings that differ only in case or spacing are one search."""
    return " ".join(text.casefold().split())
