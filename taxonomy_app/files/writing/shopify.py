"""Shopify has no tree. Each category becomes a tag, and a collection whose rule is that tag."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Objects, objects
from algorithms.demand.coverage import members
from algorithms.tree import ROOT
from taxonomy_app.files.reading.sources import load
from taxonomy_app.files.reading.table import Table, cleaned
from taxonomy_app.files.writing.addresses import handles, new_slugs
from taxonomy_app.files.writing.export import Export, joined
from taxonomy_app.files.writing.shops import Parts, redirects_part
from taxonomy_app.files.writing.tables import exact_csv

TAG_PREFIX = "taxonomist:"


def shopify_parts(export: Export) -> Parts:
    tree = export.tree
    handle = objects(handles(tree, new_slugs(export)))
    tags = TAG_PREFIX + handle
    within = members(tree).transposed(tree.product_count)
    tags_of = joined(within.keep(within.values != ROOT), tags, ", ")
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
        parts["products.csv"] = _product_file(export, source, tags_of)
    return parts | redirects_part(export, "shopify")


def source_table(export: Export, limit: int | None = None) -> Table | None:
    """The uploaded catalog to the letter, if it is a Shopify export with the columns that a safe import needs."""
    if export.platform != "shopify" or not (source := export.catalog_file()):
        return None
    file, options = source
    table = load(Table("catalog", options, verbatim=True), file, limit)
    keys = {column.key.removeprefix("url") for column in table.columns}
    return table if keys >= {"handle", "title", "tags", "option1name", "option1value"} else None


def _product_file(export: Export, table: Table, tags_of: Objects) -> Iterator[bytes]:
    """The shop's own export, cut down to handle, title, options and tags, with the category tags replaced.

    Shopify overwrites a product's tags, and deletes its variants if an option is missing or spelled differently.
    """
    named = {column.key.removeprefix("url"): column for column in table.columns}
    handle, title, tags = named["handle"], named["title"], named["tags"]
    table.drop(~(title.filled | named["option1value"].filled))  # rows of images only
    products = export.catalog.positions(map(cleaned, handle.values))[handle.codes]
    retagged = (
        _retagged(old, tags_of[product]) if titled and product >= 0 else old
        for old, product, titled in zip(tags.texts(), products, title.filled, strict=True)
    )
    kept = [handle, title, *(column for column in table.columns if column.key.startswith("option"))]
    header = [column.name for column in (*kept, tags)]
    return exact_csv(header, zip(*(column.texts() for column in kept), retagged, strict=True))


def _retagged(old: str, new: str) -> str:
    own = (tag for tag in map(str.strip, old.split(",")) if not tag.startswith(TAG_PREFIX))
    return ", ".join(filter(None, (*own, new)))
