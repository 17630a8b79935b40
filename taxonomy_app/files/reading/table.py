"""The table that every format is read into. A column holds each distinct text once, so that work is done per text."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs, Objects, Rows, objects
from algorithms.errors import Refused
from taxonomy_app.files.reading.account import Account, Outcome
from taxonomy_app.files.reading.options import Options
from taxonomy_app.files.reading.vocabulary import ROLES, key_of, rank_in

LIST = "\x1f"  # between the items of a cell that was a list in JSON or XML
_SPACES = re.compile(r"\s*[\t\n\r\x0b\x0c]\s*|\u202f|(?<!>)\xa0(?!>)")  # see `write_algolia` for the ">"
_INVISIBLE = re.compile(r"[\x00-\x1e\x7f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_C1 = re.compile(r"[\x91-\x97\x99]")
# The apostrophe with which `spreadsheet_csv`, WooCommerce and others keep text from being run as a formula.
_GUARD = re.compile(r"^'(?='*[=+\-@])")
_WITHOUT_PREVIEW = ("part-worths", "ratings")  # so there is nowhere to choose a column
Piece = TypeVar("Piece")


def cleaned(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _SPACES.sub(" ", _C1.sub(_as_windows, text))))
    text = text.strip()
    return _GUARD.sub("", text) if text.startswith("'") else text


def _as_windows(control: re.Match[str]) -> str:
    """Such a character is left where a shop once read Windows text as Latin-1. It was a ™, a dash or a quote."""
    return control[0].encode("latin_1").decode("cp1252")


class Coder:
    """Numbers texts in the order of their first appearance, after the empty text."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = defaultdict(count(1).__next__, {"": 0})

    def __call__(self, texts: Iterable[str]) -> Ints:
        return np.fromiter(map(self._codes.__getitem__, texts), np.int32)

    @property
    def values(self) -> list[str]:
        return list(self._codes)


@dataclass(eq=False)
class Column:
    name: str
    values: list[str]  # distinct; the first is empty
    codes: Ints  # per row, a position in `values`
    role: str = ""  # empty until decided
    remark: str = ""  # why it has that role, or how it was understood

    @classmethod
    def of(cls, name: str, texts: Iterable[str]) -> Column:
        coder = Coder()
        codes = coder(texts)
        return cls(name, coder.values, codes)

    @cached_property
    def key(self) -> str:
        return key_of(self.name)

    @property
    def filled(self) -> Flags:
        return self.codes > 0

    @property
    def distinct(self) -> int:
        return len(self.values) - 1

    def sample(self, size: int = 500) -> list[str]:
        """Distinct texts from all over the column."""
        return self.values[1 :: self.distinct // size + 1]

    def texts(self) -> Objects:
        return objects(self.values)[self.codes]

    def where(self, test: Callable[[str], Any]) -> Flags:
        return np.fromiter(map(bool, map(test, self.values)), bool)[self.codes]

    def mapped(self, change: Callable[[str], str]) -> Column:
        changed = list(map(change, self.values))
        if changed == self.values:
            return self
        merged = Column.of(self.name, changed)
        return replace(self, values=merged.values, codes=merged.codes[self.codes])

    def rewrite(self, change: Callable[[str], str]) -> None:
        """`mapped`, in place."""
        changed = self.mapped(change)
        self.values, self.codes = changed.values, changed.codes

    def take(self, rows: Flags | Longs) -> Column:
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        used[0] = True
        values = objects(self.values)[used].tolist()
        return replace(self, values=values, codes=(np.cumsum(used, dtype=np.int32) - 1)[codes])

    def split(self, pieces_of: Callable[[str], Iterable[Piece]]) -> tuple[list[Piece], Rows]:
        """The distinct pieces that the cells fall into, and those of each row."""
        pieces: dict[Piece, int] = defaultdict(count().__next__)
        pairs = [(code, pieces[piece]) for code, text in enumerate(self.values) if text for piece in pieces_of(text)]
        codes, numbers = np.array(pairs, np.int32).reshape(-1, 2).T
        return list(pieces), Rows.from_pairs(codes, numbers, len(self.values)).take(self.codes)


@dataclass(eq=False)
class Table:
    """Readers narrow it down, by `skip`, and record in it what they decide."""

    kind: str
    options: Options  # the user's choices, and then the guesses
    columns: list[Column] = field(default_factory=list)
    rows: Longs = field(default_factory=lambda: np.empty(0, np.int64))  # the number that each has in the file
    account: Account = field(default_factory=Account)
    sheets: list[str] = field(default_factory=list)
    typed: set[str] = field(default_factory=set)  # the fractions that a workbook holds as numbers, not as text
    partial: bool = False  # only the first rows
    verbatim: bool = False  # cells are left uncleaned, because they go back to the shop

    def __len__(self) -> int:
        return len(self.rows)

    def settle(self, **guesses: Any) -> None:
        self.options = replace(self.options, **guesses)

    def offer_sheets(self, names: list[str]) -> list[str]:
        """Of a workbook's sheets or an archive's files, those that the user's choice leaves."""
        self.sheets = names
        if not names:
            raise Refused("The file is empty.")
        if self.options.sheet and self.options.sheet not in names:
            raise Refused(f"There is no sheet “{self.options.sheet}”, only {listing(names, 10)}.")
        return [self.options.sheet] if self.options.sheet else names

    def choose_sheet(self, name: str, parts: Sequence[str] = ()) -> None:
        """`parts` are read as one with it."""
        self.settle(sheet=name)
        if len(parts) > 1:
            self.account.note(f"{listing(parts)} were read as one file.")
        if others := [other for other in self.sheets if other not in (name, *parts)]:
            self.account.note(f"“{name}” was read, and not {listing(others)}.")

    def record(self, outcome: Outcome, rows: Flags, reason: str) -> None:
        self.account.add(outcome, reason, self.rows[rows])

    def drop(self, rows: Flags) -> None:
        if rows.any():
            self.rows = self.rows[~rows]
            for column in self.columns:
                kept = column.take(~rows)
                column.values, column.codes = kept.values, kept.codes

    def skip(self, rows: Flags, reason: str) -> None:
        if len(self) and rows.all():
            raise Refused(f"No row can be read. Row {self.rows[0]}: {reason}")
        self.record("skipped", rows, reason)
        self.drop(rows)

    def fold(self, keys: Ints | Longs, reason: str) -> None:
        """Record that each row whose key came before is folded into that row."""
        repeats = np.ones(len(self), bool)
        repeats[np.unique(keys, return_index=True)[1]] = False
        self.record("folded", repeats, reason)

    def undecided(self) -> list[Column]:
        return [column for column in self.columns if not column.role]

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def one(self, role: str) -> Column | None:
        columns = self.having(role)
        if len(columns) > 1:
            names = " and ".join(f"“{column.name}”" for column in columns)
            raise Refused(f"Only one column can be the “{ROLES[self.kind][role]}”, but {names} are.")
        return columns[0] if columns else None

    def needed(self, role: str) -> Column:
        if (column := self.one(role)) is None:
            names = ", ".join(f"“{column.name[:40]}”" for column in self.columns[:12])
            label = ROLES[self.kind][role]
            advice = (
                f"Rename one of {names} to “{label}”" if self.kind in _WITHOUT_PREVIEW else f"Choose one of {names}"
            )
            raise Refused(f"No column was recognised as the “{label}”. {advice}.")
        return column

    def named(self, patterns: str) -> list[Column]:
        """The undecided columns that have values and one of these names, best first."""
        ranks = {column: rank_in(patterns, column.key) for column in self.undecided() if column.distinct}
        return sorted((column for column in ranks if ranks[column] is not None), key=lambda column: ranks[column] or 0)

    def assign(self, role: str, candidates: Iterable[Column]) -> None:
        """Give a role to the first candidate, unless a column has it."""
        if not self.having(role) and (column := next(iter(candidates), None)):
            column.role = role


def sums_by(groups: Ints | Longs, amounts: Floats, group_count: int = 0) -> Floats:
    return np.bincount(groups, amounts, group_count).astype(np.float64, copy=False)


def first_rows(groups: Ints, group_count: int, eligible: Flags) -> Longs:
    """Per group, its first eligible row, or -1."""
    first = np.full(group_count, len(groups), np.int64)
    np.minimum.at(first, groups[eligible], np.flatnonzero(eligible))
    return np.where(first < len(groups), first, -1)


def listing(names: Sequence[str], most: int = 3) -> str:
    shown = ", ".join(f"“{name[:80]}”" for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
