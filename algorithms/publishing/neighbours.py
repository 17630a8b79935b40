"""Finding the products most like a product."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from algorithms.arrays import Flags, Floats, Ints, Longs, offsets_of
from algorithms.compiled import lean_kernel, lean_step

Singles = NDArray[np.float32]
Matrix = tuple[Longs, Ints, Singles]  # compressed by rows or by columns
Block = tuple[Ints, Singles, Singles, Singles]  # room for one batch
GATHERED = 10_000  # scattered rows that are copied together first, which is faster than waiting for each in turn
BATCH = 64  # rows that the processor compares side by side
COMPARISONS = 50_000_000  # in all; past this, only some of the rows that share a common column are compared


def nearest(
    asked: sparse.csr_array, known: sparse.csr_array, count: int, among: Ints | Longs | None = None
) -> tuple[Ints, Singles]:
    """Per row of `asked`, the `count` rows of `known` with the largest dot products, and those. Zero means none.

    With `among`, it is as if `known` were `known[among]`, but no copy is made.
    """
    among = np.asarray(np.arange(known.shape[0]) if among is None else among, np.int32)
    reach = int(np.clip(COMPARISONS // max(asked.nnz, 1), 20, 1000))
    rows, dots = np.zeros((asked.shape[0], count), np.int32), np.zeros((asked.shape[0], count), np.float32)
    dense = np.zeros((BATCH * np.diff(asked.indptr).max(initial=0) + 1, BATCH), np.float32)
    block = np.zeros(asked.shape[1], np.int32), dense, np.zeros(BATCH, np.float32), np.zeros(BATCH, np.float32)
    askers = _parts(asked.tocsc())
    holders = _holders(known, among, np.diff(askers[0]) > 0, reach)
    _nearest(_parts(asked), askers, _parts(known), among, holders, block, rows, dots)
    return rows, dots


def vote(choices: Ints, cosines: Singles) -> tuple[Ints, Floats]:
    """Per row of neighbours, the choice that wins and its share of the votes. The nearest count for the most."""
    votes = cosines.astype(np.float64) ** 4
    totals = np.stack([(votes * (choices == column[:, None])).sum(axis=1) for column in choices.T], axis=1)
    return choices[np.arange(len(choices)), totals.argmax(axis=1)], totals.max(axis=1) / votes.sum(axis=1).clip(1e-30)


def _parts(matrix: sparse.csr_array | sparse.csc_array) -> Matrix:
    return (
        np.asarray(matrix.indptr, np.int64),
        np.asarray(matrix.indices, np.int32),
        np.asarray(matrix.data, np.float32),
    )


def _holders(known: sparse.csr_array, among: Ints, asked_for: Flags, reach: int) -> tuple[Longs, Ints]:
    """Per column that is asked for, up to `reach` of the rows that have it, evenly spread, as positions in `among`."""
    blocks = [among[first : first + GATHERED] for first in range(0, len(among), GATHERED)]
    counts = np.zeros(len(asked_for), np.int32)
    for block in blocks:
        np.add.at(counts, known[block].indices, np.int32(1))
    strides = counts // reach + 1
    offsets = offsets_of(-(-counts // strides) * asked_for)
    holders, ends, to_skip = np.empty(offsets[-1], np.int32), offsets.copy(), np.where(asked_for, np.int32(0), counts)
    for number, block in enumerate(blocks):
        _sample(_parts(known[block]), number * GATHERED, strides, to_skip, ends, holders)
    return offsets, holders


@lean_kernel
def _sample(block: Matrix, first: int, strides: Ints, to_skip: Ints, ends: Longs, holders: Ints) -> None:
    offsets, columns, _ = block
    for row in range(len(offsets) - 1):
        for column in columns[offsets[row] : offsets[row + 1]]:
            if not to_skip[column]:
                holders[ends[column]], to_skip[column] = first + row, strides[column]
                ends[column] += 1
            to_skip[column] -= 1


@lean_kernel
def _nearest(
    asked: Matrix,
    askers: Matrix,
    known: Matrix,
    among: Ints,
    holders: tuple[Longs, Ints],
    block: Block,
    rows: Ints,
    dots: Singles,
) -> None:
    """Column by column, so that a known row is fetched once for a whole batch of the rows that ask for its column."""
    asker_offsets, asker_rows, _ = askers
    holder_offsets, holder_rows = holders
    slots, dense, sums, to_beat = block
    offsets, columns, values = known
    for column in range(len(asker_offsets) - 1):
        start, stop = holder_offsets[column], holder_offsets[column + 1]
        for first in range(asker_offsets[column], asker_offsets[column + 1] if start < stop else 0, BATCH):
            batch = asker_rows[first : min(first + BATCH, asker_offsets[column + 1])]
            _spread(asked, batch, slots, dense)
            for lane in range(len(batch)):
                to_beat[lane] = dots[batch[lane], -1]
            for other in holder_rows[start:stop]:
                for entry in range(offsets[among[other]], offsets[among[other] + 1]):
                    slot, value = slots[columns[entry]], values[entry]
                    for lane in range(len(batch) if slot else 0):
                        sums[lane] += dense[slot, lane] * value
                for lane in range(len(batch)):
                    if sums[lane] > to_beat[lane]:
                        to_beat[lane] = _rank(rows[batch[lane]], dots[batch[lane]], other, sums[lane])
                    sums[lane] = 0
            _clear(asked, batch, slots, dense)


@lean_step
def _spread(asked: Matrix, batch: Ints, slots: Ints, dense: Singles) -> None:
    """Each column that the batch uses gets a slot above 0, and `dense` holds its values there, a lane per row."""
    offsets, columns, values = asked
    used = 0
    for lane in range(len(batch)):
        for entry in range(offsets[batch[lane]], offsets[batch[lane] + 1]):
            if not slots[columns[entry]]:
                used += 1
                slots[columns[entry]] = used
            dense[slots[columns[entry]], lane] = values[entry]


@lean_step
def _clear(asked: Matrix, batch: Ints, slots: Ints, dense: Singles) -> None:
    offsets, columns, _ = asked
    for row in batch:
        for column in columns[offsets[row] : offsets[row + 1]]:
            for lane in range(len(batch) if slots[column] else 0):
                dense[slots[column], lane] = 0
            slots[column] = 0


@lean_step
def _rank(rows: Ints, dots: Singles, other: int, dot: float) -> float:
    """Put a row among the best, unless an earlier column did. Returns the least of their dot products."""
    for place in range(len(rows)):
        if rows[place] == other and dots[place]:
            return dots[-1]
    place = len(rows) - 1
    while place and dot > dots[place - 1]:
        rows[place], dots[place] = rows[place - 1], dots[place - 1]
        place -= 1
    rows[place], dots[place] = other, dot
    return dots[-1]
