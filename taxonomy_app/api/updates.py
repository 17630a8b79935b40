"""What newer data changed, and the new products that wait for review."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.errors import Refused
from taxonomy_app.access import PROJECT, TREE
from taxonomy_app.actions.reruns import start_winning_back
from taxonomy_app.actions.reviews import review
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.projects import DatasetSerializer
from taxonomy_app.api.serializers import (
    PlaceSerializer,
    strings,
)
from taxonomy_app.api.uncovered import CaseSerializer
from taxonomy_app.models import Dataset
from taxonomy_app.reports.updates import Listing, arrivals, earlier_datasets, newly_uncovered, retired, trends


class SinceSerializer(serializers.Serializer):
    since = serializers.IntegerField(required=False, help_text="A dataset’s id. By default, before the last update.")


class TrendFilterSerializer(SinceSerializer):
    direction = serializers.ChoiceField(["rising", "falling"], default="rising")


class TrendSerializer(serializers.Serializer):
    text = serializers.CharField()
    before = serializers.FloatField(help_text="Its share of all searches.")
    after = serializers.FloatField()


class RetiredProductSerializer(serializers.Serializer):
    id = serializers.CharField()
    title = serializers.CharField()


class NewProductSerializer(RetiredProductSerializer):
    category = PlaceSerializer()
    confidence = serializers.FloatField()
    reason = serializers.CharField()
    to_review = serializers.BooleanField()


class ReviewSerializer(serializers.Serializer):
    products = strings(required=False, write_only=True, help_text="Their ids. By default the whole queue.")
    target = serializers.IntegerField(required=False, write_only=True, help_text="A category to move them to.")
    reviewed = serializers.IntegerField(read_only=True)


class UpdateView(ProjectAPIView):
    def since(self) -> Dataset:
        if chosen := self.valid(SinceSerializer).get("since"):
            return get_object_or_404(self.project.datasets, pk=chosen)
        if earlier := earlier_datasets(self.project):
            return earlier[0]
        raise Refused("There is no earlier data to compare with. Upload a newer catalog or log first.")

    def listed(self, listing: Listing, serializer: type[serializers.Serializer]) -> Response:
        return self.paged(listing.items, serializer, listing.present)


class Datasets(ProjectAPIView):
    @paged_schema(DatasetSerializer)
    def get(self, request: Request) -> Response:
        """The project's data as it stood after each change, newest first."""
        return self.paged(self.project.datasets.order_by("-pk"), DatasetSerializer)


class SearchTrends(UpdateView):
    @paged_schema(TrendSerializer, [TrendFilterSerializer])
    def get(self, request: Request) -> Response:
        """The searches whose share of demand rose or fell, by the size of the change."""
        direction = self.valid(TrendFilterSerializer)["direction"]
        return self.listed(trends(self.project, self.since())[direction], TrendSerializer)


class NewlyUncovered(UpdateView):
    @paged_schema(CaseSerializer, [SinceSerializer])
    def get(self, request: Request) -> Response:
        """The uncovered searches that were covered on the earlier data, or that have only since found products."""
        return self.listed(newly_uncovered(self.tree, self.since()), CaseSerializer)


class WinBack(UpdateView):
    @extend_schema(request=SinceSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Cover the newly uncovered searches by moving few products. The job's result holds the id of a `proposal`."""
        return accepted(start_winning_back(self.tree.latest, self.user, self.since()))


class NewProducts(UpdateView):
    @paged_schema(NewProductSerializer, [SinceSerializer])
    def get(self, request: Request) -> Response:
        """The products that newer catalogs brought, and where they are."""
        return self.listed(arrivals(self.tree, self.since()), NewProductSerializer)


class RetiredProducts(UpdateView):
    @paged_schema(RetiredProductSerializer, [SinceSerializer])
    def get(self, request: Request) -> Response:
        """The products that newer catalogs no longer have."""
        return self.listed(retired(self.tree, self.since()), RetiredProductSerializer)


class ReviewQueue(UpdateView):
    @paged_schema(NewProductSerializer)
    def get(self, request: Request) -> Response:
        """The new products whose place is in doubt, least certain first."""
        return self.listed(arrivals(self.tree), NewProductSerializer)

    @extend_schema(request=ReviewSerializer, responses=ReviewSerializer)
    def post(self, request: Request) -> Response:
        """Accept the place of some products, or move them."""
        asked = self.valid(ReviewSerializer)
        return Response({"reviewed": review(self.tree, self.user, asked.get("products"), asked.get("target"))})


urlpatterns = [
    path(PROJECT + "datasets/", Datasets.as_view(), name="api-datasets"),
    path(PROJECT + "trends/", SearchTrends.as_view(), name="api-trends"),
    path(TREE + "newly-uncovered/", NewlyUncovered.as_view(), name="api-newly-uncovered"),
    path(TREE + "win-back/", WinBack.as_view(), name="api-win-back"),
    path(TREE + "new-products/", NewProducts.as_view(), name="api-new-products"),
    path(TREE + "retired-products/", RetiredProducts.as_view(), name="api-retired-products"),
    path(TREE + "review/", ReviewQueue.as_view(), name="api-review"),
]
