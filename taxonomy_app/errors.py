"""Why a request or a job did not go through, in words for the user."""

import errno
from http import HTTPStatus
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import DataError

from algorithms.errors import Refused


class Stale(Refused):
    """The change was made on something that someone has since replaced or deleted."""


class Forbidden(Refused):
    """Someone else could make this change."""


REFUSALS = {Stale: HTTPStatus.CONFLICT, Forbidden: HTTPStatus.FORBIDDEN}


def explain(error: BaseException) -> tuple[HTTPStatus, str] | None:
    """The status and sentence for an error that is no fault of the program."""
    if isinstance(error, Refused):
        return REFUSALS.get(type(error), HTTPStatus.BAD_REQUEST), str(error)
    # Reads take no lock, so a row can go between two of them, or before a new row refers to it.
    if isinstance(error, ObjectDoesNotExist) or _database_said(error, "SQLITE_CONSTRAINT_FOREIGNKEY", "23503"):
        return HTTPStatus.CONFLICT, "Something that this needs has been deleted in the meantime."
    if isinstance(error, DataError):
        return HTTPStatus.BAD_REQUEST, "A value is too large, or has a character that the database cannot store."
    if _is_disk_full(error):
        return HTTPStatus.INSUFFICIENT_STORAGE, "The server’s disk is full, so this was not saved. Free some space."
    if isinstance(error, MemoryError):
        return HTTPStatus.SERVICE_UNAVAILABLE, "The server ran out of memory. Nothing was changed."
    return None


def error_body(code: str, message: str, fields: dict[str, list[str]] | None = None) -> dict[str, Any]:
    """The one shape of an API error."""
    return {"error": {"code": code, "message": message, "fields": fields or {}}}


def _is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return _database_said(error, "SQLITE_FULL", "53100")


def _database_said(error: BaseException, sqlite: str, postgres: str) -> bool:
    cause = error.__cause__
    return getattr(cause, "sqlite_errorname", "") == sqlite or getattr(cause, "sqlstate", "") == postgres
