"""Following, stopping and cancelling background work."""

from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.access import PROJECT
from taxonomy_app.actions.jobs import cancel_job, stop_job
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.models import Job


class JobResultSerializer(serializers.Serializer):
    """Empty until the job is done, and then those fields that apply."""

    page = serializers.CharField(source="url", required=False, help_text="Where a browser shows the outcome.")
    tree = serializers.IntegerField(required=False)
    optimal = serializers.BooleanField(required=False, help_text="Whether a build proved its tree the best.")
    proposal = serializers.IntegerField(required=False)
    evaluation = serializers.IntegerField(required=False)
    file = serializers.CharField(required=False, help_text="The address of an export, for a day.")


class JobSerializer(serializers.ModelSerializer):
    url = serializers.SerializerMethodField(help_text="Poll this until the status is done, failed or cancelled.")
    scores = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()), help_text="Pairs of seconds and best score."
    )
    next = serializers.SerializerMethodField(help_text="The `url` of a job that carries on once this one is done.")
    author = serializers.CharField(allow_null=True)
    result = JobResultSerializer()

    class Meta:
        model = Job
        fields = ["id", "url", "title", "author", "status", "stage", "progress", "scores", "stoppable"]
        fields += ["result", "error", "next", "created", "started", "finished"]

    def get_url(self, job: Job) -> str:
        return reverse("api-job", args=[job.project_id, job.pk])

    def get_next(self, job: Job) -> str | None:
        return reverse("api-job", args=[job.project_id, job.result["job"]]) if "job" in job.result else None


def accepted(job: Job) -> Response:
    """The answer to a request whose work goes on in the background."""
    body = JobSerializer(job).data
    return Response(body, status.HTTP_202_ACCEPTED, headers={"Location": body["url"]})


class Jobs(ProjectAPIView):
    @paged_schema(JobSerializer)
    def get(self, request: Request) -> Response:
        """The project's jobs, newest first."""
        return self.paged(self.project.jobs.select_related("author").order_by("-pk"), JobSerializer)


class OneJob(ProjectAPIView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        """A job's progress, and its result once it is done."""
        return Response(JobSerializer(get_object_or_404(self.project.jobs, pk=job_id)).data)


class CancelJob(ProjectAPIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, job_id: int) -> Response:
        """End a job and keep nothing of it."""
        cancel_job(get_object_or_404(self.project.jobs, pk=job_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class StopJob(ProjectAPIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, job_id: int) -> Response:
        """Have a build finish with its best tree so far."""
        job = get_object_or_404(self.project.jobs, pk=job_id)
        stop_job(job)
        return accepted(job)


urlpatterns = [
    path(PROJECT + "jobs/", Jobs.as_view(), name="api-jobs"),
    path(PROJECT + "jobs/<int:job_id>/", OneJob.as_view(), name="api-job"),
    path(PROJECT + "jobs/<int:job_id>/cancel/", CancelJob.as_view(), name="api-job-cancel"),
    path(PROJECT + "jobs/<int:job_id>/stop/", StopJob.as_view(), name="api-job-stop"),
]
