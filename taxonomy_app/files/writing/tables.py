"""The two ways that CSV is written: safe to open in a spreadsheet, or exact, for another system to import."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from algorithms.texts import Texts

Cells = Sequence[Any]
_CHUNK_ROWS = 1_000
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
    return chain([codecs.BOM_UTF8], _csv(header, rows, ",", guarded=True))


def exact_csv(header: Cells, rows: Iterable[Cells], delimiter: str = ",") -> Iterator[bytes]:
    return _csv(header, rows, delimiter, guarded=False)


def _csv(header: Cells, rows: Iterable[Cells], delimiter: str, guarded: bool) -> Iterator[bytes]:
    """What `csv.writer` writes. That looks at every character of every cell, but most cells here are repeats."""
    remaining, spellings = chain([header], rows), _Spellings(delimiter, guarded)
    spell = spellings.__getitem__
    while lines := [delimiter.join(map(spell, row)) or '""' for row in islice(remaining, _CHUNK_ROWS)]:
        spellings.clear()
        yield "\r\n".join([*lines, ""]).encode()


class _Spellings(dict[Any, str]):
    """Each cell as it stands in the file. Numbers are not kept, since 1 and 1.0 would be one key."""

    def __init__(self, delimiter: str, guarded: bool) -> None:
        self.delimiter, self.guarded = delimiter, guarded

    def __missing__(self, cell: Any) -> str:
        if not isinstance(cell, str):
            return "" if cell is None else str(cell)
        text = f"'{cell}" if self.guarded and _FORMULA.match(cell) else cell
        if self.delimiter in text or '"' in text or "\n" in text or "\r" in text:
            text = '"' + text.replace('"', '""') + '"'
        self[cell] = text
        return text
