"""Tree files: path lines, level columns, and codes with parents, which is also how JSON and SKOS arrive."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Ints, Rows, objects
from algorithms.errors import Refused
from algorithms.tree import ROOT, ROOT_NAME, Labels, Tree
from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.catalog_roles import assign_categories
from taxonomy_app.files.reading.limits import MAX_NESTING, check_limit
from taxonomy_app.files.reading.numbers import is_numeric, numbers_in
from taxonomy_app.files.reading.options import NO_HEADER
from taxonomy_app.files.reading.paths import Path, in_level_order, listed_paths
from taxonomy_app.files.reading.platforms import PLATFORMS
from taxonomy_app.files.reading.table import LIST, Column, Table, first_rows

_CODED_LINE = re.compile(r"(\d+) [-–] (.+)|(\S+) +: (.+)")  # Google's and Shopify's
_NO_PARENT = ("", "0", "-1", "-", "null", "none", "root")


@dataclass(frozen=True, eq=False)
class Outline:
    """A tree as its file gives it. The root has a code only if it is a category of the file."""

    tree: Tree  # over `product_ids`
    product_ids: Sequence[str] = ()  # where the file places products too

    def __len__(self) -> int:
        return len(self.tree) - (not self.tree.labels.codes[ROOT])


def tree_of_paths(paths: Sequence[Path]) -> tuple[Tree, Ints]:
    """A tree without products that has these paths, siblings in order of appearance, and the category of each path."""
    nodes: dict[tuple[int, str], int] = {}
    ends = []
    for path in paths:
        node = ROOT
        for name in path:
            node = nodes.setdefault((node, name), len(nodes) + 1)
        ends.append(node)
    labels = Labels.named([ROOT_NAME, *(name for _, name in nodes)])
    tree = _assembled([-1, *(parent for parent, _ in nodes)], labels)
    return tree, _positions(tree)[ends]


def _assembled(parent: ArrayLike, labels: Labels, rank: ArrayLike | None = None) -> Tree:
    return Tree.assemble(parent, Rows.from_pairs([], [], len(labels.ids)), 0, labels, rank)


def _positions(tree: Tree) -> Ints:
    """Where each category went in preorder, given that ids count up in the order that they were given."""
    return np.argsort(tree.labels.ids).astype(np.int32)


def guess_tree_roles(table: Table) -> None:
    if table.options.header_row == NO_HEADER:
        _guess_unnamed_roles(table)
        return
    table.assign("id", table.named(f"{names.PRODUCT_ID} items"))
    parents = [column for column in table.undecided() if names.matches(names.PARENT, column.key)]
    if not table.having("parent", "path", "level") and (not parents or table.named(names.NUMBERED_LEVEL)):
        assign_categories(table, "path")
    if not table.having("path", "level"):
        table.assign("parent", parents)
        table.assign("name", table.named(names.CATEGORY_NAME))
        table.assign("position", filter(is_numeric, table.named(names.POSITION)))
    elif table.named("title (product|item).*name"):
        table.assign("id", table.named("id"))  # a catalog
    table.assign("code", table.named(names.CODE))


def _guess_unnamed_roles(table: Table) -> None:
    if len(table.columns) > 1:
        table.assign("code", filter(is_numeric, table.undecided()[:1]))
    rest = table.undecided()
    if len(rest) == 2 and table.having("code") and is_numeric(rest[0]):
        rest[0].role, rest[1].role = "parent", "name"
    for column in table.undecided():
        column.role = "path" if len(rest) == 1 else "level"


def read_outline(table: Table) -> Outline:
    if table.having("path", "level"):
        tree, of_row = _from_paths(table)
    elif table.having("parent"):
        tree, of_row = _from_parents(table)
    else:
        raise Refused("A tree needs a column of category paths, a column per level, or codes and their parents.")
    if len(tree) > 2 and tree.depth.max() == 1:
        table.account.note("All categories are on the top level.")
    if not (product := table.one("id")):
        return Outline(tree)
    ids, products = product.split(lambda text: text.split(LIST))
    homes = Rows.from_matrix(of_row.matrix(len(tree)).T @ products.matrix(len(ids)))
    return Outline(replace(tree, product_count=len(ids)).with_homes(homes.owners(), homes.values), ids)


def _from_paths(table: Table) -> tuple[Tree, Rows]:
    code = table.one("code") or _split_off_codes(table)
    if not table.having("id"):
        _fill_down(in_level_order(table.having("level")))
        table.skip(~np.any([c.filled for c in table.having("path", "level")], axis=0), "It names no category.")
    # A row of a tree file is one category, whatever its name holds.
    platform = PLATFORMS["table"] if table.having("id") else replace(PLATFORMS["table"], branch_separator="none")
    paths, listed = listed_paths(table, platform, "path")
    tree, categories = tree_of_paths(paths)
    of_row = listed.renumbered(categories)
    if table.having("id"):
        return tree, of_row
    named = np.zeros(len(table), np.int32)
    named[of_row.owners()] = of_row.values
    table.fold(named, "An earlier row has the same path.")
    if implied := len(tree) - 1 - len(set(named.tolist()) - {ROOT}):
        table.account.note(f"Categories that appear only as part of a longer path were added: {implied:,}.")
    if code:
        codes = np.append(code.texts(), "")[first_rows(named, len(tree), code.filled & (named != ROOT))]
        tree = tree.relabelled(codes=codes)
    return tree, of_row


def _split_off_codes(table: Table) -> Column | None:
    """From lines such as "3237 - Animals > Live Animals"."""
    for column in table.having("path")[:1]:
        coded = column.where(_CODED_LINE.fullmatch)
        if coded.mean() > 0.6:
            table.skip(~coded, "It has no category code, unlike the other lines.")
            codes = column.mapped(lambda line: _code_and_path(line)[0])
            column.rewrite(lambda line: _code_and_path(line)[1])
            return codes
    return None


def _code_and_path(line: str) -> list[str]:
    return list(filter(None, found.groups())) if (found := _CODED_LINE.fullmatch(line)) else ["", ""]


def _fill_down(levels: list[Column]) -> None:
    """In an indented sheet, the empty cells before a row's first name stand for the names above them."""
    if not levels:
        return
    filled = np.array([column.filled for column in levels])
    first = np.where(filled.any(axis=0), filled.argmax(axis=0), -1)
    for depth, column in enumerate(levels):
        source = np.maximum.accumulate(np.where((first >= 0) & (first <= depth), np.arange(len(first)), 0))
        column.codes = np.where(first > depth, column.codes[source], column.codes)


def _from_parents(table: Table) -> tuple[Tree, Rows]:
    name = table.one("name")
    code = table.one("code") or name or table.needed("code")
    table.skip(~code.filled, f"Its “{code.name}” is empty.")
    table.fold(code.codes, "An earlier row has the same code, and its parent counts.")
    rows = first_rows(code.codes, len(code.values), code.filled)[1:]
    codes = code.values[1:]
    given = (name or code).texts()[rows]
    implied = _implied_parents(table, code) if code is name else []
    labels = Labels.named([ROOT_NAME, *np.where(given == "", objects(codes), given), *implied])
    labels = replace(labels, codes=objects(["", *codes, *implied]))
    parent = _parents(table, code, rows, labels)
    position = table.one("position")
    rank = np.append(0, [*numbers_in(position, table).per_row[rows], *[0] * len(implied)]) if position else None
    tree = _assembled(parent, labels, rank)
    check_limit(int(tree.depth.max()), MAX_NESTING, "levels in a path")
    categories = _positions(tree)[code.codes]
    if len(tree.children[ROOT]) == 1:  # the file has a root of its own
        tree = _assembled(tree.parent[1:] - 1, tree.labels.take(np.arange(1, len(tree))))
        categories -= 1
    return tree, Rows(np.arange(len(table) + 1), categories)


def _implied_parents(table: Table, name: Column) -> list[str]:
    """Where parents go by name, the top categories need no rows of their own."""
    known = {*map(str.casefold, name.values), *_NO_PARENT}
    return [text for text in table.needed("parent").values if text.casefold() not in known]


def _parents(table: Table, code: Column, rows: np.ndarray, labels: Labels) -> Ints:
    """Per category, with a new root first. A parent is named by its code, or failing that by its name."""
    spellings = (map(str.casefold, labels.names), map(str.casefold, labels.codes), labels.codes)
    nodes = dict.fromkeys(_NO_PARENT, ROOT)
    nodes |= {text: node for column in spellings for node, text in enumerate(column) if node}
    named = table.needed("parent").texts()[rows]
    found = [nodes.get(text, nodes.get(text.casefold(), -1)) for text in named]
    parent = np.zeros(len(labels.ids), np.int32)
    parent[1 : len(rows) + 1] = found
    lost = (parent < 0) | (parent == np.arange(len(parent)))
    reason = "The parent is missing from the file, or is the category itself, so it was put on the top level."
    table.account.add("note", reason, table.rows[rows[lost[1 : len(rows) + 1]]])
    parent[lost] = ROOT
    top = parent
    for _ in range(len(parent).bit_length()):
        top = top[top]
    if top.any():
        node = top[top > 0][0]
        raise Refused(f"Row {table.rows[rows[node - 1]]}: “{code.values[node]}” is among its own ancestors.")
    parent[ROOT] = -1
    return parent
