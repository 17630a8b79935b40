"""What an uploaded file holds."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from taxonomy_app.files.reading import File, Preview, Reading
from taxonomy_app.files.reading.vocabulary import ANY_ID, QUERY_BY_NAME, TITLE_BY_NAME, key_of, matches
from taxonomy_app.models import Upload
from taxonomy_app.reports.datasets import uploads_in_use


def file_of(upload: Upload) -> File:
    with upload.file.open("rb") as file:
        return File(upload.name, file.read())


def account_of(reading: Reading) -> dict[str, Any]:
    """What became of every row, as JSON."""
    account = reading.account
    counts = {"records": reading.records, "read": account.read, "folded": account.folded, "skipped": account.skipped}
    return asdict(account) | counts


def suggested_kinds(upload: Upload, held: Sequence[str]) -> list[str]:
    """Of the other kinds of data that a file holds, those that replace nothing that was uploaded separately."""
    in_use = list(uploads_in_use(upload.project))
    replaced_files = {other.file.name for other in in_use if other.kind == upload.kind}
    taken = {other.kind for other in in_use if other.file.name not in replaced_files}
    return [kind for kind in held if kind not in taken]


def likelier_kind(upload: Upload, seen: Preview) -> Upload.Kind | None:
    """What the file is, if its columns say that it was uploaded in the wrong place."""
    keys = [key_of(column.name) for column in seen.columns]
    searches, ids, titles = (
        any(matches(names, key) for key in keys) for names in (QUERY_BY_NAME, ANY_ID, TITLE_BY_NAME)
    )
    if upload.state != Upload.State.PENDING:
        return None
    if searches and not ids and not titles and upload.kind != Upload.Kind.QUERIES:
        return Upload.Kind.QUERIES
    if ids and titles and not searches and upload.kind in (Upload.Kind.QUERIES, Upload.Kind.RESULTS):
        return Upload.Kind.CATALOG
    return None


def likely_combined(upload: Upload) -> bool:
    """Whether a file of searches is more likely one of several than a newer log, or the same one again."""
    if upload.state == Upload.State.IN_USE:
        return True
    project = upload.project
    return not (project.trees.filter(live=False).exists() or uploads_in_use(project).filter(name=upload.name).exists())
