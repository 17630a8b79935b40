"""Several kinds of traits, such as words and attribute values, as one sparse vector per product."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from algorithms.arrays import Floats, Ints, Longs, Rows, offsets_of
from algorithms.compiled import lean_kernel


def trait_vectors(blocks: Sequence[tuple[Rows, float]]) -> sparse.csr_array:
    """The blocks side by side, in rows of length 1. Each counts by its weight, and within it each trait by its rarity.

    They are written straight into the result, since scaling and stacking matrices takes three times the memory.
    """
    offsets = offsets_of(sum(traits.sizes for traits, _ in blocks))
    lengths = np.sqrt(sum(weight**2 * (traits.sizes > 0) for traits, weight in blocks)).clip(1e-12)
    columns, values = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.float32)
    ends, width = offsets[:-1].copy(), 0
    for traits, weight in blocks:
        uses = np.zeros(traits.values.max(initial=-1) + 1)
        np.add.at(uses, traits.values, 1.0)  # unlike bincount, without a wider copy of the values
        rarity = np.log((1 + len(traits)) / uses.clip(1))
        _append(traits.offsets, traits.values, rarity, weight / lengths, width, ends, columns, values)
        width += len(rarity)
    # Offsets as narrow as the columns, or scipy widens the columns in a copy.
    return sparse.csr_array((values, columns, offsets.astype(np.int32)), shape=(len(ends), max(width, 1)))


def side_by_side(facets: Sequence[Ints]) -> Rows:
    """Per product its value in each facet, where that is not negative, numbered apart from those of the others."""
    firsts = offsets_of([values.max(initial=0) + 1 for values in facets])[:-1].astype(np.int32)
    table = np.stack(facets, axis=1)
    known = table >= 0
    table += firsts
    return Rows(offsets_of(np.count_nonzero(known, axis=1)), table[known])


@lean_kernel
def _append(
    offsets: Longs,
    traits: Ints,
    rarity: Floats,
    lengths: Floats,
    first_column: int,
    ends: Longs,
    columns: Ints,
    values: NDArray[np.float32],
) -> None:
    for row in range(len(ends)):
        held, squares = traits[offsets[row] : offsets[row + 1]], 0.0
        for trait in held:
            squares += rarity[trait] * rarity[trait]
        scale = lengths[row] / np.sqrt(squares)
        for trait in held:
            columns[ends[row]], values[ends[row]] = first_column + trait, scale * rarity[trait]
            ends[row] += 1
