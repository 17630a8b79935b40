"""The searches: what each matches, how they are cleaned, and what the user decides about them."""

from dataclasses import asdict
from functools import partial

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from algorithms.demand.preparation import Curation, Preparation, Step
from taxonomy_app.access import PROJECT
from taxonomy_app.actions.searches import change_cleaning, override_products, override_searches, restore_searches
from taxonomy_app.api.base import ProjectAPIView, paged_schema
from taxonomy_app.api.jobs import JobSerializer, accepted
from taxonomy_app.api.serializers import strings, words_filter
from taxonomy_app.api.settings import settings_serializer
from taxonomy_app.reports.problem import no_results
from taxonomy_app.reports.searches import FILTERS, STATUSES, SearchTable

STEPS = [step.value for step in Step]


class SearchFilterSerializer(serializers.Serializer):
    status = serializers.ChoiceField(list(FILTERS.items()), required=False)
    q = words_filter("Words that the search contains.")


class LoggedSearchSerializer(serializers.Serializer):
    text = serializers.CharField()
    status = serializers.ChoiceField(list(STATUSES.items()))
    searched = serializers.FloatField(help_text="The count in the uploaded files.")
    weight = serializers.FloatField()
    own_weight = serializers.BooleanField()
    threshold = serializers.FloatField(allow_null=True, help_text="Its own, if it has one.")
    products = serializers.IntegerField()
    uploaded_results = serializers.BooleanField(help_text="False where the built-in matcher found the products.")
    own_products = serializers.BooleanField(help_text="Whether products were added or taken out.")
    results_cut = serializers.IntegerField(help_text="Results below the relevance cut-off.")
    departments = serializers.IntegerField()
    restored_from = serializers.ListField(child=serializers.ChoiceField(STEPS))
    merged_into = serializers.CharField(allow_null=True)


class SearchOverridesSerializer(serializers.Serializer):
    """What is left out stays as it is. Null returns a value to its default."""

    searches = strings(source="texts", allow_empty=False)
    weight = serializers.FloatField(required=False, allow_null=True, min_value=0)
    threshold = serializers.FloatField(required=False, allow_null=True, min_value=0.01, max_value=1)
    ignored = serializers.BooleanField(required=False)


class SearchTextSerializer(serializers.Serializer):
    search = serializers.CharField(source="text", help_text="Any text, whether or not shoppers searched for it.")


class MatchFilterSerializer(SearchTextSerializer):
    removed = serializers.BooleanField(default=False, help_text="List instead those that an override took out.")


class MatchedProductSerializer(serializers.Serializer):
    id = serializers.CharField()
    title = serializers.CharField()
    added = serializers.BooleanField(help_text="By an override.")


class ProductOverridesSerializer(SearchTextSerializer):
    add = strings(required=False, help_text="Product ids.")
    remove = strings(required=False)
    reset = serializers.BooleanField(default=False, help_text="First forget this search’s earlier overrides.")


class CleaningEffectSerializer(serializers.Serializer):
    step = serializers.ChoiceField(STEPS)
    searches = serializers.IntegerField()
    share = serializers.FloatField()
    restored = serializers.IntegerField()


class CleaningSerializer(serializers.Serializer):
    settings = settings_serializer(Preparation)(required=False)
    stop_list = strings(required=False)
    synonyms = serializers.ListField(child=strings(), required=False)
    steps = CleaningEffectSerializer(many=True, read_only=True)


class RestoreSearchesSerializer(serializers.Serializer):
    step = serializers.ChoiceField(STEPS)
    searches = strings(source="texts", allow_empty=False)
    restored = serializers.BooleanField(default=True, help_text="False lets the step apply to them again.")


class UnmetSearchSerializer(serializers.Serializer):
    text = serializers.CharField()
    weight = serializers.FloatField()
    share = serializers.FloatField()


class Searches(ProjectAPIView):
    @paged_schema(LoggedSearchSerializer, [SearchFilterSerializer])
    def get(self, request: Request) -> Response:
        """Every uploaded search and what became of it, heaviest first."""
        table, asked = SearchTable(self.project), self.valid(SearchFilterSerializer)
        return self.paged(table.find(asked.get("status", ""), asked["q"]), LoggedSearchSerializer, table.searches)


class SearchOverrides(ProjectAPIView):
    @extend_schema(request=SearchOverridesSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Give searches their own weight or threshold, or ignore them. Every tree is rescored at once."""
        override_searches(self.project, **self.valid(SearchOverridesSerializer))
        return Response(status=status.HTTP_204_NO_CONTENT)


class SearchProducts(ProjectAPIView):
    @paged_schema(MatchedProductSerializer, [MatchFilterSerializer])
    def get(self, request: Request) -> Response:
        """The products that any text matches, most popular first."""
        table, asked = SearchTable(self.project), self.valid(MatchFilterSerializer)
        text = asked["text"]
        if asked["removed"]:
            return self.paged(table.taken_out(text), MatchedProductSerializer)
        return self.paged(table.products(text), MatchedProductSerializer, partial(table.matches, text))

    @extend_schema(request=ProductOverridesSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Put products into a search's results, or take them out."""
        return accepted(override_products(self.project, self.user, **self.valid(ProductOverridesSerializer)))


class Cleaning(ProjectAPIView):
    @extend_schema(responses=CleaningSerializer)
    def get(self, request: Request) -> Response:
        """How searches are matched and cleaned, and how many each step affected."""
        project = self.project
        steps = list(map(SearchTable(project).effect, Step)) if project.dataset else []
        chosen = asdict(Curation(**project.curation)) | {"settings": Preparation.pick(project.preparation)}
        return Response(CleaningSerializer(chosen | {"steps": steps}).data)

    @extend_schema(request=CleaningSerializer, responses={202: JobSerializer})
    def patch(self, request: Request) -> Response:
        """Change some settings, or replace the stop list or the synonyms."""
        return accepted(change_cleaning(self.project, self.user, **{"settings": {}} | self.valid(CleaningSerializer)))


class RestoreSearches(ProjectAPIView):
    @extend_schema(request=RestoreSearchesSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Spare searches from one cleaning step."""
        asked = self.valid(RestoreSearchesSerializer)
        return accepted(restore_searches(self.project, self.user, Step(asked.pop("step")), **asked))


class SearchesWithNoResults(ProjectAPIView):
    @paged_schema(UnmetSearchSerializer)
    def get(self, request: Request) -> Response:
        """The searches that match no product, heaviest first."""
        return self.paged(no_results(self.project).rows(), UnmetSearchSerializer)


urlpatterns = [
    path(PROJECT + "searches/", Searches.as_view(), name="api-searches"),
    path(PROJECT + "searches/overrides/", SearchOverrides.as_view(), name="api-search-overrides"),
    path(PROJECT + "searches/products/", SearchProducts.as_view(), name="api-search-products"),
    path(PROJECT + "searches/cleaning/", Cleaning.as_view(), name="api-cleaning"),
    path(PROJECT + "searches/restore/", RestoreSearches.as_view(), name="api-searches-restore"),
    path(PROJECT + "searches/no-results/", SearchesWithNoResults.as_view(), name="api-no-results"),
]
