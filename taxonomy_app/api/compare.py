"""Comparing two trees."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.tree import ROOT
from taxonomy_app.access import PROJECT
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.serializers import (
    MetricsSerializer,
)
from taxonomy_app.reports.differences import KINDS, Comparison, revisions_of
from taxonomy_app.reports.flows import flows_of


class PairSerializer(serializers.Serializer):
    old = serializers.IntegerField(help_text="The `id` of a version of any tree in the project.")
    new = serializers.IntegerField(help_text="The `id` of another.")


class DifferenceFilterSerializer(PairSerializer):
    show = serializers.ChoiceField(list(KINDS))


class FlowFilterSerializer(PairSerializer):
    under = serializers.IntegerField(required=False, help_text="A category of the old tree. By default its root.")


class TreeComparisonSerializer(serializers.Serializer):
    before = MetricsSerializer(source="before.metrics")
    after = MetricsSerializer(source="after.metrics")
    change = MetricsSerializer()
    same_catalog = serializers.BooleanField(help_text="If not, each side is measured on its own data.")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text=f"Of: {', '.join(KINDS)}.")


class DifferenceSerializer(serializers.Serializer):
    subject = serializers.CharField(help_text="A category’s name, a product’s title or a search.")
    before = serializers.CharField(allow_blank=True, help_text="Where it was, came from or was covered.")
    after = serializers.CharField(allow_blank=True, help_text="Where it is, leads or is covered.")
    amount = serializers.FloatField(help_text="A category’s products, a product’s popularity or a search’s weight.")
    category = serializers.IntegerField(help_text="The place to look in the new tree.")


class FlowSerializer(serializers.Serializer):
    old_category = serializers.IntegerField(allow_null=True, help_text="Null for all the small ones together.")
    old_name = serializers.CharField()
    new_category = serializers.IntegerField(allow_null=True)
    new_name = serializers.CharField()
    products = serializers.IntegerField()
    stayed = serializers.BooleanField(help_text="The new category is what became of the old one.")


class ComparisonView(ProjectAPIView):
    def comparison(self) -> Comparison:
        asked = self.valid(PairSerializer)
        return Comparison(*(get_object_or_404(revisions_of(self.project), pk=asked[side]) for side in ("old", "new")))


class CompareTrees(ComparisonView):
    @extend_schema(parameters=[PairSerializer], responses=TreeComparisonSerializer)
    def get(self, request: Request) -> Response:
        """The metrics of both sides by the current yardstick, and how many changes of each kind there are."""
        return Response(TreeComparisonSerializer(self.comparison()).data)


class Differences(ComparisonView):
    @paged_schema(DifferenceSerializer, parameters=[DifferenceFilterSerializer])
    def get(self, request: Request) -> Response:
        """The changes of one kind, largest first."""
        kind, comparison = self.valid(DifferenceFilterSerializer)["show"], self.comparison()
        return self.paged(
            comparison.positions(kind), DifferenceSerializer, lambda page: comparison.describe(kind, page)
        )


class Flows(ComparisonView):
    @paged_schema(FlowSerializer, parameters=[FlowFilterSerializer])
    def get(self, request: Request) -> Response:
        """Where the products in the subcategories of one category went, largest first."""
        under, change = self.valid(FlowFilterSerializer).get("under"), self.comparison().diff
        return self.paged(flows_of(change, ROOT if under is None else change.old.position(under)), FlowSerializer)


urlpatterns = [
    path(PROJECT + "compare/", CompareTrees.as_view(), name="api-compare"),
    path(PROJECT + "compare/changes/", Differences.as_view(), name="api-compare-changes"),
    path(PROJECT + "compare/flows/", Flows.as_view(), name="api-compare-flows"),
]
