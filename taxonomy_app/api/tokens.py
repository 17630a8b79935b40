"""A person's API tokens."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from taxonomy_app.actions.tokens import create_token, revoke_token
from taxonomy_app.api.base import BaseAPIView, paged_schema
from taxonomy_app.models import ApiToken


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created"]


class NewTokenSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    token = serializers.CharField(help_text="Shown only this once.")


class Tokens(BaseAPIView):
    @paged_schema(TokenSerializer)
    def get(self, request: Request) -> Response:
        """Your API tokens."""
        return self.paged(self.user.api_tokens.order_by("pk"), TokenSerializer)

    @extend_schema(request=TokenSerializer, responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Create another token."""
        secret = create_token(self.user, self.valid(TokenSerializer)["name"])
        return Response({"id": ApiToken.matching(secret).get().pk, "token": secret}, status.HTTP_201_CREATED)


class OneToken(BaseAPIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token."""
        revoke_token(get_object_or_404(self.user.api_tokens, pk=token_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path("tokens/", Tokens.as_view(), name="api-tokens"),
    path("tokens/<int:token_id>/", OneToken.as_view(), name="api-token"),
]
