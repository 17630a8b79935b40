"""Projects, their yardstick, and how the live tree scores."""

from dataclasses import asdict
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.errors import Refused
from algorithms.settings import Yardstick
from taxonomy_app.access import PROJECT
from taxonomy_app.actions.datasets import start_refresh
from taxonomy_app.actions.deletion import delete_project
from taxonomy_app.actions.projects import change_project, create_project, load_demo
from taxonomy_app.api.base import BaseAPIView, ProjectAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.serializers import MetricsSerializer, RoleField, strings
from taxonomy_app.api.settings import settings_serializer
from taxonomy_app.api.uncovered import CaseSerializer
from taxonomy_app.models import Dataset, Project, Role
from taxonomy_app.reports.datasets import caught_up
from taxonomy_app.reports.overview import baseline
from taxonomy_app.reports.problem import yardstick_of


class DatasetSerializer(serializers.ModelSerializer):
    products = serializers.IntegerField(source="facts.products")
    categories = serializers.IntegerField(source="facts.categories", help_text="In the live tree.")
    searches = serializers.IntegerField(source="facts.searches", help_text="Those that cleaning kept.")
    searches_with_results = serializers.IntegerField(source="facts.with_results")
    notes = strings(source="facts.notes")

    class Meta:
        model = Dataset
        fields = ["id", "created", "summary", "products", "categories", "searches", "searches_with_results", "notes"]


class ProjectSerializer(serializers.ModelSerializer):
    role = serializers.SerializerMethodField(help_text="Yours.")
    yardstick = serializers.SerializerMethodField()
    dataset = DatasetSerializer(read_only=True, allow_null=True)
    up_to_date = serializers.SerializerMethodField(help_text="If not, and no job is running: POST refresh/.")

    class Meta:
        model = Project
        fields = ["id", "name", "role", "synthetic", "created", "yardstick", "dataset", "up_to_date"]
        read_only_fields = ["synthetic"]

    @extend_schema_field(RoleField)
    def get_role(self, project: Project) -> str:
        return RoleField().to_representation(project.memberships.get(user=self.context["request"].user).role)

    @extend_schema_field(settings_serializer(Yardstick))
    def get_yardstick(self, project: Project) -> dict[str, Any]:
        return asdict(yardstick_of(project))

    def get_up_to_date(self, project: Project) -> bool:
        return caught_up(project)


class ProjectChangeSerializer(serializers.Serializer):
    name = serializers.CharField(required=False)
    yardstick = settings_serializer(Yardstick)(required=False)


class DemoSerializer(serializers.Serializer):
    project = ProjectSerializer()
    job = JobSerializer(help_text="Imports the files. Its `next` builds the tree.")


class BaselineSerializer(serializers.Serializer):
    tree = serializers.IntegerField(source="revision.taxonomy_id")
    metrics = MetricsSerializer()
    searches = serializers.IntegerField(help_text="With results.")
    covered = serializers.IntegerField()
    no_results_share = serializers.FloatField(source="no_results.share")
    results_source = serializers.CharField()
    gaps = CaseSerializer(many=True)


class Projects(BaseAPIView):
    @paged_schema(ProjectSerializer)
    def get(self, request: Request) -> Response:
        """Your projects, newest first."""
        yours = Project.objects.filter(memberships__user=self.user)
        return self.paged(yours.select_related("dataset").order_by("-pk"), ProjectSerializer)

    @extend_schema(request=ProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project, with you as its owner."""
        project = create_project(self.user, self.valid(ProjectSerializer)["name"])
        return Response(ProjectSerializer(project, context=self.context).data, status.HTTP_201_CREATED)


class Demo(BaseAPIView):
    @extend_schema(request=None, responses={202: DemoSerializer})
    def post(self, request: Request) -> Response:
        """Create a project with the synthetic demo shop, and build its tree."""
        job = load_demo(self.user)
        body = DemoSerializer({"project": job.project, "job": job}, context=self.context).data
        return Response(body, status.HTTP_202_ACCEPTED, headers={"Location": body["job"]["url"]})


class OneProject(ProjectAPIView):
    @property
    def write_role(self) -> Role:  # type: ignore[override]
        return Role.OWNER if self.request.method == "DELETE" else Role.EDITOR

    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request) -> Response:
        """A project, its yardstick and its current data."""
        return Response(ProjectSerializer(self.project, context=self.context).data)

    @extend_schema(request=ProjectChangeSerializer, responses=ProjectSerializer)
    def patch(self, request: Request) -> Response:
        """Rename the project, or change the yardstick by which all its trees are measured."""
        change_project(self.project, **self.valid(ProjectChangeSerializer))
        return self.get(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Delete the project and all that it stores. For owners."""
        delete_project(self.project)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Refresh(ProjectAPIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Bring the dataset and every tree up to date, as is needed after a job that does so was cancelled."""
        return accepted(start_refresh(self.project, self.user))


class LiveTreeScore(ProjectAPIView):
    @extend_schema(responses=BaselineSerializer)
    def get(self, request: Request) -> Response:
        """How the shop's live tree serves its searches, and its biggest gaps."""
        if (report := baseline(self.project)) is None:
            raise Refused("The baseline needs a live tree, and searches that find products.")
        return Response(BaselineSerializer(report).data)


urlpatterns = [
    path("projects/", Projects.as_view(), name="api-projects"),
    path("projects/demo/", Demo.as_view(), name="api-demo"),
    path(PROJECT, OneProject.as_view(), name="api-project"),
    path(PROJECT + "refresh/", Refresh.as_view(), name="api-refresh"),
    path(PROJECT + "baseline/", LiveTreeScore.as_view(), name="api-baseline"),
]
