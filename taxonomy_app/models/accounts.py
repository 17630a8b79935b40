from __future__ import annotations

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from taxonomy_app.models.projects import Project, Role


class Credential(models.Model):
    """A secret that is shown once. Only its digest is kept, so a copy of the database lets nobody in."""

    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, **fields: Any) -> tuple[Self, str]:
        secret = secrets.token_urlsafe(32)
        return cls._default_manager.create(digest=_digest(secret), **fields), secret

    @classmethod
    def matching(cls, secret: str) -> models.QuerySet[Self]:
        return cls._default_manager.filter(digest=_digest(secret))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiToken(Credential):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class Invitation(Credential):
    """A link that admits one person. The one without a project creates an install's first account."""

    LIFETIME = timedelta(days=7)

    project = models.ForeignKey(Project, null=True, on_delete=models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(choices=Role)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Invitation as {self.get_role_display().lower()}"

    @classmethod
    def unexpired(cls) -> models.Q:
        return models.Q(created__gt=timezone.now() - cls.LIFETIME)

    @property
    def expires(self) -> datetime:
        return self.created + self.LIFETIME
