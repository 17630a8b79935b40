"""A person's API tokens."""

from django.contrib.auth.models import User

from taxonomy_app.models import ApiToken


def create_token(user: User, name: str) -> str:
    """The token's secret, which cannot be read again."""
    return ApiToken.issue(user=user, name=name)[1]


def revoke_token(token: ApiToken) -> None:
    token.delete()
