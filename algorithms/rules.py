"""The condition on an attribute that a category stands for."""

from dataclasses import dataclass
from typing import Literal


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
