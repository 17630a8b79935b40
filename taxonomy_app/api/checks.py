"""What to look at before publishing a tree."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.checks import KINDS
from algorithms.errors import Refused
from taxonomy_app.access import TREE
from taxonomy_app.actions.checks import start_checks
from taxonomy_app.api.base import RevisionAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.serializers import (
    strings,
)
from taxonomy_app.reports.checks import findings_on, located


class FindingFilterSerializer(serializers.Serializer):
    check = serializers.ChoiceField(list(KINDS), required=False)


class FindingSerializer(serializers.Serializer):
    check = serializers.ChoiceField(list(KINDS), source="kind")
    message = serializers.CharField()
    category = serializers.IntegerField(source="category.id")
    examples = strings(help_text="Titles of the first products concerned.")
    products = strings(help_text="Their ids.")
    suggestion = serializers.IntegerField(source="suggestion.id", allow_null=True, help_text="A better home for them.")


class Checks(RevisionAPIView):
    @paged_schema(FindingSerializer, parameters=[FindingFilterSerializer])
    def get(self, request: Request) -> Response:
        """The findings, by check and then the worst first. A large tree must be checked by a POST first."""
        kind, revision = self.valid(FindingFilterSerializer).get("check"), self.revision
        findings = findings_on(revision)
        if findings is None or not findings.current:
            raise Refused("This version is too large to check on the spot. POST to this address to check it in a job.")
        return self.paged(findings.of_kind(kind), FindingSerializer, lambda page: located(revision, page))

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Check the tree in a job."""
        return accepted(start_checks(self.revision, self.user))


urlpatterns = [path(TREE + "checks/", Checks.as_view(), name="api-checks")]
