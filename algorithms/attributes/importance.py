"""How much shoppers care about each attribute value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import floor

from algorithms.catalog import Catalog
from algorithms.errors import Refused
from algorithms.settings import About

PartWorths = Mapping[str, Mapping[str, float]]

WEIGHT = About("Weight", "A link of weight 2 costs builders half as much.", low=0.01, high=100)
ORIGINS = {
    "entered": "Entered by hand",
    "uploaded": "Uploaded",
    "fitted": "Fitted to ratings",
    "searches": "Estimated from searches",
}


@dataclass(frozen=True)
class Importance:
    """Keyed by attribute name and value text, so that it outlives a catalog. Every field is plain JSON."""

    part_worths: PartWorths = field(default_factory=dict)  # 0 where absent
    weights: Mapping[str, float] = field(default_factory=dict)  # builders divide a link's cost by it; 1 where absent
    barred: tuple[str, ...] = ()  # filters, never categories
    pinned: tuple[str, ...] = ()  # the top levels, in order
    origin: str = ""  # of the part-worths: one of ORIGINS

    @property
    def measured(self) -> bool:
        return any(self.part_worths.values())

    @property
    def largest(self) -> float:
        return max((max(worths.values(), default=0) for worths in self.part_worths.values()), default=0)

    def m(self, wanted: float | None) -> float:
        """The cost of a link with no part-worth. It exceeds every part-worth, so that no link is free."""
        largest = max(self.largest, 0)
        return wanted if wanted is not None and wanted > largest else floor(largest) + 1


def misfits(worths: PartWorths, catalog: Catalog) -> list[str]:
    """A remark on the part-worths of values that no product has, if any. Refused when that is all of them."""
    known = {attribute.name: set(attribute.values) for attribute in catalog.attributes if attribute.name in worths}
    unknown = [f"“{name}: {value}”" for name in worths for value in worths[name] if value not in known.get(name, ())]
    if len(unknown) == sum(map(len, worths.values())):
        names = ", ".join(attribute.name for attribute in catalog.attributes[:10]) or "none"
        raise Refused(f"The file names no attribute value of this catalog, whose attributes are: {names}.")
    return [f"Values that no product has: {len(unknown):,}, such as {', '.join(unknown[:3])}."] if unknown else []
