"""From a file's bytes to a table: unpack it, tell its format, and decode it."""

import codecs
import gzip
import re
import zlib
from dataclasses import dataclass, replace
from io import BytesIO, TextIOWrapper
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

import charset_normalizer

from algorithms.errors import Refused
from algorithms.problem import Progress, silent
from taxonomy_app.files.reading.delimited import read_delimited
from taxonomy_app.files.reading.documents import read_json
from taxonomy_app.files.reading.feeds import feed_items
from taxonomy_app.files.reading.limits import MAX_BYTES, MAX_ROWS, check_limit, unpacked_limit
from taxonomy_app.files.reading.options import CHOICES
from taxonomy_app.files.reading.records import from_records
from taxonomy_app.files.reading.table import Table
from taxonomy_app.files.reading.vocabulary import promise
from taxonomy_app.files.reading.workbooks import check_dimensions, read_workbook

_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = (BadZipFile, EOFError, OSError, zlib.error, RuntimeError)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".xml", ".rdf", ".ttl")


@dataclass(frozen=True)
class File:
    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix


def load(table: Table, file: File, limit: int | None = None, progress: Progress = silent) -> Table:
    """Fill an empty table with the file's rows, or the first `limit` of them."""
    file = unpacked(file)
    if file.data.startswith(_OLD_EXCEL):
        return read_workbook(table, file.data, limit)
    if file.data.startswith(_ZIP):
        member = _zip_member(table, file)
        if member is None:
            return read_workbook(table, file.data, limit)
        file = member
    return _read_text(table, file, limit, progress)


def unpacked(file: File) -> File:
    check_limit(len(file.data), MAX_BYTES, "bytes")
    if not file.data.startswith(_GZIP):
        return file
    limit, data = unpacked_limit(len(file.data)), BytesIO()
    try:
        with gzip.open(BytesIO(file.data)) as packed:
            while data.write(packed.read(2**24)):
                check_limit(data.tell(), limit, "unpacked bytes")
    except _DAMAGED as error:
        raise Refused("The gzip file is damaged or cut short. Export it again.") from error
    return replace(file, data=data.getvalue())


def _zip_member(table: Table, file: File) -> File | None:
    """The file of a zip archive that looks most like this kind. None if the archive is a workbook."""
    try:
        with ZipFile(BytesIO(file.data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            check_limit(size, unpacked_limit(len(file.data)), "unpacked bytes")
            if any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist()):
                check_dimensions(archive)
                return None
            names = [
                name for name in archive.namelist() if name.lower().endswith(_TEXT_SUFFIXES) and "__MACOSX" not in name
            ]
            if not names:
                raise Refused("The zip archive holds no CSV, JSON or XML file.")
            offered = table.offer_sheets(names)
            name = max(offered, key=lambda name: _promise(archive, name, table.kind))
            parts = [other for other in offered if _part_of(archive, other) == _part_of(archive, name)]
            table.choose_sheet(name, parts)
            return File(name, b"\n".join(archive.read(part) for part in sorted(parts)))
    except Refused:
        raise
    except (*_DAMAGED, ValueError) as error:
        raise Refused("The zip archive or workbook is damaged, cut short or has a password.") from error


def _first_line(archive: ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.readline(10_000)


def _promise(archive: ZipFile, name: str, kind: str) -> tuple[bool, int]:
    return promise(kind, name, re.split(r"[,;\t]", _first_line(archive, name).decode(errors="ignore")))


def _part_of(archive: ZipFile, name: str) -> tuple[str, bytes]:
    """Shopify splits a large export into numbered CSV files with the same header, which this gives one key."""
    header = _first_line(archive, name)
    numbered = name.lower().endswith(".csv") and b"," in header and b"\0" not in header
    return re.sub(r"_\d{1,2}(?=\.csv$)", "", name) if numbered else name, header


def open_text(data: bytes, encoding: str = "") -> tuple[TextIOWrapper, str]:
    """The text without its byte-order mark, and the encoding."""
    if not encoding:
        found = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
        # In our order, not by `best()`, which reads "€10" in UTF-8 as Windows-1252.
        fitting = {name for match in found for name in match.could_be_from_charset}
        encoding = min(fitting, key=_ENCODINGS.index, default="utf_8")
    return TextIOWrapper(BytesIO(data), "utf_8_sig" if encoding == "utf_8" else encoding, newline=""), encoding


def _read_text(table: Table, file: File, limit: int | None, progress: Progress) -> Table:
    check_limit(file.data.count(b"\n"), MAX_ROWS, "rows")
    text, encoding = open_text(file.data, table.options.encoding)
    table.settle(encoding=encoding)
    try:
        syntax = _syntax(text.read(4096).lstrip(), file.suffix)
        text.seek(0)
        if syntax == "delimited":
            return read_delimited(table, text, len(file.data), limit, progress)
        if syntax == "json":
            return read_json(table, text.read(), limit)
    except UnicodeError as error:
        raise Refused(
            f"The text is not in {CHOICES['encoding'][encoding]}. Choose another encoding, or another file."
        ) from error
    if syntax == "feed":
        return from_records(table, feed_items(file.data), limit)
    from taxonomy_app.files.reading.skos import concepts  # rdflib is slow to import

    return from_records(table, concepts(file.data.removeprefix(codecs.BOM_UTF8), syntax), limit)


def _syntax(opening: str, suffix: str) -> str:
    if opening.startswith("%PDF") or len(_CONTROL.findall(opening)) > 2 + len(opening) / 50:
        raise Refused("This is not a table, a workbook, JSON or XML. If it is text, choose its encoding.")
    if re.match(r"(?i)<(!doctype html|html|table|meta)\b", opening):
        raise Refused("This is a web page, not an export. Download the file again, as CSV or XLSX.")
    if "urn:schemas-microsoft-com:office:spreadsheet" in opening:
        raise Refused("“Excel XML” is not read. Export the file as CSV, or save it as XLSX.")
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\[\s*[{\["]|\{\s*"', opening):
        return "json"
    if suffix == ".ttl" or re.search(r"(?im)^@?prefix [\w-]*: *<", opening):
        return "turtle"
    if suffix in (".xml", ".rdf") or re.match(r"<(\?xml|rss|feed|rdf:)", opening):
        return "xml" if re.search(r"<(\w+:)?RDF\b", opening) else "feed"
    return "delimited"
