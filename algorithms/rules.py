"""The condition on an attribute that a category stands for, and the name that such a category gets."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from algorithms.arrays import Flags, Ints
from algorithms.catalog import Attribute, Catalog
from algorithms.publishing.wording import plural
from algorithms.remembered import remembered

_MUTE_VALUE = re.compile(r"yes|no|true|false|none|n/?a|other|unknown|small|medium|large|x*[sl]|.", re.IGNORECASE)
_AUDIENCE_COLUMN = re.compile(r"gender|audience|age group", re.IGNORECASE)
_KIND_COLUMN = re.compile(
    r"((product|\w+-level|article|item|master|main) )?(sub[ -]?)?"
    r"(category|type|department|class|family|group|kind|aisle)( ?\d)?",
    re.IGNORECASE,
)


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

    def as_json(self) -> dict[str, Any]:
        conditions: dict[str, dict[str, Any]] = {
            "values": {"values": list(self.values)},
            "range": {"range": {"low": self.low, "high": self.high}},
            "other": {"except": list(self.values)},
            "missing": {"missing": True},
        }
        return {"attribute": self.attribute} | conditions[self.kind]

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Rule:
        attribute = data["attribute"]
        if "range" in data:
            return cls(attribute, "range", low=data["range"].get("low"), high=data["range"].get("high"))
        if "except" in data:
            return cls(attribute, "other", tuple(data["except"]))
        return cls(attribute, "missing") if data.get("missing") else cls(attribute, values=tuple(data["values"]))

    def admits(self, attribute: Attribute) -> Flags:
        """Which of the attribute's values meet the condition."""
        if self.kind in ("values", "other"):
            listed = set(self.values)
            named = np.fromiter((value in listed for value in attribute.values), bool)
            return named if self.kind == "values" else ~named
        if self.kind == "missing" or attribute.numbers is None:
            return np.zeros(len(attribute.values), bool)
        low, high = -np.inf if self.low is None else self.low, np.inf if self.high is None else self.high
        return (low <= attribute.numbers) & (attribute.numbers < high)


def satisfied(rule: Rule, catalog: Catalog, products: Ints | None = None) -> Flags:
    """Whether each product, or each of these, meets the rule. None does when the catalog has lost the attribute."""
    met = np.zeros(len(catalog if products is None else products), bool)
    for attribute in catalog.attributes:
        if attribute.name == rule.attribute:
            held = attribute.of_product if products is None else attribute.of_product.take(products)
            if rule.kind == "missing":
                return held.sizes == 0
            met[held.owners()[rule.admits(attribute)[held.values]]] = True
    return met


@lru_cache(maxsize=1024)
def attribute_label(name: str) -> str:
    """A column's name as words: "baseColour" and "base_colour" are "Base colour"."""
    words = re.sub(r"(?<=[a-z]{2})[A-Z](?=[a-z])", lambda hump: f" {hump[0].lower()}", name).replace("_", " ").strip()
    return words[:1].upper() + words[1:] or name


def rule_name(rule: Rule, catalog: Catalog) -> str:
    """A category name that makes sense without its parent's."""
    label = re.sub(r"^\w+-level category$", "Category", attribute_label(rule.attribute))
    if rule.kind == "missing":
        return f"{label} not specified"
    if rule.kind == "other":
        return f"Other {plural(label if label[:2].isupper() else label[0].lower() + label[1:])}"
    attribute = catalog.attribute(rule.attribute)
    if rule.kind == "range":
        text = _range_text(rule.low, rule.high, attribute.unit)
        return text[0].upper() + text[1:] if _is_currency(attribute.unit) else f"{label} {text}"
    text = " or ".join(rule.values)
    if names_a_kind(rule.attribute) or names_an_audience(rule.attribute):
        clear = all(map(speaks_for_itself, rule.values))
    else:
        # One of only two values, such as "Private", tends to answer a question that it does not state.
        shared = _shared_values(catalog)
        clear = len(attribute.values) > 2 and all(speaks_for_itself(v) and v not in shared for v in rule.values)
    return text if clear else f"{label}: {text}"


def speaks_for_itself(value: str) -> bool:
    """True of "Navy" and "LG", but not of "Yes", "XL" or "16 oz"."""
    return value[:1].isalpha() and not _MUTE_VALUE.fullmatch(value)


def names_a_kind(attribute: str) -> bool:
    """Whether a column, by its name, says what a product is rather than what it is like."""
    return bool(_KIND_COLUMN.fullmatch(attribute_label(attribute)))


def names_an_audience(attribute: str) -> bool:
    return bool(_AUDIENCE_COLUMN.fullmatch(attribute_label(attribute)))


@remembered
def _shared_values(catalog: Catalog) -> set[str]:
    """Such as "Black", when it is both a colour and a strap colour."""
    counts = Counter(
        value
        for attribute in catalog.attributes
        if attribute.numbers is None and len(attribute.values) <= 1000
        for value in attribute.values
    )
    return {value for value, count in counts.items() if count > 1}


def _is_currency(unit: str) -> bool:
    return any(unicodedata.category(character) == "Sc" for character in unit)


def _range_text(low: float | None, high: float | None, unit: str) -> str:
    if low is None:
        return "any" if high is None else f"under {_amount(high, unit)}"
    if high is None:
        return f"{_amount(low, unit)} and up"
    return f"{_amount(low, unit if _is_currency(unit) else '')} to {_amount(high, unit)}"


def _amount(number: float, unit: str) -> str:
    digits = f"{number:,.12g}" if abs(number) >= 10_000 else f"{number:.12g}"  # years take no comma
    if not _is_currency(unit):
        return f"{digits} {unit}".strip()
    return f"{unit}{digits}0" if re.search(r"\.\d$", digits) else f"{unit}{digits}"
