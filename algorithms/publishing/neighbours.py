"""Finding the products most like a product."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from algorithms.arrays import Floats, Ints, Longs
from algorithms.compiled import kernel

Singles = NDArray[np.float32]
COMPARISONS = 50_000_000  # in all; past this, only some of the rows that share a common column are compared


def nearest(asked: sparse.csr_array, known: sparse.csr_array, count: int) -> tuple[Ints, Singles]:
    """Per row of `asked`, the `count` rows of `known` with the largest dot products, and those. Zero means none."""
    holders = known.tocsc()
    reach = int(np.clip(COMPARISONS // max(asked.nnz, 1), 20, 1000))
    rows, dots = np.zeros((asked.shape[0], count), np.int32), np.zeros((asked.shape[0], count), np.float32)
    _nearest(_parts(asked), _parts(known), _parts(holders), reach, rows, dots)
    return rows, dots


def vote(choices: Ints, cosines: Singles) -> tuple[Ints, Floats]:
    """Per row of neighbours, the choice that wins and its share of the votes. The nearest count for the most."""
    votes = cosines.astype(np.float64) ** 4
    totals = np.stack([(votes * (choices == column[:, None])).sum(axis=1) for column in choices.T], axis=1)
    return choices[np.arange(len(choices)), totals.argmax(axis=1)], totals.max(axis=1) / votes.sum(axis=1).clip(1e-30)


def _parts(matrix: sparse.csr_array | sparse.csc_array) -> tuple[Longs, Ints, Singles]:
    return (
        np.asarray(matrix.indptr, np.int64),
        np.asarray(matrix.indices, np.int32),
        np.asarray(matrix.data, np.float32),
    )


@kernel
def _nearest(
    asked: tuple[Longs, Ints, Singles],
    known: tuple[Longs, Ints, Singles],
    holders: tuple[Longs, Ints, Singles],
    reach: int,
    rows: Ints,
    dots: Singles,
) -> None:
    offsets, columns, values = asked
    known_offsets, known_columns, known_values = known
    holder_offsets, holder_rows, _ = holders
    dense = np.zeros(len(holder_offsets), np.float32)
    seen_by = np.full(len(known_offsets), -1, np.int32)
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            dense[columns[entry]] = values[entry]
        for column in columns[offsets[row] : offsets[row + 1]]:
            start, stop = holder_offsets[column], holder_offsets[column + 1]
            for holder in range(start, stop, (stop - start) // reach + 1):
                other = holder_rows[holder]
                if seen_by[other] == row:
                    continue
                seen_by[other] = row
                dot = 0.0
                for entry in range(known_offsets[other], known_offsets[other + 1]):
                    dot += dense[known_columns[entry]] * known_values[entry]
                place = rows.shape[1] - 1
                if dot > dots[row, place]:
                    while place and dot > dots[row, place - 1]:
                        rows[row, place], dots[row, place] = rows[row, place - 1], dots[row, place - 1]
                        place -= 1
                    rows[row, place], dots[row, place] = other, dot
        for column in columns[offsets[row] : offsets[row + 1]]:
            dense[column] = 0
