"""Browsing a tree."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.editing.live import Live
from algorithms.tree import Lock
from taxonomy_app.access import CATEGORY, TREE
from taxonomy_app.api.base import RevisionAPIView, paged_schema
from taxonomy_app.api.serializers import (
    MetricsSerializer,
    PlaceSerializer,
    ProductSerializer,
    strings,
    words_filter,
)
from taxonomy_app.reports.category import (
    ByPopularity,
    describe_products,
    describe_searches,
    products_in,
    searches_in,
)
from taxonomy_app.reports.outline import Outline, find_categories
from taxonomy_app.reports.swaps import swaps_so_far


class CategoryFilterSerializer(serializers.Serializer):
    under = serializers.IntegerField(required=False, help_text="Only the children of the category with this id.")
    q = words_filter("Only those with these words in their name.")


class HeldProductFilterSerializer(serializers.Serializer):
    q = words_filter("In the title or the id.")
    direct = serializers.BooleanField(default=False, help_text="Leave out the products of subcategories.")


class CategorySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    parent = serializers.IntegerField(allow_null=True)  # type: ignore[assignment]
    level = serializers.IntegerField(help_text="1 at the root.")
    place = serializers.IntegerField(help_text="Among its siblings, from 1.")
    children = serializers.IntegerField()
    products = serializers.IntegerField()
    searches = serializers.IntegerField(help_text="How many it covers.")
    locked = serializers.BooleanField(help_text="By its own lock, or by that of a subtree above.")
    lock = serializers.ChoiceField([lock.name.lower() for lock in Lock], help_text="Its own.")
    rule = serializers.DictField(allow_null=True, help_text="The attribute values or the range that it stands for.")
    code = serializers.CharField(help_text="The shop’s own identifier, if it was imported with one.")


class ClosestMatchSerializer(serializers.Serializer):
    text = serializers.CharField()
    weight = serializers.FloatField()
    covered = serializers.BooleanField()
    similarity = serializers.FloatField()
    category = PlaceSerializer()


class SwapSerializer(serializers.Serializer):
    attribute = serializers.CharField(source="swap.attribute")
    label = serializers.CharField()  # type: ignore[assignment]
    change = MetricsSerializer(allow_null=True)
    children = strings(source="swap.links")
    sizes = serializers.ListField(child=serializers.IntegerField(), source="swap.sizes", help_text="Of the children.")
    exceeds = strings(source="swap.exceeds")
    refusal = serializers.CharField(source="swap.refusal")


class Categories(RevisionAPIView):
    @paged_schema(CategorySerializer, parameters=[CategoryFilterSerializer])
    def get(self, request: Request) -> Response:
        """The categories, each before its children. The first is the root."""
        asked, tree = self.valid(CategoryFilterSerializer), self.state.tree
        nodes = find_categories(tree, asked["q"]) if asked["q"] else np.arange(len(tree))
        if "under" in asked:
            nodes = nodes[tree.parent[nodes] == self.node(asked["under"])]
        return self.paged(nodes, CategorySerializer, partial(_described, self.state))


class Category(RevisionAPIView):
    @extend_schema(responses=CategorySerializer)
    def get(self, request: Request, category: int) -> Response:
        """One category."""
        return Response(CategorySerializer(_described(self.state, [self.node(category)])[0]).data)


class Products(RevisionAPIView):
    @paged_schema(ProductSerializer, parameters=[HeldProductFilterSerializer])
    def get(self, request: Request, category: int) -> Response:
        """A category's products, most popular first."""
        asked, state = self.valid(HeldProductFilterSerializer), self.state
        products = products_in(state, self.node(category), asked["q"], asked["direct"])
        ranked = ByPopularity(products, state.problem.catalog.popularity)
        return self.paged(ranked, ProductSerializer, partial(describe_products, state))


class Searches(RevisionAPIView):
    @paged_schema(ClosestMatchSerializer)
    def get(self, request: Request, category: int) -> Response:
        """The searches whose closest category is this one or lies within it. Those that it covers come first."""
        rows = searches_in(self.state, self.node(category))
        return self.paged(rows, ClosestMatchSerializer, partial(describe_searches, self.state))


class Swaps(RevisionAPIView):
    @paged_schema(SwapSerializer)
    def get(self, request: Request, category: int) -> Response:
        """What the edit `rebuild` would do here with each attribute, best first."""
        swaps, _ = swaps_so_far(self.revision, self.node(category))
        return self.paged(swaps, SwapSerializer)


def _described(state: Live, nodes: Iterable[int]) -> list[dict[str, Any]]:
    outline, labels = Outline(state), state.tree.labels

    def describe(node: int) -> dict[str, Any]:
        lock, rule = Lock(labels.locks[node]).name.lower(), labels.rules[node]
        return vars(outline.branch(node)) | {"lock": lock, "rule": rule and rule.as_json(), "code": labels.codes[node]}

    return list(map(describe, nodes))


urlpatterns = [
    path(TREE + "categories/", Categories.as_view(), name="api-categories"),
    path(CATEGORY, Category.as_view(), name="api-category"),
    path(CATEGORY + "products/", Products.as_view(), name="api-category-products"),
    path(CATEGORY + "searches/", Searches.as_view(), name="api-category-searches"),
    path(CATEGORY + "swaps/", Swaps.as_view(), name="api-category-swaps"),
]
