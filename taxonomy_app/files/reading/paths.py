"""Category paths, from a column that spells them out or from a column per level."""

import html
import re
from collections.abc import Callable

import numpy as np

from algorithms.arrays import Rows
from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.limits import MAX_NESTING, check_limit
from taxonomy_app.files.reading.platforms import Platform
from taxonomy_app.files.reading.table import LIST, Column, Table

Path = tuple[str, ...]
_ENTITY = re.compile(r"&#?\w{1,8};")


def without_entities(text: str) -> str:
    """Only whole entities: `html.unescape` alone would turn "Cut&copy" into "Cut©"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def is_facet(column: Column) -> bool:
    """One of Algolia's, such as `categories.lvl1`, which hold the whole path down to their level."""
    return re.search(r"(?i)hierarchical|[./]lvl\d", column.name) is not None


def guess_level_separator(column: Column) -> str:
    if is_facet(column):
        return ">"
    sample = column.sample()
    for separator in (">", "›", "»", "::"):
        if any(separator in text for text in sample):
            return separator
    lists = [text.split(LIST) for text in sample if LIST in text]
    if lists:
        tops = {steps[0] for steps in lists}
        return "list" if sum(not tops.isdisjoint(steps[1:]) for steps in lists) <= 0.1 * len(lists) else "none"
    for separator in "/|":
        # A slash may be part of a name. Between levels it is in most cells, and the tops repeat.
        tops_of_paths = [text.strip("/").split(separator)[0] for text in sample if separator in text.strip("/")]
        repeats = len(set(tops_of_paths)) < len(tops_of_paths) or not set(tops_of_paths).isdisjoint(sample)
        likely = repeats or names.matches(".*(path|hierarchy|tree|breadcrumb)s?", column.key)
        if 2 * len(tops_of_paths) >= len(sample) and likely and not all(map(str.isdigit, tops_of_paths)):
            return separator
    return "none"


def path_parser(column: Column, table: Table, platform: Platform) -> Callable[[str], list[Path]]:
    """From a cell of this column to the paths that it lists."""
    level = table.options.level_separator or platform.level_separator or guess_level_separator(column)
    levels = _level_pattern(level, column, platform)
    branch = table.options.branch_separator or platform.branch_separator
    branch = branch or ("none" if is_facet(column) else "")
    between = _separator_pattern(branch, platform) if branch else _before_known_tops(column, levels, level, platform)
    branches = re.compile(between if level == "list" else f"{LIST}|{between}")

    def name_of(step: str) -> str:
        step = step.replace(f"\\{platform.escaped}", platform.escaped) if platform.escaped else step
        step = step.strip().replace("\xa0", " ")
        return without_entities(step) if platform.html else step

    def parse(text: str) -> list[Path]:
        paths = [tuple(filter(None, map(name_of, re.split(levels, piece)))) for piece in branches.split(text)]
        check_limit(max(map(len, paths)), MAX_NESTING, "levels in a path")
        return [path for path in paths if path]

    return parse


def _separator_pattern(separator: str, platform: Platform) -> str:
    if separator == "none":
        return "(?!)"
    return (r"(?<!\\)" if separator == platform.escaped else "") + re.escape(LIST if separator == "list" else separator)


def _level_pattern(separator: str, column: Column, platform: Platform) -> str:
    """Where levels are set apart by spaces too, a bare separator, as in "1/2 inch" or "TVs >50", is part of a name."""
    spaced = sum(f" {separator} " in text for text in column.values)
    if platform.html and not platform.escaped and any(" &gt; " in text for text in column.values):
        return " (?:>|&gt;) "  # a feed that escapes its text twice
    if is_facet(column) or (not platform.escaped and 2 * spaced > sum(separator in text for text in column.values)):
        return f" {re.escape(separator)} "
    return _separator_pattern(separator, platform)


def _before_known_tops(column: Column, levels: str, level: str, platform: Platform) -> str:
    """A comma may be part of a name, as in "Pots, Pans". It starts another path only if a known top level follows."""
    marks = "[,;]" if level == "|" else "[,;|]"
    if platform.rooted:
        tops = {re.split(f"{levels}|{marks}", text)[0] for text in column.values}
        tops |= {top for text in column.sample() for top in re.findall(r"[,|]([A-Z][^,|/\\]*)/", text)}
    else:
        tops = {steps[0] for text in column.values if len(steps := re.split(levels, text)) > 1}
        tops |= {twice[1] for top in tops if (twice := re.fullmatch(r"(.+), ?\1", top))}  # "Men, Men > Boots"
    known = "|".join(re.escape(top.strip()) for top in sorted(tops)[:1000] if top.strip()) or "(?!)"
    # Where no space follows, a bar or a semicolon is no punctuation, unless it ends an entity.
    bare = "" if level == "|" or platform.rooted else r"|(?<! )\|(?! )"
    if not platform.rooted and not any(map(_ENTITY.search, column.values)):
        bare += "|;(?! )"
    return rf"{marks}\s*(?=(?:{known})\s*(?:{levels}|{marks}|$)){bare}"


def in_level_order(columns: list[Column]) -> list[Column]:
    """From the top down: by the numbers in their names, or by what the names mean, or by how finely they divide."""
    if all(re.search(r"\d", column.key) for column in columns):
        return sorted(columns, key=lambda column: int(re.findall(r"\d+", column.key)[0]))
    if all(names.matches(names.NAMED_LEVEL, column.key) for column in columns):
        return sorted(columns, key=lambda column: names.rank_in(names.NAMED_LEVEL, column.key) or 0)
    return sorted(columns, key=lambda column: column.distinct)


def level_paths(columns: list[Column]) -> tuple[list[Path], Rows]:
    """The distinct paths that level columns spell, in order of appearance, and that of each row."""
    check_limit(len(columns), MAX_NESTING, "levels in a path")
    columns = in_level_order(columns)
    combination = np.zeros(len(columns[0].codes), np.int64)
    for column in columns:
        combination = combination * len(column.values) + column.codes
        _, first, combination = np.unique(combination, return_index=True, return_inverse=True)
    order = np.argsort(first)
    steps = zip(*(column.take(first[order]).texts() for column in columns), strict=True)
    paths = [tuple(filter(None, path)) for path in steps]
    return paths, Rows(np.arange(len(combination) + 1), np.argsort(order).astype(np.int32)[combination])


def listed_paths(table: Table, platform: Platform, role: str) -> tuple[list[Path], Rows]:
    """The distinct paths of the columns with this role and of the level columns, and those of each row."""
    sources = [column.split(path_parser(column, table, platform)) for column in table.having(role)]
    if levels := table.having("level"):
        sources.append(level_paths(levels))
    numbers: dict[Path, int] = {}
    rows, listed = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    for paths, of_row in sources:
        renumbered = np.array([numbers.setdefault(path, len(numbers)) if path else -1 for path in paths], np.int32)
        found = renumbered[of_row.values]
        rows.append(of_row.owners()[found >= 0])
        listed.append(found[found >= 0])
    return list(numbers), Rows.from_pairs(np.concatenate(rows), np.concatenate(listed), len(table))
