"""Re-running a subtree, and the proposals that come of it."""

from dataclasses import replace

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.settings import BuildSettings
from taxonomy_app.access import CATEGORY, TREE
from taxonomy_app.actions.reruns import accept, discard, start_rerun
from taxonomy_app.api.base import ProjectAPIView, RevisionAPIView, paged_schema
from taxonomy_app.api.edits import PriceSerializer, SteppedSerializer, stepped
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.serializers import (
    strings,
)
from taxonomy_app.api.settings import settings_serializer
from taxonomy_app.arguments import AdjustmentSerializer
from taxonomy_app.models import Proposal
from taxonomy_app.reports.proposals import MOST_MOVES, review
from taxonomy_app.reports.runs import proposals_of, rerun_defaults
from taxonomy_app.reports.steering import Adjustment

PROPOSAL = TREE + "proposals/<int:proposal_id>/"
MOST_ADJUSTMENTS = 1000


class RerunSerializer(serializers.Serializer):
    """Whatever is left out is as the subtree remembers it."""

    settings = settings_serializer(BuildSettings)(required=False)
    searches = serializers.ListField(child=AdjustmentSerializer(), required=False, max_length=MOST_ADJUSTMENTS)


class ProposalSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    category = serializers.IntegerField()
    base = serializers.IntegerField(source="base.number", help_text="The version that it was made on.")


class OwnAimSerializer(serializers.Serializer):
    before = serializers.FloatField(help_text="Demand covered, by the run's own variant and thresholds.")
    after = serializers.FloatField()
    near = serializers.IntegerField(
        help_text="Of the searches that the price counts as lost, those that the run matched."
    )


class ProductMoveSerializer(serializers.Serializer):
    id = serializers.CharField()
    title = serializers.CharField()
    before = serializers.CharField(help_text="The name of its category.")
    after = serializers.CharField()


class ProposalReviewSerializer(serializers.Serializer):
    price = PriceSerializer()
    added = strings()
    removed = strings()
    moved = strings()
    renamed = strings()
    products_moved = serializers.IntegerField(help_text="Those that leave their category.")
    products_sorted = serializers.IntegerField(help_text="Those that go down into a subcategory of it.")
    moves = ProductMoveSerializer(many=True, help_text=f"The {MOST_MOVES} most popular of both kinds.")
    own_aim = OwnAimSerializer(allow_null=True, help_text="Null if the run asked for the project's matches.")


class Rerun(RevisionAPIView):
    @extend_schema(responses=RerunSerializer)
    def get(self, request: Request, category: int) -> Response:
        """What the subtree remembers of its last run."""
        settings, searches = rerun_defaults(self.revision, category)
        return Response(RerunSerializer({"settings": settings, "searches": searches}).data)

    @extend_schema(request=RerunSerializer, responses={202: JobSerializer})
    def post(self, request: Request, category: int) -> Response:
        """Re-run a subtree, or the whole tree from its root. The job's result holds the id of a `proposal`."""
        asked, (settings, searches) = self.valid(RerunSerializer), rerun_defaults(self.revision, category)
        if "searches" in asked:
            searches = [Adjustment(**fields) for fields in asked["searches"]]
        settings = replace(settings, **asked.get("settings", {}))
        return accepted(start_rerun(self.revision, self.user, category, settings, searches))


class Proposals(ProjectAPIView):
    @paged_schema(ProposalSerializer)
    def get(self, request: Request) -> Response:
        """The proposals that await a decision: at most one for each category."""
        return self.paged(proposals_of(self.tree).select_related("base").defer("patch"), ProposalSerializer)


class ProposalAPIView(RevisionAPIView):
    def proposal(self, proposal_id: int) -> Proposal:
        return get_object_or_404(proposals_of(self.tree), pk=proposal_id)


class OneProposal(ProposalAPIView):
    @extend_schema(responses=ProposalReviewSerializer)
    def get(self, request: Request, proposal_id: int) -> Response:
        """What a proposal would change, and its price. If its subtree has changed since: 409."""
        return Response(ProposalReviewSerializer(review(self.proposal(proposal_id), self.revision)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, proposal_id: int) -> Response:
        """Discard a proposal."""
        discard(self.proposal(proposal_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class Accept(ProposalAPIView):
    @extend_schema(request=None, responses=SteppedSerializer)
    def post(self, request: Request, proposal_id: int) -> Response:
        """Apply a proposal, as one edit. If its subtree has changed since it was made: 409."""
        return stepped(accept(self.proposal(proposal_id), self.revision, self.user))


urlpatterns = [
    path(CATEGORY + "rerun/", Rerun.as_view(), name="api-rerun"),
    path(TREE + "proposals/", Proposals.as_view(), name="api-proposals"),
    path(PROPOSAL, OneProposal.as_view(), name="api-proposal"),
    path(PROPOSAL + "accept/", Accept.as_view(), name="api-proposal-accept"),
]
