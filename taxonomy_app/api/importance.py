"""Attributes, their values and their part-worths. An attribute's name is never part of a path: it may hold any text."""

from collections.abc import Sequence
from functools import partial

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.attributes.importance import ORIGINS, WEIGHT
from taxonomy_app.access import PROJECT
from taxonomy_app.actions import importance as actions
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.serializers import (
    TextKeyedField,
    strings,
    words_filter,
)
from taxonomy_app.models import Project
from taxonomy_app.reports.importance import USES, ImportanceReport


class AttributeSerializer(serializers.Serializer):
    name = serializers.CharField()
    fill_rate = serializers.FloatField()
    value_count = serializers.IntegerField()
    examples = strings(help_text="The commonest values.")
    numeric = serializers.BooleanField()
    use = serializers.ChoiceField(list(USES))
    level = serializers.IntegerField(allow_null=True, help_text="Its place among the pinned attributes, from 1.")
    remark = serializers.CharField(help_text="Why it is a filter unless you say otherwise.")
    weight = serializers.FloatField()
    top_worth = serializers.FloatField(allow_null=True)


class AttributeChangeSerializer(serializers.Serializer):
    name = serializers.CharField(trim_whitespace=False)
    use = serializers.ChoiceField(list(USES), required=False)
    weight = serializers.FloatField(required=False, help_text=WEIGHT.help)


class ValueFilterSerializer(serializers.Serializer):
    attribute = serializers.CharField(trim_whitespace=False)
    q = words_filter("Text that the value contains.")


class AttributeValueSerializer(serializers.Serializer):
    value = serializers.CharField()
    products = serializers.IntegerField()
    part_worth = serializers.FloatField(allow_null=True)


class FitSerializer(serializers.Serializer):
    file = serializers.CharField()
    ratings = serializers.IntegerField()
    r_squared = serializers.FloatField()
    typical_error = serializers.FloatField(allow_null=True, help_text="The residual standard error.")
    intercept = serializers.FloatField()


class PartWorthsSerializer(serializers.Serializer):
    origin = serializers.ChoiceField(
        list(ORIGINS), allow_null=True, help_text="Null when unimportance is not measured."
    )
    m = serializers.FloatField(allow_null=True, help_text="The cost of a link with no part-worth.")
    part_worths = serializers.DictField(
        child=serializers.DictField(child=serializers.FloatField()), source="importance.part_worths"
    )
    fit = FitSerializer(allow_null=True)
    remarks = serializers.SerializerMethodField(help_text="On what an uploaded file held that could not be used.")

    def get_remarks(self, report: ImportanceReport) -> list[str]:
        return list(self.context["remarks"])


class PartWorthsChangeSerializer(serializers.Serializer):
    attribute = serializers.CharField(trim_whitespace=False)
    part_worths = TextKeyedField(child=serializers.FloatField(allow_null=True), help_text="Null removes one.")


class PreferenceFileSerializer(serializers.Serializer):
    file = serializers.FileField()


def _part_worths(project: Project, remarks: Sequence[str] = ()) -> Response:
    return Response(PartWorthsSerializer(ImportanceReport(project), context={"remarks": remarks}).data)


class Attributes(ProjectAPIView):
    @paged_schema(AttributeSerializer)
    def get(self, request: Request) -> Response:
        """The catalog's attributes."""
        return self.paged(ImportanceReport(self.project).attributes, AttributeSerializer)

    @extend_schema(request=AttributeChangeSerializer, responses=AttributeSerializer)
    def patch(self, request: Request) -> Response:
        """Bar, allow, pin or weight one attribute."""
        asked = self.valid(AttributeChangeSerializer)
        actions.change_attribute(self.project, **asked)
        report = ImportanceReport(self.project)
        return Response(AttributeSerializer(report.row(report.catalog.attribute(asked["name"]))).data)


class AttributeValues(ProjectAPIView):
    @paged_schema(AttributeValueSerializer, parameters=[ValueFilterSerializer])
    def get(self, request: Request) -> Response:
        """One attribute's values, commonest first."""
        asked, report = self.valid(ValueFilterSerializer), ImportanceReport(self.project)
        attribute = report.catalog.attribute(asked["attribute"])
        found = report.find_values(attribute, asked["q"])
        return self.paged(found, AttributeValueSerializer, partial(report.values, attribute))


class PartWorths(ProjectAPIView):
    @extend_schema(responses=PartWorthsSerializer)
    def get(self, request: Request) -> Response:
        """The part-worths in use: yours, else an estimate from the searches."""
        return _part_worths(self.project)

    @extend_schema(request=PartWorthsChangeSerializer, responses=PartWorthsSerializer)
    def patch(self, request: Request) -> Response:
        """Change some part-worths of one attribute."""
        asked = self.valid(PartWorthsChangeSerializer)
        actions.enter_part_worths(self.project, asked["attribute"], asked["part_worths"])
        return _part_worths(self.project)

    @extend_schema(responses={200: PartWorthsSerializer})
    def delete(self, request: Request) -> Response:
        """Return to the estimate from the searches."""
        actions.clear_part_worths(self.project)
        return _part_worths(self.project)


class PartWorthsFile(ProjectAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PreferenceFileSerializer, responses=PartWorthsSerializer)
    def post(self, request: Request) -> Response:
        """Replace all part-worths by a table of attribute, value and part-worth."""
        remarks = actions.upload_part_worths(self.project, self.valid(PreferenceFileSerializer)["file"])
        return _part_worths(self.project, remarks)


class RatingsFile(ProjectAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PreferenceFileSerializer, responses=PartWorthsSerializer)
    def post(self, request: Request) -> Response:
        """Fit all part-worths to a table with a column per attribute and a rating."""
        remarks = actions.upload_ratings(self.project, self.valid(PreferenceFileSerializer)["file"])
        return _part_worths(self.project, remarks)


urlpatterns = [
    path(PROJECT + "attributes/", Attributes.as_view(), name="api-attributes"),
    path(PROJECT + "attributes/values/", AttributeValues.as_view(), name="api-attribute-values"),
    path(PROJECT + "part-worths/", PartWorths.as_view(), name="api-part-worths"),
    path(PROJECT + "part-worths/file/", PartWorthsFile.as_view(), name="api-part-worths-file"),
    path(PROJECT + "part-worths/ratings/", RatingsFile.as_view(), name="api-ratings-file"),
]
