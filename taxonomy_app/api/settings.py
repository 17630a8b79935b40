"""Serializers that derive from a group of settings."""

from functools import cache
from typing import Any

from rest_framework import serializers

from algorithms.settings import Settings
from taxonomy_app.declared import Declared, declared_settings


@cache  # the schema tells serializers apart by their class
def settings_serializer(group: type[Settings]) -> Any:
    """A serializer class whose validated data holds only the settings that were given."""
    fields = {setting.name: _serializer_field(setting) for setting in declared_settings(group)}
    return type(f"{group.__name__}Serializer", (serializers.Serializer,), {"__doc__": group.__doc__, **fields})


def _serializer_field(setting: Declared) -> serializers.Field:
    about = setting.about
    common: dict[str, Any] = {"help_text": about.help, "required": False, "allow_null": setting.optional}
    if about.choices is not None:
        return serializers.ChoiceField(list(about.choices.items()), **common)
    if setting.kind is bool:
        return serializers.BooleanField(**common)
    if setting.kind is str:
        return serializers.CharField(allow_blank=True, **common)
    number = serializers.IntegerField if setting.kind is int else serializers.FloatField
    return number(min_value=about.low, max_value=about.high, **common)  # type: ignore[arg-type]
