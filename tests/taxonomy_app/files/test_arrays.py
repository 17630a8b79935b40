from tempfile import SpooledTemporaryFile

import numpy as np
import pytest
from django.core.files import File

from algorithms.arrays import Rows
from algorithms.catalog import Catalog
from algorithms.demand.log import DailyCounts
from algorithms.errors import Refused
from algorithms.texts import Texts
from taxonomy_app.files import arrays
from taxonomy_app.files.arrays import pack, read_arrays, unpack


@pytest.mark.parametrize(
    "array",
    [
        np.arange(7, dtype=np.int8),
        np.arange(12.0).reshape(3, 4).T,
        np.arange(9)[::2],
        np.zeros((2, 0), np.int64),
        np.array([True, False]),
        np.array(["2026-03-01"], "datetime64[D]"),
    ],
    ids=lambda array: f"{array.dtype}{array.shape}",
)
def test_an_array_comes_back_as_a_kernel_needs_it(array):
    stored = unpack(pack(DailyCounts(array, array, array))).count
    np.testing.assert_array_equal(stored, array, strict=True)
    assert (stored.flags.aligned, stored.flags.writeable, stored.flags.c_contiguous) == (True, True, True)


def test_ids_and_titles_come_back_packed():
    catalog = unpack(pack(Catalog.of_ids(["a", "é"])))
    assert (type(catalog.ids), list(catalog.ids), list(catalog.titles)) == (Texts, ["a", "é"], ["", ""])


def test_what_was_read_neither_changes_its_file_nor_needs_it(tmp_path):
    path, content = tmp_path / "rows", pack(Rows.from_lists([[1, 2]]))
    path.write_bytes(content)
    with path.open("rb") as file:
        rows = read_arrays(file)
    rows.values[0] = 0
    assert path.read_bytes() == content
    path.unlink()
    assert rows[0].tolist() == [0, 2]


def test_another_kind_of_file_is_refused():
    with pytest.raises(Refused, match="damaged"):
        unpack(bytes(100))


def test_a_newer_format_is_refused(monkeypatch):
    content = pack(Rows.from_lists([]))
    monkeypatch.setattr(arrays, "FORMAT", arrays.FORMAT - 1)
    with pytest.raises(Refused, match="newer"):
        unpack(content)


def test_a_file_that_was_fetched_into_memory_is_read_too():
    """As the S3 storage hands it over."""
    with SpooledTemporaryFile() as file:
        file.write(pack(Rows.from_lists([[1, 2]])))
        file.seek(0)
        rows = read_arrays(File(file))
    assert rows[0].tolist() == [1, 2]
