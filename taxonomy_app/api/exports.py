"""Downloading a version, in any format."""

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.access import PROJECT, TREE
from taxonomy_app.actions.exports import start_export
from taxonomy_app.api.base import ProjectAPIView, RevisionAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.serializers import (
    strings,
)
from taxonomy_app.downloads import export_download, prepared_download
from taxonomy_app.files.writing.formats import FORMATS
from taxonomy_app.reports.exports import Download

KEY = OpenApiParameter("key", str, OpenApiParameter.PATH, enum=list(FORMATS), description="The format.")
A_FILE = {(200, "*/*"): OpenApiTypes.BINARY}


class ExportSerializer(serializers.Serializer):
    key = serializers.CharField()
    name = serializers.CharField(source="format.label")
    about = serializers.CharField(source="format.about")
    filename = serializers.CharField()
    obstacle = serializers.CharField(help_text="Why this version cannot be had in this format. Empty if it can.")
    large = serializers.BooleanField(help_text="Writing it takes a while, so prefer a job to a direct download.")
    file = serializers.SerializerMethodField()

    def get_file(self, download: Download) -> str:
        return download.url("api-export-file", download.key)


class ExportDetailSerializer(ExportSerializer):
    steps = strings(source="format.steps")
    warnings = strings(help_text="What the format cannot hold.")


class Exports(RevisionAPIView):
    @paged_schema(ExportSerializer)
    def get(self, request: Request) -> Response:
        """The formats that a version downloads in."""
        return self.paged([Download(self.revision, key) for key in FORMATS], ExportSerializer)


class OneExport(RevisionAPIView):
    @extend_schema(parameters=[KEY], responses=ExportDetailSerializer)
    def get(self, request: Request, key: str) -> Response:
        """What the format cannot hold of this version, and what to do with the file."""
        return Response(ExportDetailSerializer(Download(self.revision, key)).data)

    @extend_schema(parameters=[KEY], request=None, responses={202: JobSerializer})
    def post(self, request: Request, key: str) -> Response:
        """Write the file in the background. The result of the job has its address as `file`, for a day."""
        return accepted(start_export(Download(self.revision, key), self.user))


class ExportFile(RevisionAPIView):
    @extend_schema(parameters=[KEY], responses=A_FILE)
    def get(self, request: Request, key: str) -> FileResponse:
        """The file, written while the request waits."""
        return export_download(Download(self.revision, key))


class JobFile(ProjectAPIView):
    @extend_schema(responses=A_FILE)
    def get(self, request: Request, job_id: int) -> FileResponse:
        """The file that an export job wrote."""
        return prepared_download(get_object_or_404(self.project.jobs, pk=job_id))


urlpatterns = [
    path(TREE + "exports/", Exports.as_view(), name="api-exports"),
    path(TREE + "exports/<slug:key>/", OneExport.as_view(), name="api-export"),
    path(TREE + "exports/<slug:key>/file/", ExportFile.as_view(), name="api-export-file"),
    path(PROJECT + "jobs/<int:job_id>/file/", JobFile.as_view(), name="api-job-file"),
]
