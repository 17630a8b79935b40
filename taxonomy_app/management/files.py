"""What the commands that work on files share."""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from algorithms.errors import Refused
from taxonomy_app.files.reading import LABELS, MAX_BYTES, File, Options, Reading, read
from taxonomy_app.files.reading.limits import check_limit
from taxonomy_app.files.reading.table import listing
from taxonomy_app.files.reading.vocabulary import key_of


class FileCommand(BaseCommand):
    """Needs no server, database or account, and reports a refusal as a plain error."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--settings", "--pythonpath", "--no-color", "--force-color", "--version"}

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refused as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}." if error.filename else error) from error


def add_option_argument(parser: ArgumentParser, prefix: str = "") -> None:
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        metavar=f"{prefix}NAME=VALUE",
        help=f"Correct a guess, repeatedly. NAME is one of {', '.join(LABELS)}, or column:HEADER to give a role.",
    )


def read_path(kind: str, path: Path, assignments: Iterable[str]) -> Reading:
    """Unlike a remembered mapping, a column that is named on the command line must exist."""
    options = _options(assignments)
    reading = read(kind, file_at(path), options)
    known = list(reading.options.columns)
    if unknown := [name for name in options.columns if key_of(name) not in map(key_of, known)]:
        raise Refused(f"{path.name} has no column {listing(unknown)}, only {listing(known, 12)}.")
    return reading


def _options(assignments: Iterable[str]) -> Options:
    values: dict[str, Any] = {"columns": {}}
    for assignment in assignments:
        name, _, value = assignment.rpartition("=")
        if name.startswith("column:"):
            values["columns"][name.removeprefix("column:")] = value
        elif name in LABELS:
            values[name] = int(value) if name == "header_row" and value.removeprefix("-").isdecimal() else value
        else:
            raise Refused(f"“{assignment}” must be NAME=VALUE, with column:HEADER or one of {', '.join(LABELS)}.")
    return Options(**values)


def file_at(path: Path) -> File:
    check_limit(path.stat().st_size, MAX_BYTES, "bytes")
    return File(path.name, path.read_bytes())
