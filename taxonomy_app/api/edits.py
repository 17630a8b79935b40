"""Editing a tree: a route for each verb, and undo and redo."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.access import TREE
from taxonomy_app.actions import history
from taxonomy_app.actions.edits import VERBS, attempt, edit
from taxonomy_app.api.base import ProjectAPIView, RevisionAPIView
from taxonomy_app.api.serializers import (
    MetricsSerializer,
    strings,
)
from taxonomy_app.arguments import BasedSerializer, arguments_of
from taxonomy_app.models import Revision
from taxonomy_app.reports.prices import Price, price_against_live, price_of_last_edit
from taxonomy_app.reports.trees import state_of, undo_and_redo


class PriceSerializer(serializers.Serializer):
    metrics = MetricsSerializer(help_text="Afterwards.")
    change = MetricsSerializer()
    gained = strings(help_text="Searches, heaviest first.")
    lost = strings()


class SteppedSerializer(serializers.Serializer):
    version = serializers.IntegerField(help_text="The `base` of the next change.")
    summary = serializers.CharField()
    price = PriceSerializer()


class EditedSerializer(SteppedSerializer):
    category = serializers.IntegerField(help_text="The one that the edit made or changed.")
    plan = serializers.CharField(help_text="How it is done, where the verb decides that.")


class PreviewableSerializer(BasedSerializer):
    preview = serializers.BooleanField(default=False, help_text="Price the edit, and save nothing.")


class ScoreboardSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    summary = serializers.CharField()
    metrics = MetricsSerializer()
    last_edit = PriceSerializer(allow_null=True)
    against_live = PriceSerializer(allow_null=True)
    undo = serializers.CharField(allow_null=True, help_text="The edit that undo would take back.")
    redo = serializers.CharField(allow_null=True)


class Scoreboard(RevisionAPIView):
    @extend_schema(responses=ScoreboardSerializer)
    def get(self, request: Request) -> Response:
        """The metrics by the current yardstick, with their change from the version before and from the live tree."""
        revision = self.revision
        undo, redo = undo_and_redo(revision)
        board = {"version": revision.number, "summary": revision.summary, "metrics": self.state.metrics}
        prices = {"last_edit": price_of_last_edit(revision), "against_live": price_against_live(revision)}
        return Response(ScoreboardSerializer(board | prices | {"undo": undo, "redo": redo}).data)


def stepped(revision: Revision) -> Response:
    made = {"version": revision.number, "summary": revision.summary, "price": price_of_last_edit(revision)}
    return Response(SteppedSerializer(made).data)


def verb_route(verb: str) -> URLPattern:
    name = f"{verb.title().replace('_', '')}EditSerializer"
    body = type(name, (PreviewableSerializer, arguments_of(verb)), {})

    class Edit(ProjectAPIView):
        @extend_schema(description=VERBS[verb].__doc__, request=body, responses=EditedSerializer)
        def post(self, request: Request) -> Response:
            arguments = dict(self.valid(body))
            base, preview = arguments.pop("base"), arguments.pop("preview")
            if preview:
                revision = history.editable_base(self.tree, base)
                made = attempt(revision, verb, arguments)
                price: Price | None = Price.of(state_of(revision), made.tree)
            else:
                revision, made = edit(self.tree, base, self.user, verb, arguments)
                price = price_of_last_edit(revision)
            answer = made._asdict() | {"version": revision.number, "price": price}
            return Response(EditedSerializer(answer).data)

    return path(TREE + f"edits/{verb}/", Edit.as_view(), name=f"api-edit-{verb}")


def step_route(step: Callable[[Revision, User], Revision]) -> URLPattern:
    class Step(ProjectAPIView):
        @extend_schema(description=step.__doc__, request=BasedSerializer, responses=SteppedSerializer)
        def post(self, request: Request) -> Response:
            return stepped(step(history.editable_base(self.tree, self.valid(BasedSerializer)["base"]), self.user))

    return path(TREE + f"{step.__name__}/", Step.as_view(), name=f"api-{step.__name__}")


urlpatterns = [
    path(TREE + "metrics/", Scoreboard.as_view(), name="api-metrics"),
    *map(verb_route, VERBS),
    *map(step_route, (history.undo, history.redo)),
]
