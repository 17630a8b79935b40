"""Taking a whole project away, and bringing one back."""

from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.access import PROJECT
from taxonomy_app.actions.archive import restore_project
from taxonomy_app.api.base import BaseAPIView, ProjectAPIView
from taxonomy_app.models import Role
from taxonomy_app.reports.archive import archive_download


class RestoreSerializer(serializers.Serializer):
    file = serializers.FileField(write_only=True)
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(read_only=True)


class Archive(ProjectAPIView):
    read_role = Role.OWNER

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> HttpResponseBase:
        """The whole project, with its uploads and history."""
        return archive_download(self.project)


class Restore(BaseAPIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=RestoreSerializer, responses={201: RestoreSerializer})
    def post(self, request: Request) -> Response:
        """Make a new project from an archive, with you as its owner."""
        project = restore_project(self.user, self.valid(RestoreSerializer)["file"])
        return Response(RestoreSerializer(project).data, status.HTTP_201_CREATED)


urlpatterns = [
    path("projects/restore/", Restore.as_view(), name="api-project-restore"),
    path(PROJECT + "archive/", Archive.as_view(), name="api-project-archive"),
]
