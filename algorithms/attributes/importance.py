"""How much shoppers care about each attribute value."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Importance:
    """Keyed by attribute name and value text, so that it outlives a catalog. Every field is plain JSON."""

    part_worths: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)  # 1 where absent
    barred: tuple[str, ...] = ()  # filters, never categories
    pinned: tuple[str, ...] = ()  # the top levels, in order
