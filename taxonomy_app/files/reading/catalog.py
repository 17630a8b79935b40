"""The one reader of catalogs."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints, Rows, objects
from algorithms.catalog import Catalog, Origin
from taxonomy_app.files.reading.attributes import attributes_of, path_attributes
from taxonomy_app.files.reading.layouts import continue_products, take_out_headings
from taxonomy_app.files.reading.numbers import numbers_in
from taxonomy_app.files.reading.paths import Path, listed_paths, without_entities
from taxonomy_app.files.reading.platforms import PLATFORMS, Platform
from taxonomy_app.files.reading.products import Products, identify_products, leading_rows
from taxonomy_app.files.reading.table import Column, Table, listing, sums_by


def read_catalog(table: Table) -> Catalog:
    platform = PLATFORMS[table.options.platform]
    if platform is PLATFORMS["table"]:
        take_out_headings(table)
    continue_products(table, platform)
    _skip_overrides(table, platform)
    if not table.having("title") and table.having("attribute", "values"):
        table.account.note("No column is the title, so searches can match only attribute values and categories.")
    products = identify_products(table)
    origin = _origin(table, platform, products)
    attributes = attributes_of(table, platform, products.of_row, len(products.ids))
    if table.having("category"):
        taken = {attribute.name.casefold() for attribute in attributes}
        levels = path_attributes(origin.paths, origin.listed)
        attributes = (*(level for level in levels if level.name.casefold() not in taken), *attributes)
    catalog = Catalog(
        products.ids, _titles(table, platform, products), _popularity(table, products), origin.branch_bounds, attributes
    )
    return replace(catalog, origin=origin)


def _skip_overrides(table: Table, platform: Platform) -> None:
    ids = table.one("id")
    for column in table.columns:
        if ids and column.key and column.key == platform.overrides:
            reworded = column.filled & np.isin(ids.codes, ids.codes[~column.filled])
            table.skip(reworded, f"It rewords a product for one “{column.name}”. The default row was read.")


def _titles(table: Table, platform: Platform, products: Products) -> list[str]:
    parts, html = [], platform.html or platform.html_titles
    for column in table.having("title"):
        leading = np.append(column.codes, 0)[leading_rows(products, column.filled)]
        differing = products.own & column.filled & (column.codes != leading[products.of_row])
        table.record("note", differing, f"These rows repeat an id with another “{column.name}”. The first was kept.")
        parts.append(objects(map(without_entities, column.values) if html else column.values)[leading])
    if parts:
        untitled = np.all([part == "" for part in parts], axis=0)[products.of_row]
        table.record("note", untitled, "These products have no title. Variants need a column that is “Variant of”.")
    if len(parts) == 1:
        return parts[0].tolist()
    return [" ".join(" ".join(words).split()) for words in zip(*parts, strict=True)] or [""] * len(products.ids)


def _amounts(table: Table, column: Column, products: Products) -> Floats:
    """Per id, the largest figure in its rows, because repeated rows repeat it."""
    numbers = numbers_in(column, table, whole=True).per_row
    odd = column.filled & ~(numbers >= 0)
    table.record("note", odd, f"“{column.name}” is negative or not a number in these rows, so it counts as 0.")
    amounts = np.zeros(products.items.max() + 1)
    np.fmax.at(amounts, products.items, numbers)
    return amounts


def _summed(amounts: Floats, products: Products) -> Floats:
    product_of = np.zeros(len(amounts), np.int64)
    product_of[products.items] = products.of_row
    return sums_by(product_of, amounts, len(products.ids))


def _popularity(table: Table, products: Products) -> Floats:
    if column := table.one("popularity"):
        popularity = _summed(_amounts(table, column, products), products)
        if popularity.any():
            return popularity
        table.account.note(f"“{column.name}” is never above 0, so all products count the same.")
    return np.ones(len(products.ids))


def _bounds(table: Table, products: Products) -> Ints:
    bounds = np.zeros(len(products.ids))
    if column := table.one("bound"):
        np.maximum.at(bounds, products.of_row, _amounts(table, column, products)[products.items])
    return bounds.clip(0, 1000).astype(np.int32)


def _origin(table: Table, platform: Platform, products: Products) -> Origin:
    paths, of_row = listed_paths(table, platform, "category")
    paths, merged = _without_case_twins(table, paths)
    listed = Rows.from_pairs(products.of_row[of_row.owners()], merged[of_row.values], len(products.ids))
    if paths and (platform.coded or all(len(path) == 1 and path[0].isdigit() for path in paths)):
        table.account.note("The categories are codes. A tree file gives them their names and parents.")
    root = _common_root(paths) if platform.rooted else ""
    id_column = table.one("id")
    return Origin(
        platform=table.options.platform,
        id_column=id_column.name if id_column else "",
        aliases=products.aliases,
        alias_of=products.alias_of,
        stands_in=products.stands_in,
        paths=[path[1:] for path in paths] if root else paths,
        listed=listed,
        root=root,
        branch_bounds=_bounds(table, products),
    )


def _without_case_twins(table: Table, paths: list[Path]) -> tuple[list[Path], Ints]:
    """Siblings such as "Natural foods" and "Natural Foods" take the first spelling. Returns each path's new place."""
    spellings: dict[tuple[Path, str], Path] = {}
    places: dict[Path, int] = {}
    merged, twins = [], []
    for path in paths:
        kept: Path = ()
        for name in path:
            kept = spellings.setdefault((kept, name.casefold()), (*kept, name))
        merged.append(places.setdefault(kept, len(places)))
        twins += [" > ".join(path)] * (kept != path)
    if twins:
        table.account.note(f"Categories that differ from an earlier one only in case joined it: {listing(twins)}.")
    return list(places), np.array(merged, np.int32)


def _common_root(paths: list[Path]) -> str:
    tops = {path[0] for path in paths}
    return tops.pop() if len(tops) == 1 else ""
