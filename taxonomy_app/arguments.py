"""Validating the arguments of the workbench's actions, the same for a page's form and for the API's JSON."""

import inspect
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from rest_framework import serializers

from taxonomy_app.actions.edits import VERBS
from taxonomy_app.reports.sets import SourceName

LARGEST_NUMBER = 2**53
HEAVIEST = 1e12


def field_for(annotation: Any, **options: Any) -> serializers.Field:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is UnionType:
        [kind] = set(parts) - {NoneType}
        return field_for(kind, allow_null=True, **options)
    if origin is Literal:
        return serializers.ChoiceField(parts, **options)
    if origin is list:
        return serializers.ListField(child=field_for(parts[0]), **options)
    if annotation is int:
        return serializers.IntegerField(min_value=0, max_value=LARGEST_NUMBER, **options)
    if annotation is bool:
        return serializers.BooleanField(**options)
    return serializers.CharField(allow_blank=True, trim_whitespace=False, **options)


@cache
def arguments_of(verb: str) -> type[serializers.Serializer]:
    """A serializer for a verb's arguments, from its signature."""
    _, *parameters = inspect.signature(VERBS[verb]).parameters.values()
    fields = {one.name: field_for(one.annotation, required=one.default is one.empty) for one in parameters}
    return type(f"{verb.title().replace('_', '')}ArgumentsSerializer", (serializers.Serializer,), fields)


class BasedSerializer(serializers.Serializer):
    base = field_for(int, help_text="The number of the version that the change was made on. It must be the latest.")


class SourceSerializer(serializers.Serializer):
    source = field_for(SourceName, default="search")  # type: ignore[assignment]


class AskedSerializer(SourceSerializer):
    search = field_for(str, help_text="A search, or the text of a candidate.")


class OverrideSerializer(AskedSerializer):
    threshold = serializers.FloatField(min_value=0.01, max_value=1, required=False)
    ignored = serializers.BooleanField(required=False)


class AdjustmentSerializer(serializers.Serializer):
    """A change, for re-runs only, to one `search` or else to all those `containing` some words."""

    search = field_for(str | None, required=False)
    source = field_for(SourceName, required=False)  # type: ignore[assignment]
    containing = field_for(str, required=False)
    weight = serializers.FloatField(min_value=0, max_value=HEAVIEST, required=False, allow_null=True)
    factor = serializers.FloatField(
        min_value=0, max_value=1e6, required=False, allow_null=True, help_text="Multiplies the weight."
    )
    threshold = serializers.FloatField(min_value=0.01, max_value=1, required=False, allow_null=True)
