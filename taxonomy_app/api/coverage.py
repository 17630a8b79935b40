"""The coverage report."""

from functools import partial

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.arrays import Longs
from taxonomy_app.access import TREE
from taxonomy_app.api.base import RevisionAPIView, paged_schema
from taxonomy_app.api.exports import A_FILE
from taxonomy_app.api.serializers import (
    PlaceSerializer,
    ProductSerializer,
    words_filter,
)
from taxonomy_app.arguments import SourceSerializer
from taxonomy_app.downloads import csv_download
from taxonomy_app.reports.category import describe_products
from taxonomy_app.reports.coverage import DEFAULT_SORT, SIDES, SORTS, STATUSES, CoverageReport


class CoverageFilterSerializer(SourceSerializer):
    status = serializers.ChoiceField(list(STATUSES), default="all")
    q = words_filter("Words that the text contains.")
    sort = serializers.ChoiceField(SORTS, default=DEFAULT_SORT)


class CoverageSideSerializer(SourceSerializer):
    search = serializers.CharField(trim_whitespace=False, help_text="The text of a line.")
    side = serializers.ChoiceField(list(SIDES))


class CoverageSummarySerializer(serializers.Serializer):
    score = serializers.FloatField(help_text="For searches, demand covered.")
    covered = serializers.IntegerField()
    scored = serializers.IntegerField(help_text="Searches or candidates that have products.")
    no_results = serializers.IntegerField(help_text="Searches that find no product.")
    no_results_share = serializers.FloatField()
    results_source = serializers.CharField()


class CoverageLineSerializer(serializers.Serializer):
    text = serializers.CharField()
    covered = serializers.BooleanField()
    weight = serializers.FloatField()
    products = serializers.IntegerField()
    category = PlaceSerializer(allow_null=True, help_text="The most similar one.")
    similarity = serializers.FloatField()
    precision = serializers.FloatField()
    recall = serializers.FloatField()
    missing = serializers.IntegerField()
    extra = serializers.IntegerField()
    reason = serializers.CharField(allow_null=True, help_text="Why it is not covered.")


class CoverageView(RevisionAPIView):
    def report(self) -> CoverageReport:
        return CoverageReport(self.revision, self.valid(SourceSerializer)["source"])

    def rows(self, report: CoverageReport) -> Longs:
        asked = self.valid(CoverageFilterSerializer)
        return report.rows(asked["status"], asked["q"], asked["sort"])


class Summary(CoverageView):
    @extend_schema(parameters=[SourceSerializer], responses=CoverageSummarySerializer)
    def get(self, request: Request) -> Response:
        """How much of the searches, or of one source of candidates, a tree covers."""
        return Response(CoverageSummarySerializer(self.report().summary).data)


class Lines(CoverageView):
    @paged_schema(CoverageLineSerializer, [CoverageFilterSerializer])
    def get(self, request: Request) -> Response:
        """Each search or candidate, with its most similar category."""
        report = self.report()
        return self.paged(self.rows(report), CoverageLineSerializer, report.lines)


class Table(CoverageView):
    @extend_schema(parameters=[CoverageFilterSerializer], responses=A_FILE)
    def get(self, request: Request) -> StreamingHttpResponse:
        """All the lines that pass the filters, as CSV."""
        report = self.report()
        return csv_download("coverage.csv", *report.table(self.rows(report)))


class Products(CoverageView):
    @paged_schema(ProductSerializer, [CoverageSideSerializer])
    def get(self, request: Request) -> Response:
        """The products that a line's category lacks, or has besides, most popular first."""
        report, asked = self.report(), self.valid(CoverageSideSerializer)
        products = report.differences(asked["search"])[asked["side"]]
        return self.paged(products, ProductSerializer, partial(describe_products, report.state))


urlpatterns = [
    path(TREE + "coverage/", Summary.as_view(), name="api-coverage"),
    path(TREE + "coverage/lines/", Lines.as_view(), name="api-coverage-lines"),
    path(TREE + "coverage/csv/", Table.as_view(), name="api-coverage-csv"),
    path(TREE + "coverage/products/", Products.as_view(), name="api-coverage-products"),
]
