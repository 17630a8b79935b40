"""Building, listing, renaming and deleting trees."""

from dataclasses import asdict, replace
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.settings import BuildSettings
from taxonomy_app.access import PROJECT, TREE
from taxonomy_app.actions.builds import start_build
from taxonomy_app.actions.names import LONGEST_NAME
from taxonomy_app.actions.trees import delete_tree, rename_tree
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.serializers import (
    MetricsSerializer,
)
from taxonomy_app.api.settings import settings_serializer
from taxonomy_app.models import Taxonomy
from taxonomy_app.reports.overview import metrics_of, trees_of


class TreeSerializer(serializers.ModelSerializer):
    version = serializers.IntegerField(source="head.number", read_only=True)
    version_id = serializers.IntegerField(source="head_id", read_only=True, help_text="For `compare/`.")
    dataset = serializers.IntegerField(source="head.dataset_id", read_only=True)
    last_change = serializers.CharField(source="head.summary", read_only=True)
    metrics = serializers.SerializerMethodField()

    class Meta:
        model = Taxonomy
        fields = ["id", "name", "live", "created", "version", "version_id", "dataset", "last_change", "metrics"]
        read_only_fields = ["live"]

    @extend_schema_field(MetricsSerializer)
    def get_metrics(self, taxonomy: Taxonomy) -> dict[str, Any]:
        return asdict(metrics_of(taxonomy))


class BuildSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_NAME, allow_blank=True, default="")
    start = serializers.IntegerField(required=False, help_text="The id of a tree to improve on.")
    settings = settings_serializer(BuildSettings)(required=False, help_text="By default, the yardstick’s.")


class Trees(ProjectAPIView):
    @paged_schema(TreeSerializer)
    def get(self, request: Request) -> Response:
        """The live tree, then the others, newest first."""
        return self.paged(trees_of(self.project), TreeSerializer)

    @extend_schema(request=BuildSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Build a tree. The job's result has its id as `tree`, and says whether it is proven `optimal`."""
        asked = self.valid(BuildSerializer)
        settings = replace(BuildSettings.pick(self.project.yardstick), **asked.get("settings", {}))
        start = get_object_or_404(self.project.trees, pk=asked["start"]) if "start" in asked else None
        return accepted(start_build(self.project, self.user, settings, asked["name"], start))


class OneTree(ProjectAPIView):
    @extend_schema(responses=TreeSerializer)
    def get(self, request: Request) -> Response:
        """A tree's latest version, measured by the project's yardstick."""
        return Response(TreeSerializer(self.tree).data)

    @extend_schema(request=TreeSerializer, responses=TreeSerializer)
    def patch(self, request: Request) -> Response:
        """Rename a tree."""
        rename_tree(self.tree, self.valid(TreeSerializer)["name"])
        return self.get(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Delete a tree with its history."""
        delete_tree(self.tree, self.role)
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path(PROJECT + "trees/", Trees.as_view(), name="api-trees"),
    path(TREE, OneTree.as_view(), name="api-tree"),
]
