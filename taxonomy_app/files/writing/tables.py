"""The two ways that CSV is written: safe to open in a spreadsheet, or exact, for another system to import."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain, islice
from typing import Any

import numpy as np

from algorithms.texts import Texts

Cells = Sequence[Any]
# Apostrophes that already stand before such text get one more, so that reading can always take one away.
_FORMULA = re.compile(r"'*\s*[=+\-@]|[\t\r]")


def formulas_in(texts: Iterable[str]) -> list[str]:
    """Those that a spreadsheet would run. Their first bytes spare a look at nearly all of a million titles."""
    packed = Texts.of(texts)
    filled = np.flatnonzero(np.diff(packed.offsets))
    suspects = filled[np.isin(packed.data[packed.offsets[filled]], list(b"=+-@' \t\r\n"))]
    return list(filter(_FORMULA.match, packed.take(suspects)))


def spreadsheet_csv(header: Cells, rows: Iterable[Cells]) -> Iterator[bytes]:
    """Excel reads it as UTF-8, and an apostrophe keeps text such as =1+1 from being run. Numbers stay numbers."""
    yield codecs.BOM_UTF8
    for chunk in _chunks(header, rows):
        # Most cells repeat and few are formulas, so each distinct one is looked at once.
        texts = (cell for cell in set(chain.from_iterable(chunk)) if isinstance(cell, str))
        if guarded := {text: f"'{text}" for text in filter(_FORMULA.match, texts)}:
            chunk = [[guarded.get(cell, cell) for cell in row] for row in chunk]
        yield _encoded(chunk, ",")


def exact_csv(header: Cells, rows: Iterable[Cells], delimiter: str = ",") -> Iterator[bytes]:
    return (_encoded(chunk, delimiter) for chunk in _chunks(header, rows))


def _chunks(header: Cells, rows: Iterable[Cells]) -> Iterator[list[Cells]]:
    remaining = chain([header], rows)
    while chunk := list(islice(remaining, 5_000)):
        yield chunk


def _encoded(rows: list[Cells], delimiter: str) -> bytes:
    text = StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()
