"""Sales or views per product, from a file of their own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from algorithms.arrays import Floats
from algorithms.catalog import Catalog
from algorithms.errors import Refused
from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.numbers import is_numeric, needed_numbers
from taxonomy_app.files.reading.table import Table, listing, sums_by


@dataclass(frozen=True, eq=False)
class Popularity:
    ids: Sequence[str]
    values: Floats


def guess_popularity_roles(table: Table) -> None:
    table.assign("id", table.named(f"{names.ANY_ID} (product)?(variant)?(sku|handle)"))
    table.assign("popularity", table.named(f"{names.POPULARITY} quantity qty {names.COUNT}"))
    if len(table.columns) == 2:
        table.assign("id", table.undecided())
        table.assign("popularity", filter(is_numeric, table.undecided()))


def read_popularity(table: Table) -> Popularity:
    if not table.having("id") and any(names.matches(names.TITLE_BY_NAME, column.key) for column in table.columns):
        raise Refused("The products are named only by their titles. Export the report again with their ids or SKUs.")
    product = table.needed("id")
    table.skip(~product.filled, f"Its “{product.name}” is empty.")
    values = needed_numbers(table, table.needed("popularity"))
    table.fold(product.codes, "The same product is in an earlier row, so the figures were added.")
    sums = sums_by(product.codes, values)
    table.record("note", sums[product.codes] < 0, "These products add up to less than nothing, and count as unsold.")
    return Popularity(product.values[1:], sums[1:].clip(0))


def with_popularity(catalog: Catalog, popularity: Popularity) -> tuple[Catalog, int]:
    """The catalog with this popularity, 0 where the file is silent, and how many of the file's ids it lacks."""
    products = catalog.positions(popularity.ids)
    known = products >= 0
    values = sums_by(products[known], popularity.values[known], len(catalog))
    if not values.any():
        raise Refused(
            f"The popularity file gives no product of the catalog a figure. It has ids such as "
            f"{listing(popularity.ids[:2])}, and the catalog {listing(catalog.ids[:2])}."
        )
    return replace(catalog, popularity=values), int((~known).sum())
