import csv
from io import StringIO

from hypothesis import given, settings
from hypothesis import strategies as st

from taxonomy_app.files.writing.tables import exact_csv

cells = st.text(st.sampled_from('a é,;"\r\n='), max_size=3) | st.sampled_from([None, 0, 1, 1.0, True, -2.5e-7])


@settings(deadline=None, derandomize=True)
@given(st.lists(st.lists(cells, min_size=1, max_size=4), min_size=1), st.sampled_from(",;"))
def test_csv_is_what_the_standard_library_writes(rows, delimiter):
    expected = StringIO()
    csv.writer(expected, delimiter=delimiter).writerows(rows)
    assert b"".join(exact_csv(rows[0], rows[1:], delimiter)).decode() == expected.getvalue()
