"""Guessing the shape of a tree file, and what each of its columns is."""

import re

from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.catalog_roles import assign_categories
from taxonomy_app.files.reading.numbers import is_numeric
from taxonomy_app.files.reading.options import NO_HEADER
from taxonomy_app.files.reading.paths import guess_level_separator, without_entities
from taxonomy_app.files.reading.table import Column, Table

LEVEL_NUMBER = re.compile(r"\D*(\d{1,4})")  # "2" or "Tier 2"


def guess_tree_roles(table: Table) -> None:
    """Numbered level columns are the surest, then parents, then paths, and last the depth of each name in a list."""
    if table.options.header_row == NO_HEADER:
        _guess_unnamed_roles(table)
    else:
        _guess_named_roles(table)
    paths = table.having("path")
    if not table.having("parent", "level") and all(guess_level_separator(column) == "none" for column in paths):
        depths = (
            c for c in table.named(names.DEPTH) if c.distinct > 1 and all(map(LEVEL_NUMBER.fullmatch, c.sample()))
        )
        table.assign("depth", depths)
        if table.having("depth"):
            table.assign("name", paths)
        elif not paths and not table.having("id"):
            table.assign("path", table.having("name"))
    if any(column.key in ("termid", "menuorder") for column in table.columns):  # WordPress keeps names as HTML
        for column in table.having("name"):
            column.rewrite(without_entities)


def _guess_named_roles(table: Table) -> None:
    table.assign("id", table.named(f"{names.PRODUCT_ID} items"))
    parents = table.named(names.PARENT) + [c for c in table.undecided() if names.matches(names.PARENT, c.key)]
    if not table.having("parent", "path", "level") and (not parents or table.named(names.NUMBERED_LEVEL)):
        assign_categories(table, "path")
    if not table.having("path", "level"):
        table.assign("parent", parents)
        table.assign("name", table.named(names.CATEGORY_NAME))
        table.assign("position", filter(is_numeric, table.named(names.POSITION)))
    elif table.named("title (product|item).*name"):
        table.assign("id", table.named("id"))  # a catalog
    codes = table.named(names.CODE)
    if parent := table.one("parent"):
        table.assign("code", sorted(codes, key=lambda column: -_shared(column, parent)))
        table.assign("code", (column for column in table.undecided() if _shared(column, parent) > parent.distinct / 2))
        for role, name in ("alias", "code"), ("rule", "rule"), ("lock", "lock"):  # of Taxonomist's own JSON
            table.assign(role, table.named(name))
    table.assign("code", codes)
    if not table.having("parent", "path", "level", "name"):
        table.assign("path", (column for column in table.undecided() if guess_level_separator(column) != "none"))


def _shared(column: Column, parent: Column) -> int:
    """How many parents it names, if it could be the codes."""
    return len(set(column.values[1:]).intersection(parent.values)) * (2 * column.distinct > len(column.codes))


def _guess_unnamed_roles(table: Table) -> None:
    columns = [column for column in table.undecided() if not names.matches(names.DEPTH, column.key)]
    if len(columns) > 1:
        table.assign("code", filter(is_numeric, columns[:1]))
    rest = [column for column in columns if not column.role]
    if len(rest) == 2 and table.having("code") and is_numeric(rest[0]):
        rest[0].role, rest[1].role = "parent", "name"
    for column in rest:
        column.role = column.role or ("path" if len(rest) == 1 else "level")
