"""A whole project as one ZIP file: a manifest, its rows as Django serializes them, and its stored files."""

import json
from collections.abc import Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.auth.models import User
from django.core import serializers
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from taxonomy_app.files import arrays
from taxonomy_app.models import Project
from taxonomy_app.models.contents import contents, foreign_keys, stored_names

FORMAT = 1
MANIFEST, ROWS, FILES = "taxonomist.json", "rows.json", "files/"


class Outbox(list[bytes]):
    """Takes what ZipFile writes, so that the download starts at once and needs no room on the disk."""

    def write(self, piece: bytes) -> int:
        self.append(bytes(piece))
        return len(piece)

    def flush(self) -> None:
        pass

    def collect(self) -> bytes:
        collected = b"".join(self)
        self.clear()
        return collected


def archive_download(project: Project) -> StreamingHttpResponse:
    name = f"{slugify(project.name, allow_unicode=True) or 'project'}.taxonomist.zip"
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    return StreamingHttpResponse(_zipped(*_read(project)), content_type="application/zip", headers=headers)


def _read(project: Project) -> tuple[dict[str, Any], list[dict[str, Any]], set[str]]:
    """The manifest, rows and file names, all of one moment."""
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        if outermost and connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        rows: list[Any] = []
        people: dict[int, str] = {}
        for table in contents(project.pk):
            rows += serializers.serialize("python", table)
            for key in foreign_keys(table.model):
                if key.related_model is User:
                    people |= dict(User.objects.filter(pk__in=table.values(key.name)).values_list("pk", "username"))
        return {"format": FORMAT, "arrays": arrays.FORMAT, "people": people}, rows, stored_names(project.pk)


def _zipped(manifest: dict[str, Any], rows: list[dict[str, Any]], names: set[str]) -> Iterator[bytes]:
    outbox = Outbox()
    with ZipFile(outbox, "w", ZIP_DEFLATED, compresslevel=1) as archive:  # type: ignore[call-overload]
        archive.writestr(MANIFEST, json.dumps(manifest))
        archive.writestr(ROWS, json.dumps(rows, default=str))
        for name in sorted(names):
            with default_storage.open(name) as source, archive.open(FILES + name, "w", force_zip64=True) as target:
                for chunk in source.chunks(2**20):
                    target.write(chunk)
                    yield outbox.collect()
    yield outbox.collect()
