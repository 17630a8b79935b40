"""Shopify has no tree. Each category becomes a tag, and a collection whose rule is that tag."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Objects, objects
from algorithms.demand.coverage import members
from algorithms.tree import ROOT
from taxonomy_app.files.reading import File, Options
from taxonomy_app.files.reading.readers import read_table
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
    source = export.catalog_file() if export.platform == "shopify" else None
    if source and (products := _product_file(export, *source, tags_of)):
        parts["products.csv"] = products
    return parts | redirects_part(export, "shopify")


def _product_file(export: Export, file: File, options: Options, tags_of: Objects) -> Iterator[bytes] | None:
    """The shop's own export, cut down to handle, title, tags and options, with the category tags replaced.

    Shopify overwrites a product's tags, and deletes its variants if the option columns are missing.
    """
    table = read_table("catalog", file, options)
    by_key = {column.key: column for column in table.columns}
    handle = by_key.get("handle") or by_key.get("urlhandle")
    if not handle or not {"title", "tags", "option1name", "option1value"} <= by_key.keys():
        return None
    option_columns = [column for column in table.columns if column.key.startswith("option")]
    products = export.catalog.positions(handle.values)[handle.codes]
    table.drop((products < 0) | ~(by_key["title"].filled | by_key["option1value"].filled))  # rows of images only
    products = export.catalog.positions(handle.values)[handle.codes]
    tags = (
        _retagged(old, new) if titled else ""
        for old, new, titled in zip(by_key["tags"].texts(), tags_of[products], by_key["title"].filled, strict=True)
    )
    kept = [handle, by_key["title"], *option_columns]
    header = [*(column.name for column in kept), by_key["tags"].name]
    return exact_csv(header, zip(*(column.texts() for column in kept), tags, strict=True))


def _retagged(old: str, new: str) -> str:
    own = (tag for tag in map(str.strip, old.split(",")) if not tag.startswith(TAG_PREFIX))
    return ", ".join(filter(None, (*own, new)))
