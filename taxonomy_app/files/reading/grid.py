"""From rows of cells, as a text file or a sheet has them, to a table: find the header, and mend or drop odd rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from algorithms.arrays import Flags, Ints
from algorithms.errors import Refused
from taxonomy_app.files.reading.account import Outcome
from taxonomy_app.files.reading.limits import MAX_COLUMNS, MAX_ROWS, check_limit
from taxonomy_app.files.reading.numbers import numbers_in
from taxonomy_app.files.reading.options import NO_HEADER
from taxonomy_app.files.reading.table import Coder, Column, Table, cleaned
from taxonomy_app.files.reading.vocabulary import familiarity

Row = list[str]
HEAD_ROWS = 200
CHUNK_ROWS = 250  # few enough to stay in the CPU's cache, and not to wake the garbage collector
HEADER_OPTIONAL = ("queries", "tree")
_COMMENT = re.compile(r"#(\s|-|$)|```|sep=.?$")  # "#sale" is a search
INDENT = re.compile(r"^(\s|[-–—*•│├└─](?!\d))+")
_FIGURES = re.compile(r"[\d.,:/ +-]*\d")
_TOTAL = re.compile(r"(?i)((grand )?totals?( g[eé]n[eé]ral)?|sum(me)?|gesamt(summe)?|totaal|totale):?")
_TOTALS = "It is a row of totals."
_SHORT = "These rows end early, so their last cells are empty."


@dataclass(frozen=True)
class Header:
    start: int  # the place of the first row of data
    names: Row  # empty texts where the file has no header
    familiarity: int = 0


def find_header(head: list[Row], kind: str, chosen_row: int) -> Header:
    """The row that names the most known columns. Failing that, the first that is as full as most."""
    if chosen_row > len(head):
        raise Refused(f"There is no row {chosen_row} to be the header.")
    if chosen_row > 0:
        return Header(chosen_row, head[chosen_row - 1], familiarity(kind, head[chosen_row - 1]))
    rows = {place: row for place, row in enumerate(head) if _filled(row) and not _COMMENT.match(row[0].strip())}
    if not rows:
        return Header(len(head), [])
    usual = Counter(map(_filled, rows.values())).most_common(1)[0][0]
    if chosen_row != NO_HEADER and (header := _known_header(head, rows, kind)):
        return header
    # Where rows differ in length by design, as the paths of a tree do, a short first row is no title.
    first = next(place for place, row in rows.items() if kind == "tree" or _filled(row) >= usual)
    numeric_below = sum(any(map(_is_figure, row)) for row in rows.values()) > len(rows) / 3
    if chosen_row == NO_HEADER or any(map(_is_figure, head[first])) or (kind in HEADER_OPTIONAL and not numeric_below):
        return Header(first, [""] * max(map(len, rows.values())))
    return Header(first + 1, head[first])


def _known_header(head: list[Row], rows: dict[int, Row], kind: str) -> Header | None:
    """In a plain list a known name, such as "label", may be one more entry. It is a header only at a table's top."""
    best = None
    for order, (place, row) in enumerate(rows.items()):
        at_top = order == 0 or (order < 10 and _filled(head[place - 1]) < _filled(row))
        if 2 * sum(map(_is_figure, row)) < _filled(row) and (at_top or (order < 30 and _filled(row) > 1)):
            score = familiarity(kind, row)
            if score > (best.familiarity if best else 0) and (at_top or score > 2):
                best = Header(place + 1, row, score)
    return best


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_figure(cell: str) -> bool:
    return len(cell) < 40 and _FIGURES.fullmatch(cell.strip()) is not None


def fill_from_grid(table: Table, rows: Iterator[Row], limit: int | None, separator: str = "") -> None:
    """Read the rows, or the first `limit` of them, into the table."""
    head = list(islice(rows, max(HEAD_ROWS, table.options.header_row)))
    header = find_header(head, table.kind, table.options.header_row)
    check_limit(len(header.names), MAX_COLUMNS, "columns")
    if not header.names:
        raise Refused("The file is empty.")
    body = chain(head[header.start :], rows)
    mender = _Mender(len(header.names), separator, head[header.start :])
    columns = _columns(header.names, islice(body, limit), mender)

    indentation = _indentation(columns) if table.kind == "tree" else []
    for column in () if table.verbatim else columns:
        column.rewrite(cleaned)

    table.partial = next(body, None) is not None
    table.settle(header_row=header.start if any(header.names) else NO_HEADER)
    table.rows = np.arange(len(columns[0].codes)) + header.start + 1
    table.columns = [
        column for column, name in zip(columns, header.names, strict=True) if column.distinct or name.strip()
    ] + indentation
    above = head[: header.start - any(header.names)]
    titles = [place + 1 for place, row in enumerate(above) if _filled(row)]
    table.account.add("note", "Titles and comments above the table were passed over.", titles)
    _drop_odd_rows(table, mender, commented=any(row and _COMMENT.match(row[0]) for row in above))


def _indentation(columns: list[Column]) -> list[Column]:
    """How far the names of an outline are indented, as a column of its own, before cleaning loses that."""
    for column in columns:
        widths = column.mapped(lambda text: str(len(text) - len(INDENT.sub("", text))) if text.strip() else "")
        if widths.distinct > 1:
            return [replace(widths, name="Indentation")]
    return []


class _Mender:
    """Brings rows to the header's width, and remembers which needed it."""

    def __init__(self, width: int, separator: str, sample: list[Row]) -> None:
        self.width, self.separator = width, separator
        self.places: dict[tuple[Outcome, str], list[int]] = defaultdict(list)
        lengths = [sum(len(row[place]) for row in sample if len(row) == width) for place in range(width)]
        self.last_is_wordiest = lengths[-1] == max(lengths)

    def __call__(self, row: Row, place: int) -> Row:
        if len(row) < self.width:
            if _filled(row) and not _COMMENT.match(row[0]):
                self.places["note", _SHORT].append(place)
            return row + [""] * (self.width - len(row))
        if not _filled(row[self.width :]) and not any(cell.startswith(" ") for cell in row):
            return row[: self.width]
        if _TOTAL.fullmatch(row[-1].strip()):  # GA4 writes the label past the last column
            self.places["skipped", _TOTALS].append(place)
        elif joined := self._joined(row):
            self.places["note", f"A “{self.separator}” without quotes was kept as part of the text."].append(place)
            return joined
        elif _filled(row[self.width :]):
            self.places["skipped", "It has more cells than the header. Put quotes around its texts."].append(place)
        return row[: self.width]

    def _joined(self, row: Row) -> Row | None:
        """A text was cut where the next cell starts with a space, or else in a last column of free text."""
        joined = row[:1]
        for cell in row[1:]:
            if cell.startswith(" "):
                joined[-1] += self.separator + cell
            else:
                joined.append(cell)
        if len(joined) == self.width:
            return joined
        if self.last_is_wordiest and _filled(row[self.width :]):
            return [*row[: self.width - 1], self.separator.join(row[self.width - 1 :])]
        return None


def _columns(names: Row, rows: Iterator[Row], mend: _Mender) -> list[Column]:
    coders = [Coder() for _ in names]
    parts: list[list[Ints]] = [[np.empty(0, np.int32)] for _ in names]
    done = 0
    while chunk := list(islice(rows, CHUNK_ROWS)):
        if set(map(len, chunk)) != {len(names)}:
            chunk = [row if len(row) == len(names) else mend(row, place) for place, row in enumerate(chunk, done)]
        cells = list(chain.from_iterable(chunk))
        for place, (coder, part) in enumerate(zip(coders, parts, strict=True)):
            part.append(coder(cells[place :: len(names)]))
        done += len(chunk)
        check_limit(done, MAX_ROWS, "rows")
    return [
        Column(name, coder.values, np.concatenate(part))
        for name, coder, part in zip(_distinct_names(names), coders, parts, strict=True)
    ]


def _distinct_names(names: Row) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for number, name in enumerate(names, 1):
        name = cleaned(name) or f"Column {number}"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


def _drop_odd_rows(table: Table, mender: _Mender, commented: bool) -> None:
    numbers = table.rows
    cells = sum((column.filled.astype(np.int32) for column in table.columns), np.zeros(len(table), np.int32))
    comments = (cells == 1) & table.columns[0].where(_COMMENT.match) if commented else np.zeros(len(table), bool)
    breaks = numbers[comments | _further_headers(table, cells == 0, mender)] if commented else numbers[:0]
    table.record("note", (cells == 0) | comments, "Empty rows and comments were passed over.")
    table.drop((cells == 0) | comments)
    table.account.rows = len(table)
    if len(breaks) and len(table.columns) > 1 and table.kind != "tree":
        table.skip(table.rows >= breaks[0], "It belongs to another table, further down in the file.")
    for (outcome, reason), places in mender.places.items():
        rows = np.isin(table.rows, numbers[places])
        if outcome == "skipped":
            table.skip(rows, reason)
        elif table.kind != "tree" or reason != _SHORT:  # a tree's rows differ in length by design
            table.record(outcome, rows, reason)
    if len(table.columns) > 1:
        _drop_repeated_headers(table)
        _drop_totals(table)


def _further_headers(table: Table, empty: Flags, mender: _Mender) -> Flags:
    """Rows of words below an empty row that are narrower than the header, as in Google Analytics' reports."""
    narrow = np.isin(np.arange(len(table)), mender.places.get(("note", _SHORT), []))
    figures = np.any([column.where(_is_figure) for column in table.columns], axis=0)
    return narrow & np.append(False, empty)[:-1] & ~figures


def _drop_repeated_headers(table: Table) -> None:
    repeated = np.ones(len(table), bool)
    for column in table.columns[:2]:
        repeated &= column.codes == (column.values.index(column.name) if column.name in column.values else -1)
    table.skip(repeated, "It repeats the header.")


def _drop_totals(table: Table) -> None:
    """Total is also a brand, so a row of totals must come first or last and add up."""
    for place in (0, -1) if len(table) > 1 else ():
        filled = [column for column in table.columns if column.codes[place]]
        labels = [column for column in filled if _TOTAL.fullmatch(column.values[column.codes[place]])]
        if len(labels) == 1 and len(table) > 1:
            figures = [numbers_in(column, table, whole=True).per_row for column in filled if column not in labels]
            adds_up = any(2.01 * numbers[place] >= np.nansum(numbers) for numbers in figures)
            if adds_up or not figures or " " in labels[0].values[labels[0].codes[place]]:
                table.skip(table.rows == table.rows[place], _TOTALS)
