"""CSV, TSV and plain lists."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO, StringIO, TextIOWrapper
from itertools import islice
from typing import Any, cast

from algorithms.errors import Refused
from algorithms.problem import Progress
from taxonomy_app.files.reading.account import Account
from taxonomy_app.files.reading.grid import HEAD_ROWS, Header, Row, fill_from_grid, find_header
from taxonomy_app.files.reading.limits import MAX_CELL
from taxonomy_app.files.reading.options import NO_HEADER
from taxonomy_app.files.reading.table import Table

SAMPLE_CHARACTERS = 300_000
_DELIMITERS = {"tab": "\t", ";": ";", ",": ",", "|": "|", "none": "\x1e"}
_COUNT = re.compile(r" *\d+ ")
_QUOTINGS: dict[str, dict[str, Any]] = {
    "double": {},
    "backslash": {"escapechar": "\\"},
    "none": {"quoting": csv.QUOTE_NONE},
}


class _BadQuotes(Refused):
    pass


def read_delimited(table: Table, text: TextIOWrapper, size: int, limit: int | None, progress: Progress) -> Table:
    """Read under the first way of quoting that the file does not contradict."""
    csv.field_size_limit(MAX_CELL)
    sample = text.read(SAMPLE_CHARACTERS)
    table.settle(separator=table.options.separator or _guess_separator(sample, table))
    if table.options.separator == "count":
        text.seek(0)
        return _read_counted(table, text, limit)
    delimiter = _DELIMITERS[table.options.separator]
    padding = _padding(sample, delimiter, table)
    failures: list[Refused] = []
    for quoting in [table.options.quoting] if table.options.quoting else _QUOTINGS:
        attempt = replace(table, account=Account(entries=list(table.account.entries)))
        attempt.settle(quoting=quoting)
        text.seek(0)
        reader = csv.reader(text, delimiter=delimiter, **padding, **_QUOTINGS[quoting])
        try:
            fill_from_grid(attempt, _rows(reader, text, size, progress), limit, delimiter)
        except _BadQuotes as failure:
            failures.append(failure)
            continue
        if quoting == "none" and failures:
            if any(value[0] == value[-1] == '"' for column in attempt.columns for value in column.values[1:]):
                break  # some cells are in quotes, so the stray quote is a fault
            attempt.account.note("Quotes do not pair up, so they were read as ordinary characters.")
        return attempt
    raise failures[0]


def _read_counted(table: Table, text: TextIOWrapper, limit: int | None) -> Table:
    """As `sort | uniq -c` writes them. The columns get names, since a plain list's “Column 1” may be remembered."""
    table.settle(header_row=NO_HEADER)
    fill_from_grid(table, (line.split(maxsplit=1) for line in text), limit)
    table.columns = [replace(c, name=name) for c, name in zip(table.columns, ("Count", "Search"), strict=False)]
    table.account.note("The number that starts each line was read as its count. “Column separator” can change that.")
    return table


def _rows(reader: Iterator[Row], text: TextIOWrapper, size: int, progress: Progress) -> Iterator[Row]:
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            if number % 50_000 == 0:
                progress("Reading rows", cast(BytesIO, text.buffer).tell() / size)
            yield row
    except csv.Error as error:
        if "field limit" in str(error):
            raise Refused(
                f"Row {number + 1} has a cell past the limit of {MAX_CELL:,} characters, or a quote that is not closed."
            ) from error
        raise _BadQuotes(
            f"Row {number + 1} has a quote that is not closed where its cell ends. "
            "Correct it, or set “Quotes” to “Ordinary characters”."
        ) from error


def _header(sample: str, delimiter: str, table: Table) -> tuple[list[Row], Header]:
    """The first rows, and the header among them."""
    rows: list[Row] = []
    with suppress(csv.Error):  # reading in earnest reports it, with its row
        reader = csv.reader(StringIO(sample, newline=""), delimiter=delimiter)
        rows.extend(islice(reader, max(HEAD_ROWS, table.options.header_row)))
    return rows, find_header(rows, table.kind, min(table.options.header_row, len(rows)))


def _guess_separator(sample: str, table: Table) -> str:
    """The one under which the header names the most known columns, and then the most rows have its width."""

    def fit(separator: str) -> tuple[int, float]:
        head, header = _header(sample, _DELIMITERS[separator], table)
        rows = [row for row in head[header.start :] if row]
        if separator == "none":
            return header.familiarity, 0.6 * (not header.familiarity)
        prose = separator == "," and not any(header.names) and not re.search(r',(\S| \d+\s*$| ")', sample, re.M)
        if len(header.names) < 2 or prose:
            return -1, 0
        return header.familiarity, sum(len(row) > 1 for row in rows) / max(len(rows), 1)

    best = max(_DELIMITERS, key=fit)
    lines = [line for line in sample.split("\n")[:HEAD_ROWS] if line.strip()]
    counted = table.kind == "queries" and len(lines) > 1 and all(map(_COUNT.match, lines))
    return "count" if counted and (best == "none" or lines[-1].startswith(" ")) else best


def _padding(sample: str, delimiter: str, table: Table) -> dict[str, Any]:
    """Spaces that line the columns up would hide an opening quote, or make a fault of a closing one."""
    names = _header(sample, delimiter, table)[1].names
    return {
        "skipinitialspace": len(names) > 1 and all(name.startswith(" ") for name in names[1:]),
        "strict": 2 * sum(name.endswith("  ") for name in names) <= len(names),
    }
