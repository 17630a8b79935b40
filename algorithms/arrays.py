"""Array types and helpers, and `Rows`: the ragged array that holds every one-to-many relation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from algorithms.errors import Refused

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Objects = NDArray[np.object_]

LONG_ROW = 256  # values, above which copying whole rows is quicker than indexing each value


def objects(items: Iterable[Any]) -> Objects:
    """A flat array of Python objects, so that names and rules can be indexed like numbers."""
    return np.fromiter(items, dtype=object)


def offsets_of(sizes: ArrayLike) -> Longs:
    offsets = np.zeros(np.size(sizes) + 1, np.int64)
    offsets[1:] = sizes
    return np.cumsum(offsets, out=offsets)


def require_amounts(values: Floats, what: str) -> None:
    if not (np.isfinite(values) & (values >= 0)).all():
        raise Refused(f"{what} must be a number of 0 or more.")


def flags_of(chosen: ArrayLike, count: int) -> Flags:
    """For each number below `count`, whether it is among the chosen."""
    flags = np.zeros(count, bool)
    flags[np.asarray(chosen, np.int64)] = True
    return flags


def positions_in(chosen: NDArray[np.integer], count: int) -> Ints:
    """For each number below `count`, its position among the chosen, or -1."""
    positions = np.full(count, -1, np.int32)
    positions[chosen] = np.arange(len(chosen))
    return positions


@dataclass(frozen=True, eq=False)
class Rows:
    """A list of sets of integers. Row `i` is `values[offsets[i]:offsets[i + 1]]`, ascending and without repeats."""

    offsets: Longs
    values: Ints

    @classmethod
    def from_pairs(cls, rows: ArrayLike, values: ArrayLike, row_count: int) -> Rows:
        """Collect (row, value) pairs, which may repeat and come in any order."""
        rows, values = np.asarray(rows, np.int32), np.asarray(values, np.int32)
        shape = (row_count, int(values.max(initial=0)) + 1)
        return cls.from_matrix(sparse.coo_array((np.ones(len(rows), bool), (rows, values)), shape=shape))

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int] | NDArray[np.integer]]) -> Rows:
        rows = np.repeat(np.arange(len(lists)), [len(values) for values in lists])
        values = np.concatenate([np.asarray(values, np.int32) for values in lists] or [np.empty(0, np.int32)])
        return cls.from_pairs(rows, values, len(lists))

    @classmethod
    def from_matrix(cls, matrix: sparse.sparray) -> Rows:
        matrix = matrix.tocsr()
        matrix.sum_duplicates()
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False))

    @classmethod
    def empty(cls, row_count: int) -> Rows:
        return cls(np.zeros(row_count + 1, np.int64), np.empty(0, np.int32))

    @classmethod
    def stack(cls, parts: Sequence[Rows]) -> Rows:
        sizes = np.concatenate([part.sizes for part in parts])
        return cls(offsets_of(sizes), np.concatenate([part.values for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Ints:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    def __iter__(self) -> Iterator[Ints]:
        return (self[row] for row in range(len(self)))

    @cached_property
    def sizes(self) -> Longs:
        return np.diff(self.offsets)

    def owners(self) -> Ints:
        """The row of each entry of `values`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def firsts(self) -> Ints:
        """The first value of each row, or -1 where it is empty."""
        return np.where(self.sizes > 0, np.append(self.values, np.int32(-1))[self.offsets[:-1]], -1)

    def take(self, rows: ArrayLike) -> Rows:
        rows = np.asarray(rows, np.int64)
        sizes = self.sizes[rows]
        offsets = offsets_of(sizes)
        if offsets[-1] > LONG_ROW * len(rows):
            return Rows(offsets, np.concatenate([self[row] for row in rows.tolist()]))
        return Rows(offsets, self.values[np.repeat(self.offsets[rows] - offsets[:-1], sizes) + np.arange(offsets[-1])])

    def padded(self, row_count: int) -> Rows:
        """With empty rows added, to make `row_count`."""
        return Rows(np.pad(self.offsets, (0, row_count - len(self)), mode="edge"), self.values)

    def keep(self, entries: Flags) -> Rows:
        """The same rows, with only the flagged entries of `values`."""
        return Rows(offsets_of(entries)[self.offsets], self.values[entries])

    def among(self, flagged: Flags) -> Rows:
        """The same rows, with only the values `v` for which `flagged[v]` holds."""
        entries = np.flatnonzero(flagged[self.values])
        return Rows(np.searchsorted(entries, self.offsets), self.values[entries])

    def renumbered(self, numbers: NDArray[np.integer]) -> Rows:
        """Each value `v` becomes `numbers[v]`, or is dropped where that is negative."""
        values = numbers[self.values]
        kept = values >= 0
        return Rows.from_pairs(self.owners()[kept], values[kept], len(self))

    def matrix(self, width: int, dtype: type = np.int32) -> sparse.csr_array:
        """As a 0/1 matrix. The default is int32 because products of narrower types overflow."""
        # Offsets as narrow as the values, or scipy widens the values in a copy.
        offsets = self.offsets.astype(np.int32)
        return sparse.csr_array((np.ones(len(self.values), dtype), self.values, offsets), shape=(len(self), width))

    def transposed(self, width: int) -> Rows:
        """For each value below `width`, the rows that hold it."""
        return Rows.from_matrix(self.matrix(width, bool).T)
