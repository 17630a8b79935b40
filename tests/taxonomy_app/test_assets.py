import gzip
from pathlib import Path

import pytest
from django.contrib.staticfiles.finders import find
from django.templatetags.static import static

from taxonomy_app.assets import fingerprint


@pytest.mark.parametrize("name", ["js/app.js", "htmx-2.min.js"])
def test_a_static_file_is_compressed_and_kept_for_good(client, db, name):
    response = client.get(static(name), headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(b"".join(response)) == Path(find(name)).read_bytes()
    assert "immutable" in response["Cache-Control"]


def test_a_changed_file_changes_the_address(tmp_path):
    before = fingerprint(tmp_path)
    (tmp_path / "app.js").write_text("new")
    assert fingerprint(tmp_path) != before
