"""What shoppers care about: part-worths, and the ratings from which conjoint analysis fits them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.catalog import Catalog
from algorithms.errors import Refused
from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.attributes import attributes_of
from taxonomy_app.files.reading.numbers import needed_numbers, spelled
from taxonomy_app.files.reading.options import NO_HEADER
from taxonomy_app.files.reading.platforms import PLATFORMS
from taxonomy_app.files.reading.table import Table

PartWorths = dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False)
class Ratings:
    profiles: Catalog  # one per row
    ratings: Floats


def guess_part_worth_roles(table: Table) -> None:
    table.assign("attribute", table.named("attribute(name)? feature factor"))
    table.assign("worth", table.named(names.WORTH))
    table.assign("value", table.named("(attribute)?(value|level)"))
    if table.options.header_row == NO_HEADER:
        for role in ("attribute", "value", "worth"):
            table.assign(role, table.undecided())


def read_part_worths(table: Table) -> PartWorths:
    attribute, value = table.needed("attribute"), table.needed("value")
    table.skip(~(attribute.filled & value.filled), "It lacks the attribute or the value.")
    numbers = needed_numbers(table, table.needed("worth"))
    worths: PartWorths = {}
    for row, name, text, worth in zip(table.rows, attribute.texts(), value.texts(), numbers.tolist(), strict=True):
        if worths.setdefault(name, {}).setdefault(text, worth) != worth:
            raise Refused(f"Row {row} gives “{text}” of “{name}” a second, different part-worth.")
    table.fold(attribute.codes.astype(np.int64) * len(value.values) + value.codes, "It repeats an earlier row.")
    return worths


def aligned_part_worths(worths: Mapping[str, Mapping[str, float]], catalog: Catalog) -> PartWorths:
    """Spelled as the catalog spells them. What it does not have stays as given, for a later catalog."""
    attributes = {names.key_of(attribute.name): attribute for attribute in catalog.attributes}
    aligned = {}
    for name, values in worths.items():
        attribute = attributes.get(names.key_of(name))
        spellings = {_value_key(value): value for value in attribute.values} if attribute else {}
        aligned[attribute.name if attribute else name] = {
            spellings.get(_value_key(value), value): worth for value, worth in values.items()
        }
    return aligned


def _value_key(text: str) -> str:
    with suppress(ValueError):
        return spelled(float(text))
    return text.casefold()


def guess_rating_roles(table: Table) -> None:
    table.assign("rating", table.named(f"{names.RATING} {names.SCORE} preference"))
    labels = f"{names.ANY_ID} {names.TITLE} (respondent|profile|card|rater|user)(id|number)?"
    for column in table.undecided():
        column.role = "ignore" if names.matches(labels, column.key) else "attribute"


def read_ratings(table: Table) -> Ratings:
    ratings = needed_numbers(table, table.needed("rating"))
    attributes = attributes_of(table, PLATFORMS["table"], np.arange(len(table), dtype=np.int32), len(table))
    if not attributes:
        raise Refused("Ratings need a column for each attribute of the rated profiles.")
    return Ratings(replace(Catalog.of_ids([str(row) for row in table.rows]), attributes=attributes), ratings)
