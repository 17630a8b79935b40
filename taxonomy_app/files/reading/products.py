"""Which product each row of a catalog belongs to: ids, repeated rows and variants."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Ints, objects
from taxonomy_app.files.reading.numbers import is_numeric
from taxonomy_app.files.reading.table import LIST, Column, Table, first_rows


@dataclass(frozen=True, eq=False)
class Products:
    ids: list[str]
    of_row: Ints
    items: Ints  # per row, a number for its own id, which for a variant is not the product's
    own: Flags  # per row, whether it is the product's and not a variant's
    aliases: list[str]
    alias_of: Ints
    stands_in: Flags


def identify_products(table: Table) -> Products:
    ids = _ids(table)
    aliases = {
        alias: item
        for column in table.having("alias")
        for item, text in _cells(column, ids)
        for alias in text.split(LIST)
    }
    texts, owner = _owners(table, ids, aliases)
    kept, places = np.unique(owner[1:], return_inverse=True)
    product_of = np.append(-1, places).astype(np.int32)
    variants = np.flatnonzero(owner != np.arange(len(owner))).tolist()
    aliases |= {texts[item]: item for item in variants}
    rowless = {texts[item] for item in variants if owner[item] >= len(ids.values)}
    products = Products(
        objects(texts)[kept].tolist(),
        product_of[ids.codes],
        ids.codes,
        owner[ids.codes] == ids.codes,
        list(aliases),
        product_of[np.fromiter(aliases.values(), np.int64)],
        np.fromiter(map(rowless.__contains__, aliases), bool),
    )
    _record_folding(table, products)
    return products


def _ids(table: Table) -> Column:
    """An id for each row. Rows that have neither an id nor a title are skipped, unless the file has no such columns."""
    given = table.one("id")
    if naming := table.having("id", "title"):
        table.skip(~np.any([column.filled for column in naming], axis=0), "It has neither an id nor a title.")
    if given and given.filled.all():
        return given
    texts = given.texts() if given else np.full(len(table), "", object)
    missing = texts == ""
    if given:
        table.record("note", missing, f"These rows have no “{given.name}”, so an id was made from the title.")
    else:
        table.account.note("The file has no ids. They were made from the titles, and last as long as those do.")
    texts[missing] = objects(_derived_ids(table, missing))
    return Column.of("", texts)


def _derived_ids(table: Table, rows: Flags) -> Iterator[str]:
    """From the title, wherever it stands in the file. Namesakes are told apart by their other words, not by figures.

    One of them has the title's own id, so that a product which outlasts its namesakes is not taken for a new one.
    """

    def joined(columns: list[Column]) -> list[str]:
        cells = [column.texts()[rows] for column in sorted(columns, key=lambda column: column.key)]
        return [LIST.join(row).casefold() for row in zip(*cells, strict=True)] or [""] * int(rows.sum())

    titles = joined(table.having("title"))
    details = joined([column for column in table.columns if column.distinct and not is_numeric(column)])
    first: dict[str, str] = {}
    for title, detail in zip(titles, details, strict=True):
        first[title] = min(detail, first.get(title, detail))
    seen: Counter[str] = Counter()
    for title, detail in zip(titles, details, strict=True):
        digest = hashlib.blake2b((title if detail == first[title] else detail).encode(), digest_size=7).hexdigest()
        seen[digest] += 1
        yield f"p{digest}" if seen[digest] == 1 else f"p{digest}-{seen[digest]}"


def _owners(table: Table, ids: Column, aliases: dict[str, int]) -> tuple[list[str], Ints]:
    """The ids, then those of parents that have no row. And per id with a row, the one that it folds into."""
    parent, variants = table.one("parent"), table.one("variants")
    if not parent and not variants:
        return ids.values, np.arange(len(ids.values), dtype=np.int32)
    texts = list(ids.values)
    items = aliases | {text: item for item, text in enumerate(texts)}
    parents = {}
    for item, text in _cells(parent, ids):
        name = text.removeprefix("id:")  # WooCommerce names a parent without a SKU so
        if items.setdefault(name, len(texts)) == len(texts):
            texts.append(name)
        parents[item] = items[name] or item
    for item, text in _cells(variants, ids):
        listed = re.findall(r"(?:^|[|,])sku=([^,|]+)", text) or re.split(f"[|,{LIST}]", text)
        parents |= {items[name]: item for name in map(str.strip, listed) if items.get(name)}
    owner = np.arange(len(texts), dtype=np.int32)
    owner[list(parents)] = list(parents.values())
    for _ in range(4):  # variants of variants
        owner = owner[owner]
    return texts, np.where(owner[owner] == owner, owner, np.arange(len(texts), dtype=np.int32))[: len(ids.values)]


def _cells(column: Column | None, ids: Column) -> Iterator[tuple[int, str]]:
    if column:
        yield from zip(ids.codes[column.filled].tolist(), column.texts()[column.filled], strict=True)


def leading_rows(products: Products, eligible: Flags) -> np.ndarray:
    """Per product, the first eligible row of its own, or else of a variant, or -1."""
    own = first_rows(products.of_row, len(products.ids), eligible & products.own)
    return own if products.own.all() else np.where(own >= 0, own, first_rows(products.of_row, len(own), eligible))


def _record_folding(table: Table, products: Products) -> None:
    folded = np.ones(len(table), bool)
    folded[leading_rows(products, folded)] = False
    table.record("folded", folded & ~products.own, "It is a variant of another product.")
    table.record("folded", folded & products.own, "An earlier row has the same id. Categories and values were merged.")
