"""Fields and shapes that routes on several topics share."""

from typing import Any

from rest_framework import serializers

from taxonomy_app.models import Role


def strings(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def words_filter(help_text: str) -> serializers.CharField:
    """The `q` of a list."""
    return serializers.CharField(default="", allow_blank=True, help_text=help_text)


class TextKeyedField(serializers.DictField):
    """A mapping whose keys are held to the rules of other text, such as having no null character."""

    def to_internal_value(self, data: Any) -> Any:
        mapping, text = super().to_internal_value(data), serializers.CharField()
        for key in mapping:
            text.run_validators(key)
        return mapping


class RoleField(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__([role.name.lower() for role in Role], **options)

    def to_representation(self, role: Any) -> str:
        return Role(role).name.lower()

    def to_internal_value(self, name: Any) -> Any:
        return Role[super().to_internal_value(name).upper()]


class MetricsSerializer(serializers.Serializer):
    coverage = serializers.FloatField(allow_null=True, help_text="Demand covered, from 0 to 1. Null without searches.")
    clicks = serializers.FloatField()
    unimportance = serializers.FloatField(allow_null=True, help_text="Null without part-worths.")


class PlaceSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    above = serializers.CharField(help_text="The names between the root and it.")


class ProductSerializer(serializers.Serializer):
    id = serializers.CharField()
    title = serializers.CharField()
    popularity = serializers.FloatField()
    homes = PlaceSerializer(many=True)
