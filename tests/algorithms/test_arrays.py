import numpy as np
import pytest

from algorithms.arrays import LONG_ROW, Rows


@pytest.mark.parametrize("longest", [5, 8 * LONG_ROW])
@pytest.mark.parametrize("chosen", [[], [2], [4, 0, 4, 1]])
def test_taking_rows_equals_picking_lists(longest, chosen):
    lists = [list(range(start, longest)) for start in range(4)] + [[]]
    taken = Rows.from_lists(lists).take(chosen)
    assert [row.tolist() for row in taken] == [lists[row] for row in chosen]
    assert taken.values.dtype == np.int32
