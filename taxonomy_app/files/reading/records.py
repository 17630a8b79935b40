"""From records, as JSON and XML have them, to a table."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

import numpy as np

from taxonomy_app.files.reading.limits import MAX_CELL, MAX_COLUMNS, MAX_ROWS, check_limit, check_nesting
from taxonomy_app.files.reading.table import LIST, Coder, Column, Table, cleaned

Record = dict[str, Any]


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
        check_nesting(depth)
        if isinstance(value, dict):
            for key, part in value.items():
                add(f"{name}.{key}", part, depth + 1)
        elif isinstance(value, list):
            for part in value:
                is_path = isinstance(part, list) and all(type(step) is str for step in part)
                add(name, " > ".join(part) if is_path else part, depth + 1)
        else:
            cells[name].append(cell_text(value))

    for name, value in record.items():
        add(name, value, 1)
    return {name: LIST.join(texts) for name, texts in cells.items()}


def cell_text(value: Any) -> str:
    text = "" if value is None else str(value)
    check_limit(len(text), MAX_CELL, "characters in a cell")
    return text
