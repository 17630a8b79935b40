"""Browsing a tree."""

from typing import Any

import numpy as np
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.editing.live import Live
from algorithms.errors import Refused
from taxonomy_app.access import TREE, requested_revision
from taxonomy_app.actions.comments import add_comment, delete_comment
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.metrics import MetricsSerializer
from taxonomy_app.models import Comment, Revision
from taxonomy_app.reports.category import (
    ByPopularity,
    comments_on,
    describe_products,
    describe_searches,
    products_in,
    searches_in,
)
from taxonomy_app.reports.outline import Outline, find_categories
from taxonomy_app.reports.swaps import swaps_so_far
from taxonomy_app.reports.trees import state_of

CATEGORY = TREE + "categories/<int:category>/"


class AtVersionSerializer(serializers.Serializer):
    version = serializers.IntegerField(required=False, help_text="By default the newest.")


class CategoryFilterSerializer(AtVersionSerializer):
    under = serializers.IntegerField(required=False, help_text="Only the children of the category with this id.")
    words = serializers.CharField(default="", allow_blank=True, help_text="Only those with these words in their name.")


class HeldProductFilterSerializer(AtVersionSerializer):
    words = serializers.CharField(default="", allow_blank=True, help_text="In the title or the id.")
    direct = serializers.BooleanField(default=False, help_text="Leave out the products of subcategories.")


class PlaceSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    above = serializers.CharField(help_text="The names between the root and it.")


class BranchSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    parent = serializers.IntegerField(allow_null=True)  # type: ignore[assignment]
    level = serializers.IntegerField(help_text="1 at the root.")
    place = serializers.IntegerField(help_text="Among its siblings, from 1.")
    children = serializers.IntegerField()
    products = serializers.IntegerField()
    searches = serializers.IntegerField(help_text="How many it covers.")
    locked = serializers.BooleanField()


class HeldProductSerializer(serializers.Serializer):
    id = serializers.CharField()
    title = serializers.CharField()
    popularity = serializers.FloatField()
    homes = PlaceSerializer(many=True)


class ClosestMatchSerializer(serializers.Serializer):
    text = serializers.CharField()
    weight = serializers.FloatField()
    covered = serializers.BooleanField()
    similarity = serializers.FloatField()
    category = PlaceSerializer()


class SwapSerializer(serializers.Serializer):
    attribute = serializers.CharField(source="swap.attribute")
    change = MetricsSerializer(allow_null=True)
    children = serializers.ListField(source="swap.links", child=serializers.CharField())
    exceeds = serializers.ListField(source="swap.exceeds", child=serializers.CharField())
    refusal = serializers.CharField(source="swap.refusal")


class CommentSerializer(serializers.ModelSerializer):
    author = serializers.CharField(read_only=True, allow_null=True)

    class Meta:
        model = Comment
        fields = ["id", "category", "author", "created", "text"]
        read_only_fields = ["category"]


class RevisionAPIView(ProjectAPIView):
    """A route about the version that `?version=` numbers, or else the newest."""

    revision: Revision

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.revision = requested_revision(request, self.tree)

    @property
    def state(self) -> Live:
        return state_of(self.revision)

    def node(self, category: int) -> int:
        try:
            return self.state.tree.position(category)
        except Refused as refusal:
            raise NotFound(str(refusal)) from None


class Categories(RevisionAPIView):
    @paged_schema(BranchSerializer, parameters=[CategoryFilterSerializer])
    def get(self, request: Request) -> Response:
        """The categories, each before its children. The first is the root."""
        asked, tree, outline = self.valid(CategoryFilterSerializer), self.state.tree, Outline(self.state)
        nodes = find_categories(tree, asked["words"]) if asked["words"] else np.arange(len(tree))
        if "under" in asked:
            nodes = nodes[tree.parent[nodes] == self.node(asked["under"])]
        return self.paged(nodes, BranchSerializer, lambda page: [outline.branch(node) for node in page])


class Category(RevisionAPIView):
    @extend_schema(parameters=[AtVersionSerializer], responses=BranchSerializer)
    def get(self, request: Request, category: int) -> Response:
        """One category."""
        return Response(BranchSerializer(Outline(self.state).branch(self.node(category))).data)


class Products(RevisionAPIView):
    @paged_schema(HeldProductSerializer, parameters=[HeldProductFilterSerializer])
    def get(self, request: Request, category: int) -> Response:
        """A category's products, most popular first."""
        asked, state = self.valid(HeldProductFilterSerializer), self.state
        products = products_in(state, self.node(category), asked["words"], asked["direct"])
        ranked = ByPopularity(products, state.problem.catalog.popularity)
        return self.paged(ranked, HeldProductSerializer, lambda page: describe_products(state, page))


class Searches(RevisionAPIView):
    @paged_schema(ClosestMatchSerializer, parameters=[AtVersionSerializer])
    def get(self, request: Request, category: int) -> Response:
        """The searches whose closest category is this one or lies within it. Those that it covers come first."""
        rows = searches_in(self.state, self.node(category))
        return self.paged(rows, ClosestMatchSerializer, lambda page: describe_searches(self.state, page))


class Swaps(RevisionAPIView):
    @paged_schema(SwapSerializer, parameters=[AtVersionSerializer])
    def get(self, request: Request, category: int) -> Response:
        """What the edit `rebuild` would do here with each attribute, best first."""
        swaps, _ = swaps_so_far(self.revision, self.node(category))
        return self.paged(swaps, SwapSerializer)


class Comments(RevisionAPIView):
    @paged_schema(CommentSerializer)
    def get(self, request: Request, category: int) -> Response:
        """A category's comments, oldest first."""
        self.node(category)
        return self.paged(comments_on(self.tree, category), CommentSerializer)

    @extend_schema(request=CommentSerializer, responses={201: CommentSerializer})
    def post(self, request: Request, category: int) -> Response:
        """Comment on a category."""
        comment = add_comment(self.revision, self.user, category, self.valid(CommentSerializer)["text"])
        return Response(CommentSerializer(comment).data, status.HTTP_201_CREATED)


class OneComment(ProjectAPIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, comment_id: int) -> Response:
        """Delete one of your own comments."""
        delete_comment(get_object_or_404(self.tree.comments, pk=comment_id), self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path(TREE + "categories/", Categories.as_view(), name="api-categories"),
    path(CATEGORY, Category.as_view(), name="api-category"),
    path(CATEGORY + "products/", Products.as_view(), name="api-category-products"),
    path(CATEGORY + "searches/", Searches.as_view(), name="api-category-searches"),
    path(CATEGORY + "swaps/", Swaps.as_view(), name="api-category-swaps"),
    path(CATEGORY + "comments/", Comments.as_view(), name="api-comments"),
    path(TREE + "comments/<int:comment_id>/", OneComment.as_view(), name="api-comment"),
]
