"""Gives every API error the same shape."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from taxonomy_app.api.serializers import strings
from taxonomy_app.errors import error_body, explain

CODES = {HTTPStatus.BAD_REQUEST: "refused", HTTPStatus.FORBIDDEN: "permission_denied", HTTPStatus.CONFLICT: "stale"}


class ErrorDetailSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="Such as invalid, refused, stale or not_found.")
    message = serializers.CharField()
    fields = serializers.DictField(child=strings())  # type: ignore[assignment]


class ErrorSerializer(serializers.Serializer):
    error = ErrorDetailSerializer()


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if explained := explain(error):
        status, sentence = explained
        return Response(error_body(CODES.get(status, status.name.lower()), sentence), status)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, serializers.ValidationError):
        fields = dict(_by_field(response.data))
        message = " ".join(f"{name}: {problems[0]}" for name, problems in fields.items())
        response.data = error_body("invalid", message, fields)
    else:
        detail = response.data["detail"]
        response.data = error_body(detail.code, str(detail))
    return response


def _by_field(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """Nested errors, under dotted names such as `settings.threshold`."""
    if isinstance(detail, str):
        detail = [detail]
    if isinstance(detail, list) and detail and isinstance(detail[0], str):
        yield ".".join(path) or "non_field_errors", [str(problem) for problem in detail]
    else:
        for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
            yield from _by_field(inner, (*path, str(key)))
