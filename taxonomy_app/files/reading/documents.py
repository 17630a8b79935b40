"""JSON and JSON Lines: finding the records in a document."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np

from algorithms.errors import Refused
from taxonomy_app.files.reading.grid import fill_from_grid
from taxonomy_app.files.reading.limits import MAX_NESTING, check_nesting
from taxonomy_app.files.reading.records import Record, cell_text, from_records
from taxonomy_app.files.reading.table import Column, Table, cleaned, listing
from taxonomy_app.files.reading.vocabulary import CATEGORY_NAME, PARENT, key_of, matches

GivenSets = dict[str, tuple[list[str], str]]
_CHILDREN = "children(data)? childs sub(categorie)?s"
_SPACE, _COMMA, _FIRST_LIST = re.compile(r"\s*"), re.compile(r"\s*,?\s*"), re.compile(r"[^\[]*\[\s*(?=\{)")
# Numbers stay as they are spelled, because they may be ids.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def read_json(table: Table, text: str, limit: int | None) -> Table:
    if limit and table.kind != "tree" and (top := _top_of_long_list(text, limit + 1)):
        return from_records(table, top, limit)
    document = parse_json(text, limit)
    if table.kind != "tree" and (sets := given_sets(document)):
        return _from_sets(table, sets, limit)
    if '"@graph"' in text[:4096]:
        raise Refused("JSON-LD is not read. Export the scheme as RDF/XML or Turtle.")
    items = _items(table, document) if isinstance(document, dict) else _as_list(document)
    if all(isinstance(item, dict) for item in items):
        return from_records(table, _unnested(items) if table.kind == "tree" else items, limit)
    fill_from_grid(table, ([cell_text(cell) for cell in _as_list(item)] for item in items), limit)
    return table


def parse_json(text: str, most: int | None = None) -> Any:
    """One document, or the list of the documents that follow each other, as in JSON Lines."""
    try:
        documents = list(islice(_values(text, 0, _SPACE), most and most + 1))
    except json.JSONDecodeError as error:
        raise Refused(f"Line {error.lineno}, character {error.colno}, is not valid JSON: {error.msg}.") from error
    except RecursionError as error:
        raise Refused(f"The file is past the limit of {MAX_NESTING} levels of nesting.") from error
    return documents[0] if len(documents) == 1 else documents


def _values(text: str, place: int, between: re.Pattern[str]) -> Iterator[Any]:
    while (gap := between.match(text, place)) and gap.end() < len(text):
        value, place = _DECODER.raw_decode(text, gap.end())
        yield value


def _top_of_long_list(text: str, count: int) -> list[Record]:
    """The first records of the first list, if it has that many. A preview then need not parse the rest."""
    with suppress(json.JSONDecodeError, RecursionError):  # the list has ended, or parsing it all will name the fault
        if opening := _FIRST_LIST.match(text):
            top = list(islice(_values(text, opening.end(), _COMMA), count))
            return top if len(top) == count and all(isinstance(item, dict) for item in top) else []
    return []


def given_sets(document: Any) -> GivenSets | None:
    """The CTCR authors' form, `{"query": [["item", ...], weight]}`, if the document has it."""
    if not isinstance(document, dict) or not document:
        return None
    sets = {}
    for text, entry in document.items():
        if not (isinstance(entry, list) and len(entry) in (1, 2) and isinstance(entry[0], list)):
            return None
        if not set(map(type, chain(entry[0], entry[1:]))) <= {str}:
            return None
        sets[text] = (entry[0], entry[1] if len(entry) > 1 else "1")
    return sets


def _items(table: Table, document: Record) -> list[Any]:
    """The list that an object wraps, or stands for."""
    values = list(document.values())
    if table.kind == "tree" and _keys(document, CATEGORY_NAME) and _keys(document, _CHILDREN):
        return [document]
    if table.kind == "tree" and _is_outline(document):
        return _categories_of(document)
    if len(values) > 1 and all(isinstance(value, dict) for value in values):
        return [{"id": key} | value for key, value in document.items()]
    if table.kind in ("queries", "popularity") and all(isinstance(value, str) for value in values):
        return [list(pair) for pair in document.items()]
    inner = (pair for value in values if isinstance(value, dict) for pair in value.items())
    lists = {key: value for key, value in chain(inner, document.items()) if isinstance(value, list) and value}
    if len(document) > 1:
        lists = {key: items for key, items in lists.items() if all(isinstance(item, dict) for item in items)}
    if len(lists) > 1 and _are_groups(lists):
        grouping = "date" if table.kind == "queries" else "category"
        return [{grouping: key} | item for key, items in lists.items() for item in items]
    longest = max(lists, key=lambda key: len(lists[key]), default=None)
    if others := [key for key in lists if key != longest]:
        table.account.note(f"The list “{longest}” was read, and not {listing(others)}.")
    return [document] if longest is None else lists[longest]


def _are_groups(lists: dict[str, list[Any]]) -> bool:
    """Lists of the same kind of record, such as a day's searches or a category's products."""
    records = all(isinstance(item, dict) for items in lists.values() for item in items)
    return records and len({frozenset(items[0]) for items in lists.values()}) == 1


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_outline(value: Any, depth: int = 0) -> bool:
    """Names that hold names, as in `{"Men": {"Boots": {}}, "Women": ["Hats"]}`, and nothing else."""
    check_nesting(depth)
    if isinstance(value, dict):
        wrapper = not depth and len(value) == 1 and isinstance(next(iter(value.values())), list)
        return not wrapper and all(_is_outline(inner, depth + 1) for inner in value.values())
    return value is None or (isinstance(value, list) and all(isinstance(name, str) for name in value))


def _categories_of(outline: Any) -> list[Record]:
    held = outline if isinstance(outline, dict) else dict.fromkeys(outline or ())
    return [{"name": name, "children": _categories_of(inner)} for name, inner in held.items()]


def _unnested(categories: list[Record], parent: str | None = None, depth: int = 0) -> Iterator[Record]:
    """Categories that hold their children, or list their ancestors, as rows with a code and a parent."""
    check_nesting(depth)
    for category in categories:
        record = dict(category)
        name = next(iter(_keys(record, CATEGORY_NAME)), "name")
        children = [child for key in _keys(record, _CHILDREN) for child in _as_list(record.pop(key) or [])]
        if parent is not None:
            record["parent"] = parent
        elif _keys(record, PARENT):  # a flat list, whose children are only references
            children = [child for child in children if isinstance(child, dict)]
        elif len(path := _as_list(record.get("path"))) > 1 and isinstance(path[-2], dict) and "id" in path[-2]:
            record["parent"] = path[-2]["id"]
        if children or parent is not None:
            record.setdefault("id", f"{parent or ''}/{cell_text(record.get(name))}")
        if isinstance(record.get("rule"), dict):
            record["rule"] = json.dumps(record["rule"])
        yield record
        if children:
            records = [child if isinstance(child, dict) else {name: child} for child in children]
            yield from _unnested(records, cell_text(record["id"]), depth + 1)


def _keys(record: Record, patterns: str) -> list[str]:
    return [key for key in record if matches(patterns, key_of(key))]


def _from_sets(table: Table, sets: GivenSets, limit: int | None) -> Table:
    """A row per search for a search log, else per search and product."""
    texts = list(islice(sets, limit))
    found = [[""] if table.kind == "queries" else sets[text][0] or [""] for text in texts]
    owners = np.repeat(np.arange(len(texts)), list(map(len, found)))
    table.columns = [
        Column.of("query", map(cleaned, texts)).take(owners),
        Column.of("weight", (sets[text][1] for text in texts)).take(owners),
        Column.of("product id", chain.from_iterable(found)).mapped(cleaned),
    ]
    table.rows, table.partial, table.account.rows = owners + 1, len(texts) < len(sets), len(owners)
    return table
