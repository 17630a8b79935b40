"""Comparing algorithms."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.evaluation import THRESHOLDS, Plan
from algorithms.settings import ALGORITHMS, EFFORTS, BuildSettings
from taxonomy_app.access import PROJECT
from taxonomy_app.actions.evaluations import start_evaluation
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.settings import settings_serializer
from taxonomy_app.models import Evaluation
from taxonomy_app.reports.evaluations import MOST_SPLITS, USUAL_ALGORITHMS, is_current


class EvaluationPlanSerializer(serializers.Serializer):
    algorithms = serializers.ListField(
        child=serializers.ChoiceField(list(ALGORITHMS)), min_length=1, default=list(USUAL_ALGORITHMS)
    )
    thresholds = serializers.ListField(
        child=serializers.FloatField(min_value=0.01, max_value=1), max_length=100, default=list(THRESHOLDS)
    )
    splits = serializers.IntegerField(
        min_value=0,
        max_value=MOST_SPLITS,
        default=Plan.splits,
        help_text="How often to build on a random half of the searches, and on a small sample of the demand.",
    )


class NewEvaluationSerializer(EvaluationPlanSerializer):
    effort = serializers.ChoiceField(list(EFFORTS), default="quick")


class AlgorithmOutcomeSerializer(serializers.Serializer):
    algorithm = serializers.CharField()
    refusal = serializers.CharField(help_text="Why it could not run. Empty if it ran.")
    coverage = serializers.FloatField(allow_null=True)
    optimal = serializers.BooleanField()
    clicks = serializers.FloatField(allow_null=True)
    unimportance = serializers.FloatField(allow_null=True)
    categories = serializers.IntegerField(allow_null=True)
    depth = serializers.IntegerField(allow_null=True)
    widest = serializers.IntegerField(allow_null=True)
    seconds = serializers.FloatField(allow_null=True)
    cohesiveness = serializers.FloatField(allow_null=True, help_text="Mean tf-idf cosine of titles in a category.")
    cohesiveness_by_size = serializers.FloatField(allow_null=True)
    train = serializers.FloatField(allow_null=True, help_text="Coverage of the half that it was built from.")
    test = serializers.FloatField(allow_null=True, help_text="Coverage of the other half.")
    from_short_log = serializers.FloatField(
        allow_null=True, help_text="Coverage of all the searches, by a tree built from a small sample of the demand."
    )
    by_threshold = serializers.ListField(child=serializers.FloatField(), help_text="Coverage at the plan’s thresholds.")


class EvaluationSerializer(serializers.ModelSerializer):
    current = serializers.SerializerMethodField(help_text="The data and the yardstick have not changed since.")
    build_settings = settings_serializer(BuildSettings)()
    plan = EvaluationPlanSerializer()
    outcomes = AlgorithmOutcomeSerializer(many=True)

    class Meta:
        model = Evaluation
        fields = ["id", "created", "current", "build_settings", "plan", "outcomes"]

    def get_current(self, evaluation: Evaluation) -> bool:
        return is_current(evaluation)


class Evaluations(ProjectAPIView):
    @paged_schema(EvaluationSerializer)
    def get(self, request: Request) -> Response:
        """Finished comparisons of algorithms, newest first."""
        return self.paged(self.project.evaluations.order_by("-pk"), EvaluationSerializer)

    @extend_schema(request=NewEvaluationSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Compare algorithms under the project's yardstick. The job's result has the id as `evaluation`."""
        return accepted(start_evaluation(self.project, self.user, **self.valid(NewEvaluationSerializer)))


class OneEvaluation(ProjectAPIView):
    @extend_schema(responses=EvaluationSerializer)
    def get(self, request: Request, evaluation_id: int) -> Response:
        """One comparison of algorithms."""
        return Response(EvaluationSerializer(get_object_or_404(self.project.evaluations, pk=evaluation_id)).data)


urlpatterns = [
    path(PROJECT + "evaluations/", Evaluations.as_view(), name="api-evaluations"),
    path(PROJECT + "evaluations/<int:evaluation_id>/", OneEvaluation.as_view(), name="api-evaluation"),
]
