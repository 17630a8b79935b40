"""Shopify has no tree. Each category becomes a tag, and a collection whose rule is that tag."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import numpy as np

from algorithms.arrays import Objects, objects
from algorithms.demand.coverage import members
from algorithms.tree import ROOT
from taxonomy_app.files.reading.sources import load
from taxonomy_app.files.reading.table import Table, cleaned
from taxonomy_app.files.writing.addresses import handles, new_slugs
from taxonomy_app.files.writing.export import Export, joined
from taxonomy_app.files.writing.listings import Listing
from taxonomy_app.files.writing.shops import Parts, redirects_part
from taxonomy_app.files.writing.tables import Cells, exact_csv

TAG_PREFIX = "taxonomist:"
FILE_BYTES = 14_000_000  # Shopify imports up to 15 MB


def shopify_parts(export: Export) -> Parts:
    tree = export.tree
    handle = objects(handles(tree, new_slugs(export, "shopify")))
    tags = TAG_PREFIX + handle
    homes, placement = export.placements
    within = members(replace(tree, own=homes.transposed(len(tree)), product_count=len(homes))).transposed(len(homes))
    tags_of = joined(within.keep(within.values != ROOT), tags, ", ")[placement]
    parents = np.where(tree.parent > ROOT, handle[tree.parent], "")
    rules = (
        (handle[node], tree.labels.names[node], parents[node], "Tag", "Equals", tags[node])
        for node in range(1, len(tree))
    )
    parts = {
        # Its columns are named so that Shopify cannot mistake it for a product file, which would delete variants.
        "tags-to-add.csv": exact_csv(("Product handle", "Tags to add"), zip(export.catalog.ids, tags_of, strict=True)),
        "collections.csv": exact_csv(
            ("Handle", "Title", "Parent handle", "Rule column", "Relation", "Condition"), rules
        ),
    }
    if source := source_table(export):
        header, rows = _product_table(export, source, tags_of)
        for number, batch in enumerate(_batches(rows), 1):
            parts["products.csv" if number == 1 else f"products_{number}.csv"] = exact_csv(header, batch)
    return parts | redirects_part(export, "shopify")


def source_table(export: Export, limit: int | None = None) -> Table | None:
    """The uploaded catalog to the letter, if it is a Shopify export with the columns that a safe import needs."""
    if export.platform != "shopify" or not (source := export.catalog_file()):
        return None
    file, options = source
    table = load(Table("catalog", options, verbatim=True), file, limit)
    keys = {column.key.removeprefix("url") for column in table.columns}
    return table if keys >= {"handle", "title", "tags", "option1name", "option1value"} else None


def _product_table(export: Export, table: Table, tags_of: Objects) -> Listing:
    """The shop's own export, cut down to handle, title, options and tags, with the category tags replaced.

    Shopify overwrites a product's tags, and deletes its variants if an option is missing or spelled differently.
    An option that is linked to a metafield takes its values from that column.
    """
    named = {column.key.removeprefix("url"): column for column in table.columns}
    handle, title, tags = named["handle"], named["title"], named["tags"]
    table.drop(~(title.filled | named["option1value"].filled))  # rows of images only
    products = export.catalog.positions(map(cleaned, handle.values))[handle.codes]
    retagged = (
        _retagged(old, tags_of[product]) if titled and product >= 0 else old
        for old, product, titled in zip(tags.texts(), products, title.filled, strict=True)
    )
    options = [column for column in table.columns if column.key.startswith("option")]
    linked = {f"({text})" for column in options if column.key.endswith("linkedto") for text in column.values}
    metafields = [column for column in table.columns if column.name.endswith(tuple(linked))]
    kept = [handle, title, *options, *metafields]
    header = [column.name for column in (*kept, tags)]
    return Listing(header, zip(*(column.texts() for column in kept), retagged, strict=True))


def _batches(rows: Iterable[Cells]) -> Iterator[list[Cells]]:
    """As many whole products as fit in a file that Shopify accepts."""
    batch: list[Cells] = []
    size = 0
    for _, product in groupby(rows, itemgetter(0)):
        if size > FILE_BYTES:
            yield batch
            batch, size = [], 0
        for row in product:
            batch.append(row)
            size += len('","'.join(row).encode())
    yield batch


def _retagged(old: str, new: str) -> str:
    own = (tag for tag in map(str.strip, old.split(",")) if not tag.startswith(TAG_PREFIX))
    return ", ".join(filter(None, (*own, new)))
