"""The two ways that CSV is written: safe to open in a spreadsheet, or exact, for another system to import."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain, islice
from typing import Any

Cells = Sequence[Any]
# Apostrophes that already stand before such text get one more, so that reading can always take one away.
_FORMULA = re.compile(r"'*\s*[=+\-@]|[\t\r]")


def looks_like_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def spreadsheet_csv(header: Cells, rows: Iterable[Cells]) -> Iterator[bytes]:
    """Excel reads it as UTF-8, and an apostrophe keeps text such as =1+1 from being run. Numbers stay numbers."""
    yield codecs.BOM_UTF8
    formula = _FORMULA.match
    guarded = (
        [f"'{cell}" if isinstance(cell, str) and formula(cell) else cell for cell in row]
        for row in chain([header], rows)
    )
    yield from exact_csv(next(guarded), guarded)


def exact_csv(header: Cells, rows: Iterable[Cells], delimiter: str = ",") -> Iterator[bytes]:
    remaining = chain([header], rows)
    while chunk := list(islice(remaining, 5_000)):
        text = StringIO()
        csv.writer(text, delimiter=delimiter).writerows(chunk)
        yield text.getvalue().encode()
