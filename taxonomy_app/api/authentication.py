"""Signing in to the API with `Authorization: Bearer TOKEN`."""

from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from taxonomy_app.models import ApiToken


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = ApiToken.matching(key).filter(user__is_active=True).select_related("user").first()
        if token is None:
            raise AuthenticationFailed("This token is unknown, or was revoked.")
        return token.user, token
