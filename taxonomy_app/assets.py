"""Static files: our own, and the browser libraries that come inside Python packages."""

import zlib
from collections.abc import Iterator
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage
from django.http import HttpRequest
from django.middleware.gzip import GZipMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware

SWAGGER = "static/drf_spectacular_sidecar/swagger-ui-dist"
# The name of each, and the package and folder that hold it.
LIBRARIES = {
    "htmx-2.min.js": ("django_htmx", "static/django_htmx"),
    "plotly.min.js": ("plotly", "package_data"),
    "swagger-ui-bundle.js": ("drf_spectacular_sidecar", SWAGGER),
    "swagger-ui.css": ("drf_spectacular_sidecar", SWAGGER),
}


class LibraryFinder(BaseFinder):
    """Nothing else in those packages is served."""

    def find(self, path: str, find_all: bool = False, **kwargs: Any) -> Any:
        found = [storage.path(name) for name, storage in self.list(None) if name == path]
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, FileSystemStorage]]:
        return ((library.name, FileSystemStorage(library.parent)) for library in _libraries())


class StaticMiddleware(WhiteNoiseMiddleware):
    """Browsers keep each file for good, so compressing it on the way costs little."""

    def immutable_file_test(self, path: str, url: str) -> bool:
        return not settings.DEBUG

    def serve(self, static_file: Any, request: HttpRequest) -> Any:
        response = super().serve(static_file, request)
        whole = response.status_code == HTTPStatus.OK
        return GZipMiddleware(self.get_response).process_response(request, response) if whole else response


def fingerprint(folder: Path) -> str:
    """Of the files in a folder and of the libraries. As a part of their address, it keeps browsers up to date."""
    checksum = 0
    for file in filter(Path.is_file, [*sorted(folder.rglob("*")), *_libraries()]):
        checksum = zlib.crc32(file.read_bytes(), checksum)
    return f"{checksum:08x}"


def _libraries() -> Iterator[Path]:
    for name, (package, folder) in LIBRARIES.items():
        spec = find_spec(package)  # without importing it
        assert spec is not None
        yield Path(str(spec.origin)).parent / folder / name
