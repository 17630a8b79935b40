"""Catalog rows that mean something only by their place: section headings, and rows that continue a product."""

import re
from dataclasses import replace

import numpy as np

from taxonomy_app.files.reading.platforms import Platform
from taxonomy_app.files.reading.table import Column, Table
from taxonomy_app.files.reading.vocabulary import matches

_CODE = re.compile(r"\S*\d\S*")


def continue_products(table: Table, platform: Platform) -> None:
    """Give each row that continues a product the id of that product."""
    starts = [column.filled for column in table.columns if matches(platform.first_row, column.key)]
    if starts and (ids := table.one("id")):
        first_rows = np.where(np.any([ids.filled, *starts], axis=0), np.arange(len(table)), 0)
        ids.codes = ids.codes[np.maximum.accumulate(first_rows)]


def take_out_headings(table: Table) -> None:
    """A row with one cell may be a bare product. It is a heading in a list that starts with one, and has more."""
    naming = table.having("id", "title")
    lone = sum(column.filled.astype(np.int16) for column in table.columns) == 1
    lone &= np.any([column.filled for column in naming], axis=0)
    if not table.having("title") or not 0 < np.count_nonzero(lone) < len(table) / 2:
        return
    cells = (max(texts) for texts in zip(*(column.take(lone).texts() for column in naming), strict=True))
    headings = Column.of("Section", cells)
    if lone[0] and headings.distinct > 1 and not all(map(_CODE.fullmatch, headings.values[1:])):
        reason = "It is a section heading."
        if not table.having("category", "level"):
            table.columns.append(replace(headings, codes=headings.codes[np.cumsum(lone) - 1], role="level"))
            reason = "It is a section heading, and became the category of the products below it."
        table.skip(lone, reason)
    else:
        table.record("note", lone, "These rows have one cell, and were read as products. Remove any that is a heading.")
