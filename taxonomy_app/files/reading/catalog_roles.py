"""Guessing the platform that a catalog comes from, and what each of its columns is."""

import ast
import json
import re
from statistics import median

from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.attributes import attribute_name, objection_to, values_separator
from taxonomy_app.files.reading.numbers import is_numeric
from taxonomy_app.files.reading.paths import guess_level_separator, is_facet
from taxonomy_app.files.reading.platforms import PLATFORMS, Platform
from taxonomy_app.files.reading.table import LIST, Column, Table, cleaned

_SINGLE_ROLES = ("id", "title", "category", "parent")
_SPELLED_LIST = re.compile(r"""\[ *([\[{'"].*)?\]""")


def guess_catalog_roles(table: Table) -> None:
    """Fill in the roles that the user left open, from the platform's names, then common names, then the contents."""
    table.settle(platform=table.options.platform or _guess_platform(table))
    platform = PLATFORMS[table.options.platform]
    _open_lists(table)
    _assign_platform_roles(table, platform)
    _pass_over_results(table)
    table.assign("id", _well_filled(table.named(f"{names.ANY_ID} handle")))
    table.assign("title", table.named(names.TITLE))
    table.assign("popularity", filter(is_numeric, table.named(names.POPULARITY)))
    table.assign("bound", table.named(names.BOUND))
    if not table.having("category", "level") and not platform.closed:
        assign_categories(table, "category")
    if not platform.closed:
        table.assign("id", filter(_looks_like_ids, table.columns[:1]))
        _assign_titles(table)
    by_sku = any(column.key == "sku" for column in table.having("id"))  # beside a product id, "id" may number the rows
    for column in table.named("sku upc gtin ean asin" + " id" * by_sku):
        column.role = "alias"
    _assign_attributes(table, platform)


def _guess_platform(table: Table) -> str:
    header = table.options.separator.join(column.name for column in table.columns)
    opening = f"{header}\n{''.join(table.columns[-1].values[1:2])}"
    keys = [column.key for column in table.columns]
    return next((name for name, platform in PLATFORMS.items() if platform.made(keys, opening)), "table")


def _assign_platform_roles(table: Table, platform: Platform) -> None:
    for role, patterns in platform.roles.items():
        if role in _SINGLE_ROLES:
            table.assign(role, _well_filled(table.named(patterns)))
        elif role != "auto":
            for column in table.undecided():
                if names.matches(patterns, column.key):
                    column.role = role


def _well_filled(columns: list[Column]) -> list[Column]:
    """Exports have many columns that a shop has hardly used, such as Shopify's standard category."""
    most = max((column.filled.sum() for column in columns), default=0)
    return [column for column in columns if 2 * column.filled.sum() >= most]


def _open_lists(table: Table) -> None:
    """Tables made from JSON often have a list spelled out in each cell: ["Men", "Boots"], or [{"name": "Men"}]."""
    for column in table.columns:
        sample = [text for text in column.sample(20) if text != "null"]
        if sample and all(map(_SPELLED_LIST.fullmatch, sample)):
            column.rewrite(_opened)


def _opened(text: str) -> str:
    """Spelled as in JSON or in Python. A record stands for its name, and an inner list for a path."""
    try:
        items = json.loads(text) if re.match(r'[\[{ ]*"|null', text) else ast.literal_eval(text)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return text
    if not isinstance(items, list):
        return "" if items is None else text
    items = [item.get("name") if isinstance(item, dict) and "value" not in item else item for item in items]
    if any(item is None or isinstance(item, dict) for item in items):
        return text
    return LIST.join(cleaned(" > ".join(map(str, item)) if isinstance(item, list) else str(item)) for item in items)


def _pass_over_results(table: Table) -> None:
    """A table of judgments names its products too. Its searches and ratings say nothing about them."""
    if table.named(names.QUERY_BY_NAME) and table.named(names.ANY_ID):
        for column in table.named(f"{names.QUERY_BY_NAME} {names.RATING} {names.RANK} {names.SCORE} weight"):
            column.role, column.remark = "ignore", "Belongs to the search results"


def assign_categories(table: Table, path_role: str) -> None:
    """Numbered levels are the surest, then whole paths, then a ladder such as department and category."""
    numbered, paths, ladder = (table.named(p) for p in (names.NUMBERED_LEVEL, names.PATH, names.NAMED_LEVEL))
    # A "product type" that divides less finely than the top level is something else, such as simple or bundle.
    ladder = [column for column in ladder if "type" not in column.key or column.distinct >= ladder[0].distinct]
    nested = [column for column in paths if guess_level_separator(column) != "none"]
    if not (numbered or paths or ladder):
        nested = [column for column in table.undecided() if _holds_paths(column)]
    if by_depth := [column for column in paths if is_facet(column)]:
        levels, chosen = [], by_depth
    elif numbered:
        levels, chosen = numbered + [column for column in ladder if "sub" in numbered[0].key], []
    elif nested or len(ladder) < 2:
        levels, chosen = [], (nested + [column for column in paths if "type" not in column.key] + ladder)[:1]
    else:
        levels, chosen = ladder, []
    for column in levels:
        column.role = "level"
    for column in chosen:
        column.role = path_role
    for column in table.undecided():
        if column in nested or (column in paths and numbered):
            column.role, column.remark = "ignore", "Another column gives the categories"


def _holds_paths(column: Column) -> bool:
    """Under a name that we do not know, such as one in another language."""
    sample = column.sample()
    return 2 * sum(" > " in text and "<" not in text for text in sample) > len(sample)


def _looks_like_ids(column: Column) -> bool:
    """Distinct codes. Row numbers are not, because they will name other products next quarter."""
    sample = column.sample()
    row_numbers = column.values[1:4] in (["0", "1", "2"], ["1", "2", "3"])
    coded = all(re.fullmatch(r"[\w./-]*\d[\w./-]*", text) for text in sample)
    unique = column.distinct == len(column.codes)
    return not column.role and unique and coded and not row_numbers and "price" not in column.key


def _words(column: Column) -> float:
    return median(len(text.split()) for text in column.sample()) if column.distinct else 0


def _assign_titles(table: Table) -> None:
    """A title is what searches are matched against, so one that is only a model's name gets a short description."""
    brief = [column for column in table.named("short(description|text) description") if _words(column) < 15]
    wordy = [c for c in table.undecided() if 2 <= _words(c) < 25 and c.distinct > max(len(table) / 2, 1)]
    if not table.having("title"):
        table.assign("title", brief + wordy)
    elif brief and len(table) >= 50 and max(map(_words, table.having("title"))) < 2:
        brief[0].role, brief[0].remark = "title", "Joined to the title, which alone is too short to match searches"


def _assign_attributes(table: Table, platform: Platform) -> None:
    taken = {attribute_name(column, platform) for column in table.having("title")}
    for column in table.undecided():
        name = attribute_name(column, platform)
        if not column.distinct:
            column.remark = "Empty"
        elif platform.closed and not names.matches(platform.roles.get("auto", ""), column.key):
            column.remark = f"{platform.label}’s own bookkeeping"
        elif name in taken:
            column.remark = "The same in another language or currency"
        else:
            separator = values_separator(column, platform)
            column.remark = objection_to(name, column, separator)
            if not column.remark:
                column.role = "values" if separator else "attribute"
                taken.add(name)
        column.role = column.role or "ignore"
