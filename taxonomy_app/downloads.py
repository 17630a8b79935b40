"""Responses that a browser saves as a file, the same for a page and for the API."""

from collections.abc import Iterable, Sequence
from tempfile import TemporaryFile
from typing import Any

from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from taxonomy_app.files.writing.tables import spreadsheet_csv
from taxonomy_app.models import Job
from taxonomy_app.reports.exports import Download, prepared_file


def csv_download(name: str, header: Sequence[str], rows: Iterable[Any]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    return StreamingHttpResponse(spreadsheet_csv(header, rows), content_type="text/csv; charset=utf-8", headers=headers)


def export_download(download: Download) -> FileResponse:
    """Written whole before the response starts, so that a refusal is an error and not half a file."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        download.write(file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=download.filename)


def prepared_download(job: Job) -> FileResponse:
    file, name = prepared_file(job)
    return FileResponse(file, as_attachment=True, filename=name)
