"""Tree files: path lines, level columns, and codes with parents, which is also how JSON and SKOS arrive."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Ints, Longs, Objects, Rows, objects
from algorithms.errors import Refused
from algorithms.rules import Rule
from algorithms.tree import ROOT, ROOT_NAME, Labels, Lock, Tree
from taxonomy_app.files.reading.grid import INDENT
from taxonomy_app.files.reading.limits import MAX_NESTING, check_limit
from taxonomy_app.files.reading.numbers import is_numeric, numbers_in
from taxonomy_app.files.reading.paths import Path, in_level_order, listed_paths
from taxonomy_app.files.reading.platforms import PLATFORMS
from taxonomy_app.files.reading.table import LIST, Column, Table, first_rows, listing
from taxonomy_app.files.reading.tree_roles import LEVEL_NUMBER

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


def read_outline(table: Table) -> Outline:
    if table.having("path", "level"):
        tree, of_row = _from_paths(table)
    elif table.having("parent"):
        tree, of_row = _from_parents(table)
    elif table.having("depth"):
        tree, of_row = _from_depths(table)
    else:
        raise Refused(
            "A tree needs a column of category paths, a column per level, or codes and their parents. "
            f"Choose among {listing([column.name for column in table.columns], 12)}."
        )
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
    return tree if table.having("id") else _with_codes(table, tree, of_row, code), of_row


def _from_depths(table: Table) -> tuple[Tree, Rows]:
    """Each name belongs to the nearest one above it that is less deep."""
    name, depth = table.needed("name"), table.needed("depth")
    name.rewrite(lambda text: INDENT.sub("", text))
    table.skip(~(name.filled & depth.where(LEVEL_NUMBER.fullmatch)), f"It lacks a name or its “{depth.name}”.")
    table.account.note(f"Each name was put under the nearest one above it with a lower “{depth.name}”.")
    above: list[tuple[int, str]] = []
    paths = []
    for text, level in zip(name.texts(), depth.texts(), strict=True):
        number = int(LEVEL_NUMBER.sub(r"\1", level))
        above = [*(step for step in above if step[0] < number), (number, text)]
        check_limit(len(above), MAX_NESTING, "levels in a path")
        paths.append(tuple(step for _, step in above))
    tree, categories = tree_of_paths(paths)
    of_row = Rows(np.arange(len(table) + 1), categories)
    return _with_codes(table, tree, of_row, table.one("code")), of_row


def _with_codes(table: Table, tree: Tree, of_row: Rows, code: Column | None) -> Tree:
    """Where each row names one category by its path."""
    named = np.zeros(len(table), np.int32)
    named[of_row.owners()] = of_row.values
    table.fold(named, "An earlier row has the same path.")
    if implied := len(tree) - 1 - len(set(named.tolist()) - {ROOT}):
        table.account.note(f"Categories that appear only as part of a longer path were added: {implied:,}.")
    if code:
        codes = np.append(code.texts(), "")[first_rows(named, len(tree), code.filled & (named != ROOT))]
        return tree.relabelled(codes=codes)
    return tree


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
    name, parents = table.one("name"), table.needed("parent")
    key = table.one("code") or name or table.needed("code")
    table.skip(~key.filled, f"Its “{key.name}” is empty.")
    # Without codes, namesakes are told apart by their parents.
    of_row = Column.of("", key.texts() + LIST + parents.texts()) if key is name else key
    table.fold(of_row.codes, "An earlier row is the same category. The first parent named counts.")
    first, parented = (first_rows(of_row.codes, len(of_row.values), c.filled)[1:] for c in (of_row, parents))
    rows = np.where(parented >= 0, parented, first)
    keys, given = key.texts()[rows], (name or key).texts()[rows]
    if not name:
        table.account.note("No column is the name, so the categories are named by their codes.")
    implied = _implied_parents(table, name, key) if name else []
    labels = Labels.named([ROOT_NAME, *np.where(given == "", keys, given), *implied])
    parent = _parents(table, rows, labels.names, objects(["", *keys, *implied]))
    labels = _with_details(table, labels, rows, keys if key is not name else None)
    position = table.one("position")
    rank = np.append(0, [*numbers_in(position, table).per_row[rows], *[0] * len(implied)]) if position else None
    tree = _assembled(parent, labels, rank)
    check_limit(int(tree.depth.max()), MAX_NESTING, "levels in a path")
    categories = _positions(tree)[of_row.codes]
    if len(tree.children[ROOT]) == 1:  # the file has a root of its own
        tree = _assembled(tree.parent[1:] - 1, tree.labels.take(np.arange(1, len(tree))))
        categories -= 1
    return tree, Rows(np.arange(len(table) + 1), categories)


def _with_details(table: Table, labels: Labels, rows: Longs, keys: Objects | None) -> Labels:
    """The codes, and the rules and locks that Taxonomist's own JSON has."""
    described = slice(1, len(rows) + 1)
    if alias := table.one("alias"):
        labels.codes[described] = alias.texts()[rows]
    elif keys is not None:
        labels.codes[described] = keys
    if rule := table.one("rule"):
        labels.rules[described] = objects(map(_rule, rule.texts()[rows]))
    if lock := table.one("lock"):
        known = lock.where(lambda text: not text or text.upper() in Lock.__members__)
        table.record("note", ~known, "A lock is “category” or “subtree”, so these rows have none.")
        labels.locks[described] = [Lock.__members__.get(text.upper(), Lock.NONE) for text in lock.texts()[rows]]
    return labels


def _rule(text: str) -> Rule | None:
    if not text:
        return None
    try:
        rule = Rule.from_json(json.loads(text))
        low, high = (None if end is None else float(end) for end in (rule.low, rule.high))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Refused(f"“{text[:80]}” is not a rule. Correct it, or leave its column unused.") from error
    if not all(math.isfinite(end) for end in (low, high) if end is not None):
        raise Refused(f"The range of “{text[:80]}” must end in numbers.")
    return Rule(str(rule.attribute), rule.kind, tuple(map(str, rule.values)), low, high)


def _implied_parents(table: Table, name: Column, key: Column) -> list[str]:
    """Where parents go by name, the top categories need no rows of their own."""
    parents = table.needed("parent")
    if key is not name and (is_numeric(parents) or not set(parents.values[1:]).isdisjoint(key.values)):
        return []
    known = {*map(str.casefold, (*name.values, *key.values)), *_NO_PARENT}
    return [text for text in parents.values if text.casefold() not in known]


def _parents(table: Table, rows: Longs, names: Objects, keys: Objects) -> Ints:
    """Per category, with a new root first. A parent is named by its code, or failing that by its name."""
    nodes = dict.fromkeys(_NO_PARENT, ROOT)
    for spellings in map(str.casefold, names), map(str.casefold, keys), keys:
        nodes |= {text: node for node, text in reversed(list(enumerate(spellings))) if node}
    named = table.needed("parent").texts()[rows]
    uses = Counter(keys)
    shared = [uses[text] > 1 and text != "" for text in named]
    reason = "Several categories have this parent’s name. The first was taken: add codes to choose another."
    table.account.add("note", reason, table.rows[rows[shared]])
    parent = np.zeros(len(names), np.int32)
    parent[1 : len(rows) + 1] = [nodes.get(text, nodes.get(text.casefold(), -1)) for text in named]
    lost = (parent < 0) | (parent == np.arange(len(parent)))
    reason = "The parent is missing from the file, or is the category itself, so it was put on the top level."
    table.account.add("note", reason, table.rows[rows[lost[1 : len(rows) + 1]]])
    parent[lost] = ROOT
    top = parent
    for _ in range(len(parent).bit_length()):
        top = top[top]
    if top.any():
        node = top[top > 0][0]
        raise Refused(f"Row {table.rows[rows[node - 1]]}: “{keys[node]}” is among its own ancestors.")
    parent[ROOT] = -1
    return parent
