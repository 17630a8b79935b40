"""The product's settings, kept away from the data of whoever runs the tests."""

import os
from tempfile import TemporaryDirectory

_folder = TemporaryDirectory(prefix="taxonomist-tests-")
for _name in [name for name in os.environ if name.startswith("TAXONOMIST_")]:
    del os.environ[_name]
os.environ["TAXONOMIST_DATA_DIR"] = _folder.name
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from taxonomy_app.settings import *  # noqa: E402, F403
from taxonomy_app.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, not memory, so that threads and processes share it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
