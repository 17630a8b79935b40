"""A tree's versions."""

from functools import partial

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.access import TREE, VERSION, revision_numbered
from taxonomy_app.actions.names import LONGEST_NAME
from taxonomy_app.actions.versions import approve_version, copy_as_scenario, name_version, restore_version
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.serializers import MetricsSerializer
from taxonomy_app.arguments import BasedSerializer
from taxonomy_app.models import Job, Revision, Role
from taxonomy_app.reports.versions import entries_of, versions_of


class VersionSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="revision.pk", help_text="For `compare/`.")
    tree = serializers.IntegerField(source="revision.taxonomy_id")
    version = serializers.IntegerField(source="revision.number", help_text="Its number within the tree.")
    name = serializers.CharField(source="revision.name")
    summary = serializers.CharField(source="revision.summary")
    author = serializers.CharField(source="revision.author", allow_null=True)
    created = serializers.DateTimeField(source="revision.created")
    approved_by = serializers.CharField(source="revision.approved_by", allow_null=True)
    approved_at = serializers.DateTimeField(source="revision.approved_at", allow_null=True)
    metrics = MetricsSerializer(source="revision.metrics", help_text="As measured when the version was made.")
    change = MetricsSerializer(
        allow_null=True, help_text="From the version before. Null if that was measured on other data or settings."
    )


class VersionFilterSerializer(serializers.Serializer):
    named = serializers.BooleanField(default=False, help_text="Only versions that are named or approved.")


class VersionNameSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_NAME, allow_blank=True)


class ScenarioSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=LONGEST_NAME, allow_blank=True, default="")


MADE = {201: VersionSerializer, 202: JobSerializer}


class Versions(ProjectAPIView):
    @paged_schema(VersionSerializer, parameters=[VersionFilterSerializer])
    def get(self, request: Request) -> Response:
        """Who changed what, latest first."""
        versions = versions_of(self.tree, self.valid(VersionFilterSerializer)["named"])
        return self.paged(versions, VersionSerializer, partial(entries_of, self.tree))


class OneVersion(ProjectAPIView):
    @extend_schema(responses=VersionSerializer)
    def get(self, request: Request, number: int) -> Response:
        """One version."""
        return _shown(revision_numbered(self.tree, number))

    @extend_schema(request=VersionNameSerializer, responses=VersionSerializer)
    def patch(self, request: Request, number: int) -> Response:
        """Name a version, or take its name away with an empty one."""
        name_version(revision := revision_numbered(self.tree, number), self.valid(VersionNameSerializer)["name"])
        return _shown(revision)


class Approval(ProjectAPIView):
    write_role = Role.OWNER

    @extend_schema(request=None, responses=VersionSerializer)
    def post(self, request: Request, number: int) -> Response:
        """Mark a version approved. Only an owner can."""
        approve_version(revision := revision_numbered(self.tree, number), self.user, approved=True)
        return _shown(revision)

    @extend_schema(request=None, responses={200: VersionSerializer})
    def delete(self, request: Request, number: int) -> Response:
        """Withdraw a version's approval. Only an owner can."""
        approve_version(revision := revision_numbered(self.tree, number), self.user, approved=False)
        return _shown(revision)


class RestoreVersion(ProjectAPIView):
    @extend_schema(request=BasedSerializer, responses=MADE)
    def post(self, request: Request, number: int) -> Response:
        """Add this version as the latest. It takes a job if the catalog has changed since."""
        source = revision_numbered(self.tree, number)
        return _made(restore_version(source, self.user, self.valid(BasedSerializer)["base"]))


class CopyVersion(ProjectAPIView):
    @extend_schema(request=ScenarioSerializer, responses=MADE)
    def post(self, request: Request, number: int) -> Response:
        """Start a new tree from this version. It takes a job if the catalog has changed since."""
        source = revision_numbered(self.tree, number)
        return _made(copy_as_scenario(source, self.user, self.valid(ScenarioSerializer)["name"]))


def _shown(revision: Revision, code: int = status.HTTP_200_OK) -> Response:
    [entry] = entries_of(revision.taxonomy, [revision])
    return Response(VersionSerializer(entry).data, code)


def _made(outcome: Revision | Job) -> Response:
    return accepted(outcome) if isinstance(outcome, Job) else _shown(outcome, status.HTTP_201_CREATED)


urlpatterns = [
    path(TREE + "versions/", Versions.as_view(), name="api-versions"),
    path(VERSION, OneVersion.as_view(), name="api-version"),
    path(VERSION + "approval/", Approval.as_view(), name="api-version-approval"),
    path(VERSION + "restore/", RestoreVersion.as_view(), name="api-version-restore"),
    path(VERSION + "copy/", CopyVersion.as_view(), name="api-version-copy"),
]
