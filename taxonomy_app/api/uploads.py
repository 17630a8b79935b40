"""Storing, previewing, importing and removing files."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.access import PROJECT
from taxonomy_app.actions.uploads import change_kind, remove_upload, set_aside, start_import, store_upload
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.serializers import (
    TextKeyedField,
    strings,
)
from taxonomy_app.files.reading import CHOICES, LABELS, ROLES, Options, Preview, preview
from taxonomy_app.models import Role, Upload
from taxonomy_app.reports.uploads import account_of, file_of, likelier_kind

ALL_ROLES = sorted({role for kind in Upload.Kind.values for role in ROLES[kind]})


class ReadingOptionsSerializer(serializers.Serializer):
    """How to read a file. Whatever is left out is guessed."""

    sheet = serializers.CharField(required=False, allow_blank=True)
    header_row = serializers.IntegerField(required=False, min_value=-1, help_text="From 1; -1 if there is no header.")
    columns = TextKeyedField(required=False, child=serializers.ChoiceField(ALL_ROLES), help_text="Name to role.")

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {
            name: serializers.ChoiceField(list(choices.items()), required=False, help_text=LABELS[name])
            for name, choices in CHOICES.items()
        }


class RowsEntrySerializer(serializers.Serializer):
    outcome = serializers.ChoiceField(["folded", "skipped", "note"])
    reason = serializers.CharField()
    count = serializers.IntegerField()
    rows = serializers.ListField(child=serializers.IntegerField(), help_text="The first ten.")


class RowAccountSerializer(serializers.Serializer):
    """Each of the rows is read, folded into another or skipped."""

    records = serializers.IntegerField(help_text="Products, searches, results or categories.")
    rows = serializers.IntegerField()
    read = serializers.IntegerField()
    folded = serializers.IntegerField()
    skipped = serializers.IntegerField()
    entries = RowsEntrySerializer(many=True)


class UploadSerializer(serializers.ModelSerializer):
    file = serializers.FileField(write_only=True, max_length=255)
    options = ReadingOptionsSerializer(read_only=True)
    account = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = ["id", "kind", "file", "name", "created", "state", "options", "account"]
        read_only_fields = ["name", "state"]

    @extend_schema_field(RowAccountSerializer(allow_null=True))
    def get_account(self, upload: Upload) -> dict[str, Any] | None:
        return upload.account or None


class FileColumnSerializer(serializers.Serializer):
    name = serializers.CharField()
    role = serializers.ChoiceField(ALL_ROLES)
    examples = strings()
    remark = serializers.CharField()


class FilePreviewSerializer(serializers.Serializer):
    options = ReadingOptionsSerializer(source="options.to_json", help_text="With the guesses filled in.")
    sheets = strings()
    columns = FileColumnSerializer(many=True)
    partial = serializers.BooleanField(help_text="Only the first rows were read.")  # type: ignore[assignment]
    problem = serializers.CharField(help_text="Why it cannot be imported like this, if so.")
    account = serializers.SerializerMethodField()
    sample = serializers.ListField(source="reading.sample", child=serializers.DictField(), default=[])
    also = strings(source="reading.also", default=[])
    likelier_kind = serializers.SerializerMethodField(help_text="If its columns look like another kind of data.")

    def get_likelier_kind(self, seen: Preview) -> str | None:
        return likelier_kind(self.context["upload"], seen)

    @extend_schema_field(RowAccountSerializer(allow_null=True))
    def get_account(self, seen: Preview) -> dict[str, Any] | None:
        return account_of(seen.reading) if seen.reading else None


class ReadingSerializer(serializers.Serializer):
    options = ReadingOptionsSerializer(required=False, help_text="By default, as the last file of its kind was read.")


class ImportSerializer(ReadingSerializer):
    combine = serializers.BooleanField(default=False, help_text="Add these searches to those in use.")
    also = serializers.ListField(
        child=serializers.ChoiceField(Upload.Kind.values),
        required=False,
        help_text="Other kinds of data to take from the same file. By default, those that the project lacks.",
    )


class CollectionsSerializer(serializers.Serializer):
    set_aside = strings(help_text="Paths, as in “Men > Sale”.")
    suggested = strings(read_only=True)


class UploadKindSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Upload.Kind.choices)


class Uploads(ProjectAPIView):
    parser_classes = [MultiPartParser]

    @paged_schema(UploadSerializer)
    def get(self, request: Request) -> Response:
        """The project's files, newest first."""
        return self.paged(self.project.uploads.order_by("-pk"), UploadSerializer)

    @extend_schema(request=UploadSerializer, responses={201: UploadSerializer})
    def post(self, request: Request) -> Response:
        """Store a file. It changes nothing until it is imported."""
        upload = store_upload(self.project, self.user, **self.valid(UploadSerializer))
        return Response(UploadSerializer(upload).data, status.HTTP_201_CREATED)


class OneUpload(ProjectAPIView):
    @extend_schema(responses=UploadSerializer)
    def get(self, request: Request, upload_id: int) -> Response:
        """A file and, once it is imported, what became of every row."""
        return Response(UploadSerializer(get_object_or_404(self.project.uploads, pk=upload_id)).data)

    @extend_schema(request=UploadKindSerializer, responses=UploadSerializer)
    def patch(self, request: Request, upload_id: int) -> Response:
        """Change the kind of a file that is not imported yet."""
        upload = get_object_or_404(self.project.uploads, pk=upload_id)
        return Response(UploadSerializer(change_kind(upload, **self.valid(UploadKindSerializer))).data)

    @extend_schema(responses={202: JobSerializer, 204: None})
    def delete(self, request: Request, upload_id: int) -> Response:
        """Remove a file. If it was in use, a job makes the project's data anew without it."""
        job = remove_upload(get_object_or_404(self.project.uploads, pk=upload_id), self.user)
        return accepted(job) if job else Response(status=status.HTTP_204_NO_CONTENT)


class PreviewUpload(ProjectAPIView):
    write_role = Role.VIEWER

    @extend_schema(request=ReadingSerializer, responses=FilePreviewSerializer)
    def post(self, request: Request, upload_id: int) -> Response:
        """How the file's first rows read under these options. Nothing is saved."""
        upload = get_object_or_404(self.project.uploads, pk=upload_id)
        options = Options.from_json(self.valid(ReadingSerializer).get("options", upload.options))
        seen = preview(upload.kind, file_of(upload), options)
        return Response(FilePreviewSerializer(seen, context={"upload": upload}).data)


class ImportUpload(ProjectAPIView):
    @extend_schema(request=ImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, upload_id: int) -> Response:
        """Import a file in place of those of its kind, and carry every tree over to the new data.

        If other data changed meanwhile, the job has a `next`, which brings the two together.
        """
        upload, asked = get_object_or_404(self.project.uploads, pk=upload_id), self.valid(ImportSerializer)
        options = Options.from_json(asked.pop("options", upload.options))
        return accepted(start_import(upload, self.user, options, **asked))


class Collections(ProjectAPIView):
    @extend_schema(responses=CollectionsSerializer)
    def get(self, request: Request) -> Response:
        """The categories that are left out of the live tree, and those that look like collections."""
        suggested = self.project.dataset.facts["collections"] if self.project.dataset else []
        return Response({"set_aside": self.project.set_aside, "suggested": suggested})

    @extend_schema(request=CollectionsSerializer, responses={202: JobSerializer})
    def put(self, request: Request) -> Response:
        """Choose the categories to leave out of the live tree."""
        return accepted(set_aside(self.project, self.user, self.valid(CollectionsSerializer)["set_aside"]))


UPLOAD = PROJECT + "uploads/<int:upload_id>/"
urlpatterns = [
    path(PROJECT + "uploads/", Uploads.as_view(), name="api-uploads"),
    path(UPLOAD, OneUpload.as_view(), name="api-upload"),
    path(UPLOAD + "preview/", PreviewUpload.as_view(), name="api-upload-preview"),
    path(UPLOAD + "import/", ImportUpload.as_view(), name="api-upload-import"),
    path(PROJECT + "collections/", Collections.as_view(), name="api-collections"),
]
