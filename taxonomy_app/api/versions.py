"""A tree's versions."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.access import TREE
from taxonomy_app.actions.names import LONGEST_NAME
from taxonomy_app.actions.versions import (
    approve_version,
    copy_as_scenario,
    name_version,
    restore_version,
)
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.metrics import MetricsSerializer
from taxonomy_app.models import Job, Revision, Role
from taxonomy_app.reports.versions import versions_of

VERSION = TREE + "versions/<int:number>/"


class HistoryEntrySerializer(serializers.ModelSerializer):
    tree = serializers.IntegerField(source="taxonomy_id")
    author = serializers.CharField(allow_null=True)
    approved_by = serializers.CharField(allow_null=True)
    metrics = MetricsSerializer(help_text="As measured when the version was made.")

    class Meta:
        model = Revision
        fields = [
            "id",
            "tree",
            "number",
            "name",
            "summary",
            "author",
            "created",
            "approved_by",
            "approved_at",
            "metrics",
        ]


class HistoryFilterSerializer(serializers.Serializer):
    named = serializers.BooleanField(default=False, help_text="Only versions that are named or approved.")


class VersionNameSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_NAME, allow_blank=True)


class VersionRestoreSerializer(serializers.Serializer):
    latest = serializers.IntegerField(help_text="The number of the newest version. If there is a newer one: 409.")


MADE = {201: HistoryEntrySerializer, 202: JobSerializer}


class Versions(ProjectAPIView):
    @paged_schema(HistoryEntrySerializer, parameters=[HistoryFilterSerializer])
    def get(self, request: Request) -> Response:
        """Who changed what, newest first."""
        return self.paged(versions_of(self.tree, self.valid(HistoryFilterSerializer)["named"]), HistoryEntrySerializer)


class VersionView(ProjectAPIView):
    def numbered(self, number: int) -> Revision:
        return get_object_or_404(versions_of(self.tree), number=number)


class OneVersion(VersionView):
    @extend_schema(responses=HistoryEntrySerializer)
    def get(self, request: Request, number: int) -> Response:
        """One version."""
        return _shown(self.numbered(number))

    @extend_schema(request=VersionNameSerializer, responses=HistoryEntrySerializer)
    def put(self, request: Request, number: int) -> Response:
        """Name a version, or take its name away with an empty one."""
        name_version(revision := self.numbered(number), self.valid(VersionNameSerializer)["name"])
        return _shown(revision)


class Approval(VersionView):
    write_role = Role.OWNER

    @extend_schema(request=None, responses=HistoryEntrySerializer)
    def post(self, request: Request, number: int) -> Response:
        """Mark a version approved. Only an owner can."""
        approve_version(revision := self.numbered(number), self.user, approved=True)
        return _shown(revision)

    @extend_schema(request=None, responses={200: HistoryEntrySerializer})
    def delete(self, request: Request, number: int) -> Response:
        """Withdraw the approval."""
        approve_version(revision := self.numbered(number), self.user, approved=False)
        return _shown(revision)


class RestoreVersion(VersionView):
    @extend_schema(request=VersionRestoreSerializer, responses=MADE)
    def post(self, request: Request, number: int) -> Response:
        """Add this version as the newest. It takes a job if the catalog has changed since."""
        return _made(restore_version(self.numbered(number), self.user, self.valid(VersionRestoreSerializer)["latest"]))


class CopyVersion(VersionView):
    @extend_schema(request=VersionNameSerializer, responses=MADE)
    def post(self, request: Request, number: int) -> Response:
        """Start a new tree from this version. It takes a job if the catalog has changed since."""
        return _made(copy_as_scenario(self.numbered(number), self.user, self.valid(VersionNameSerializer)["name"]))


def _shown(revision: Revision, **response: Any) -> Response:
    return Response(HistoryEntrySerializer(revision).data, **response)


def _made(outcome: Revision | Job) -> Response:
    return accepted(outcome) if isinstance(outcome, Job) else _shown(outcome, status=status.HTTP_201_CREATED)


urlpatterns = [
    path(TREE + "versions/", Versions.as_view(), name="api-versions"),
    path(VERSION, OneVersion.as_view(), name="api-version"),
    path(VERSION + "approval/", Approval.as_view(), name="api-version-approval"),
    path(VERSION + "restore/", RestoreVersion.as_view(), name="api-version-restore"),
    path(VERSION + "copy/", CopyVersion.as_view(), name="api-version-copy"),
]
