"""What a tree does not cover, and the steps other than the edit `cover`."""

from typing import get_args

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.demand.explain import Kind, unclaimed_products
from taxonomy_app.access import TREE
from taxonomy_app.actions.overrides import override, restore
from taxonomy_app.actions.reruns import raise_and_rerun
from taxonomy_app.api.base import RevisionAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.serializers import (
    PlaceSerializer,
    ProductSerializer,
    words_filter,
)
from taxonomy_app.arguments import AskedSerializer, OverrideSerializer, SourceSerializer
from taxonomy_app.reports.category import ByPopularity, describe_products
from taxonomy_app.reports.sets import let_off, sets_of
from taxonomy_app.reports.uncovered import case_of, cases, uncovered_rows


class UncoveredFilterSerializer(SourceSerializer):
    q = words_filter("Words that the text contains.")


class CompetitorSerializer(serializers.Serializer):
    text = serializers.CharField()
    shared = serializers.IntegerField()
    size = serializers.IntegerField()


class CaseSerializer(serializers.Serializer):
    text = serializers.CharField()
    weight = serializers.FloatField()
    products = serializers.IntegerField()
    threshold = serializers.FloatField()
    closest = PlaceSerializer()
    similarity = serializers.FloatField(source="reason.similarity")
    kind = serializers.ChoiceField(get_args(Kind), source="reason.kind")
    reason = serializers.CharField(source="reason.text")
    rivals = CompetitorSerializer(source="reason.rivals", many=True)
    reachable_threshold = serializers.FloatField(source="reason.reachable_threshold", allow_null=True)


class NextStepsSerializer(serializers.Serializer):
    coverage_if_lowered = serializers.FloatField(allow_null=True, help_text="At its `reachable_threshold`.")
    coverage_if_ignored = serializers.FloatField(allow_null=True)
    raised_weight = serializers.FloatField()
    rerun = PlaceSerializer(help_text="The subtree that raising its weight re-runs.")


class CaseWithStepsSerializer(serializers.Serializer):
    case = CaseSerializer()
    steps = NextStepsSerializer()


class Uncovered(RevisionAPIView):
    @paged_schema(CaseSerializer, parameters=[UncoveredFilterSerializer])
    def get(self, request: Request) -> Response:
        """Uncovered searches, heaviest first, or dropped categories or attribute values, largest first."""
        asked = self.valid(UncoveredFilterSerializer)
        source, sets = asked["source"], sets_of(self.revision, asked["source"])
        rows = uncovered_rows(self.revision, source, asked["q"])
        return self.paged(rows, CaseSerializer, lambda page: cases(self.revision, source, sets.take(page)))


class NextSteps(RevisionAPIView):
    @extend_schema(parameters=[AskedSerializer], responses=CaseWithStepsSerializer)
    def get(self, request: Request) -> Response:
        """How one search or candidate fares, and the price of each step. Preview the edit `cover` for that one's."""
        asked = self.valid(AskedSerializer)
        case, steps = case_of(self.revision, asked["search"], asked["source"])
        return Response(CaseWithStepsSerializer({"case": case, "steps": steps}).data)


class Overrides(RevisionAPIView):
    @paged_schema(OverrideSerializer, parameters=[SourceSerializer])
    def get(self, request: Request) -> Response:
        """The searches or candidates that are ignored, or that have a threshold of their own."""
        source = self.valid(SourceSerializer)["source"]
        overrides = sorted(let_off(self.project, source).items())
        return self.paged([{"search": text, "source": source, **own} for text, own in overrides], OverrideSerializer)

    @extend_schema(request=OverrideSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Set the threshold of a search or a candidate, or ignore it, for every tree of the project."""
        override(self.revision, **self.valid(OverrideSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Restore(RevisionAPIView):
    @extend_schema(request=AskedSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Count a search or a candidate again, at the project's threshold."""
        restore(self.project, **self.valid(AskedSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Raise(RevisionAPIView):
    @extend_schema(request=AskedSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Re-run the subtree around a search or a candidate, with its weight raised. The result is a proposal."""
        return accepted(raise_and_rerun(self.revision, self.user, **self.valid(AskedSerializer)))


class Unclaimed(RevisionAPIView):
    @paged_schema(ProductSerializer)
    def get(self, request: Request) -> Response:
        """The products that no covering category holds, most popular first."""
        state = self.state
        products = ByPopularity(unclaimed_products(state.tree, state.coverage), state.problem.catalog.popularity)
        return self.paged(products, ProductSerializer, lambda page: describe_products(state, page))


urlpatterns = [
    path(TREE + "uncovered/", Uncovered.as_view(), name="api-uncovered"),
    path(TREE + "uncovered/steps/", NextSteps.as_view(), name="api-uncovered-steps"),
    path(TREE + "uncovered/overrides/", Overrides.as_view(), name="api-uncovered-override"),
    path(TREE + "uncovered/restore/", Restore.as_view(), name="api-uncovered-restore"),
    path(TREE + "uncovered/raise/", Raise.as_view(), name="api-uncovered-raise"),
    path(TREE + "uncovered/products/", Unclaimed.as_view(), name="api-uncovered-products"),
]
