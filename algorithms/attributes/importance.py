"""How much shoppers care about each attribute value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import floor

PartWorths = Mapping[str, Mapping[str, float]]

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
