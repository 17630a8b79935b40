"""A group of settings, field by field, for the doors that derive their inputs from it."""

from dataclasses import dataclass, fields
from types import NoneType
from typing import Any, get_args, get_type_hints

from algorithms.settings import About, Settings


@dataclass(frozen=True)
class Declared:
    name: str
    kind: type  # str, int, float or bool
    optional: bool  # None leaves the choice to the product
    default: Any
    about: About


def declared_settings(group: type[Settings]) -> list[Declared]:
    hints = get_type_hints(group)
    found = []
    for field in fields(group):
        kinds = get_args(hints[field.name]) or (hints[field.name],)
        found.append(Declared(field.name, kinds[0], NoneType in kinds, field.default, field.metadata["about"]))
    return found
