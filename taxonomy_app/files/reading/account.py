"""What became of every row of a file."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

Outcome = Literal["folded", "skipped", "note"]
ROWS_NAMED = 10


@dataclass(frozen=True)
class Entry:
    outcome: Outcome
    reason: str
    count: int  # 0 for a note on the whole file
    rows: list[int]  # the first few, numbered as a spreadsheet shows them


@dataclass
class Account:
    """Each row below the header is read, folded into another or skipped. A note changes none of these counts."""

    rows: int = 0
    entries: list[Entry] = field(default_factory=list)

    def add(self, outcome: Outcome, reason: str, rows: ArrayLike) -> None:
        numbers = np.asarray(rows)
        if len(numbers):
            self.entries.append(Entry(outcome, reason, len(numbers), numbers[:ROWS_NAMED].tolist()))

    def note(self, remark: str) -> None:
        entry = Entry("note", remark, 0, [])
        if entry not in self.entries:
            self.entries.append(entry)

    def having(self, outcome: Outcome) -> list[Entry]:
        return [entry for entry in self.entries if entry.outcome == outcome]

    @property
    def folded(self) -> int:
        return sum(entry.count for entry in self.having("folded"))

    @property
    def skipped(self) -> int:
        return sum(entry.count for entry in self.having("skipped"))

    @property
    def read(self) -> int:
        return self.rows - self.folded - self.skipped
