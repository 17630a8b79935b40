"""Formats made of records: JSON, JSON Lines and XML feeds."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from algorithms.errors import Refused
from taxonomy_app.files.reading.grid import fill_from_grid
from taxonomy_app.files.reading.limits import MAX_CELL, MAX_COLUMNS, MAX_NESTING, MAX_ROWS, check_limit
from taxonomy_app.files.reading.table import LIST, Coder, Column, Table, cleaned

Record = dict[str, Any]
GivenSets = dict[str, tuple[list[str], str]]
_FEED_ITEMS = ("item", "entry", "product", "offer")
_CHILDREN = ("children", "subcategories", "children_data")
_NESTING = "levels of nesting"
# Numbers stay as they are spelled, because they may be ids.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def parse_json(text: str, most: int | None = None) -> Any:
    """One document, or the list of the documents that follow each other, as in JSON Lines."""
    documents = []
    end = 0
    try:
        while (start := json.decoder.WHITESPACE.match(text, end).end()) < len(text):  # type: ignore[attr-defined]
            document, end = _DECODER.raw_decode(text, start)
            documents.append(document)
            if most and len(documents) > most:
                break
    except json.JSONDecodeError as error:
        raise Refused(f"Line {error.lineno}, character {error.colno}, is not valid JSON: {error.msg}.") from error
    except RecursionError as error:
        raise Refused(f"The file is past the limit of {MAX_NESTING} {_NESTING}.") from error
    return documents[0] if len(documents) == 1 else documents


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


def read_json(table: Table, text: str, limit: int | None) -> Table:
    document = parse_json(text, limit)
    if sets := given_sets(document):
        return _from_sets(table, sets, limit)
    items = _items(document, table.kind)
    if all(isinstance(item, dict) for item in items):
        return from_records(table, _unnested(items) if table.kind == "tree" else items, limit)
    fill_from_grid(table, ([_text(cell) for cell in _as_list(item)] for item in items), limit)
    return table


def _items(document: Any, kind: str) -> list[Any]:
    """The list that a document is, or wraps, or stands for."""
    if not isinstance(document, dict):
        return _as_list(document)
    if kind == "tree" and "name" in document and any(key in document for key in _CHILDREN):
        return [document]
    if len(document) > 1 and all(isinstance(value, dict) for value in document.values()):
        return [{"id": key} | value for key, value in document.items()]
    if kind in ("queries", "popularity") and all(isinstance(value, str) for value in document.values()):
        return [list(pair) for pair in document.items()]
    inner = [value for wrapper in document.values() if isinstance(wrapper, dict) for value in wrapper.values()]
    lists = [value for value in (*document.values(), *inner) if isinstance(value, list) and value]
    wrapped = [value for value in lists if isinstance(value[0], dict)] or (lists if len(document) == 1 else [])
    return max(wrapped, key=len, default=[document])


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _unnested(categories: list[Any], parent: str | None = None, depth: int = 0) -> Iterator[Record]:
    """Categories that hold their children, as rows with a code and a parent."""
    check_limit(depth, MAX_NESTING, _NESTING)
    for category in categories:
        record = dict(category) if isinstance(category, dict) else {"name": category}
        children = [child for key in _CHILDREN for child in _as_list(record.pop(key, None) or [])]
        if nested := [child for child in children if isinstance(child, dict)] or parent is not None:
            record.setdefault("id", f"{parent or ''}/{_text(record.get('name'))}")
        yield record if parent is None else record | {"parent": parent}
        if nested:
            yield from _unnested(children, _text(record["id"]), depth + 1)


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


def from_records(table: Table, records: Iterable[Record], limit: int | None) -> Table:
    """Nested fields become columns with dotted names. Rows are numbered by record."""
    records = iter(records)
    coders: dict[str, Coder] = defaultdict(Coder)
    parts = defaultdict(list)
    done = 0
    wanted = islice(records, limit)
    while chunk := [_flat(record) for record in islice(wanted, 2_000)]:
        names = dict.fromkeys(chain.from_iterable(chunk))
        check_limit(len(names.keys() | coders.keys()), MAX_COLUMNS, "columns")
        for name in names:
            parts[name].append((done, coders[name]([record.get(name, "") for record in chunk])))
        done += len(chunk)
        check_limit(done, MAX_ROWS, "rows")
    for name, coder in coders.items():
        column = Column(cleaned(name) or "Column", coder.values, np.zeros(done, np.int32))
        for start, codes in parts[name]:
            column.codes[start : start + len(codes)] = codes
        table.columns.append(column.mapped(cleaned))
    table.rows, table.partial, table.account.rows = np.arange(done) + 1, next(records, None) is not None, done
    return table


def _flat(record: Record) -> dict[str, str]:
    if all(type(value) is str and len(value) <= MAX_CELL for value in record.values()):
        return record
    cells: dict[str, list[str]] = defaultdict(list)

    def add(name: str, value: Any, depth: int) -> None:
        check_limit(depth, MAX_NESTING, _NESTING)
        if isinstance(value, dict):
            for key, part in value.items():
                add(f"{name}.{key}", part, depth + 1)
        elif isinstance(value, list):
            for part in value:
                add(name, part, depth + 1)
        else:
            cells[name].append(_text(value))

    for name, value in record.items():
        add(name, value, 1)
    return {name: LIST.join(texts) for name, texts in cells.items()}


def _text(value: Any) -> str:
    text = "" if value is None else str(value)
    check_limit(len(text), MAX_CELL, "characters in a cell")
    return text


def feed_items(data: bytes) -> Iterator[Record]:
    """The items of an RSS or Atom feed, such as Google Merchant's, without their namespaces."""
    depth, item_depth = 0, 0
    try:
        for event, element in iterparse(BytesIO(data), ("start", "end")):
            if event == "start":
                depth += 1
                check_limit(depth, MAX_NESTING, _NESTING)
                item_depth = item_depth or depth * (_tag(element) in _FEED_ITEMS)
                continue
            if depth == item_depth:
                yield element.attrib | _fields(element)
                element.clear()
                item_depth = 0
            depth -= 1
    except (ParseError, LookupError) as error:
        raise Refused(f"The XML cannot be read: {error}.") from error
    except DefusedXmlException as error:
        raise Refused("The XML declares entities of its own, which are not read. Export it without them.") from error


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _fields(element: Element) -> Record:
    fields = defaultdict(list)
    for child in element:
        fields[_tag(child)].append(_fields(child) if len(child) else (child.text or "").strip())
    return fields
