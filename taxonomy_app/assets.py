"""The browser libraries that come inside Python packages. Nothing else in those packages is served."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage

SWAGGER = "static/drf_spectacular_sidecar/swagger-ui-dist"
# The name under /static/, and the package and folder that hold it.
LIBRARIES = {
    "htmx-2.min.js": ("django_htmx", "static/django_htmx"),
    "plotly.min.js": ("plotly", "package_data"),
    "swagger-ui-bundle.js": ("drf_spectacular_sidecar", SWAGGER),
    "swagger-ui.css": ("drf_spectacular_sidecar", SWAGGER),
}


class LibraryFinder(BaseFinder):
    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        found = [storage.path(name) for name, storage in self.list(None) if name == path]
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        for name, (package, folder) in LIBRARIES.items():
            spec = find_spec(package)  # without importing it
            assert spec is not None
            yield name, FileSystemStorage(Path(str(spec.origin)).parent / folder)
