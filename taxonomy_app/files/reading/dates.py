"""Days, however a log spells them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from algorithms.errors import Refused
from taxonomy_app.files.reading.table import Column, Table

_TIME = re.compile(r"(T|,? )\d{1,2}:\d\d.*")
_DAY_OR_MONTH_FIRST = re.compile(r"(\d{1,2})[/-](\d{1,2})[/-](\d{4}|\d\d)")
_FORMATS = ("%Y %m %d", "%d %m %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%d %m %y", "%Y %m")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def days_in(column: Column, table: Table) -> NDArray[np.datetime64]:
    """Per row, its day, or NaT."""
    column = column.mapped(lambda text: _TIME.sub("", text))
    month_first = _month_first(column, table)
    return np.array([_day(text, month_first) for text in column.values], "datetime64[D]")[column.codes]


def is_dated(column: Column) -> bool:
    """Whether it spells out days. A bare number, such as 45688, is one only in a column that is named so."""
    sample = [_TIME.sub("", text) for text in column.sample(20)]
    days = [text for text in sample if len(re.findall(r"\w+", text)) == 3 and (_day(text, False) or _day(text, True))]
    return 2 * len(days) > len(sample)


def _month_first(column: Column, table: Table) -> bool:
    pairs = [(int(found[1]), int(found[2])) for text in column.values if (found := _DAY_OR_MONTH_FIRST.fullmatch(text))]
    if pairs and not table.options.date_order:
        day_first, month_first = any(first > 12 for first, _ in pairs), any(second > 12 for _, second in pairs)
        if day_first == month_first and any(first != second for first, second in pairs) and not table.partial:
            row = column.where(_DAY_OR_MONTH_FIRST.fullmatch).argmax()
            raise Refused(
                f"Row {table.rows[row]}: “{column.values[column.codes[row]]}” in “{column.name}” could have the day or "
                "the month first. Choose the order under “Dates”."
            )
        table.settle(date_order="month-first" if month_first else "day-first")
    return table.options.date_order == "month-first"


def _day(text: str, month_first: bool) -> date | None:
    if re.fullmatch(r"[0-9]{5}([.,][0-9]+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))
    if re.fullmatch(r"1[0-9]{9}([0-9]{3}){0,2}(\.[0-9]+)?", text):  # Unix time, down to microseconds
        return datetime.fromtimestamp(int(text[:10]), UTC).date()
    if month_first and (found := _DAY_OR_MONTH_FIRST.fullmatch(text)):
        text = f"{found[2]} {found[1]} {found[3]}"
    elif found := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)\d{0,4}", text):  # GA4 may append the hour and minute
        text = " ".join(found.groups())
    words = " ".join(re.findall(r"\w+", text))
    for form in _FORMATS:
        with suppress(ValueError):
            return datetime.strptime(words, form).date()
    return None
