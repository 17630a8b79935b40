"""What every page builds on."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_http_methods
from django_htmx.middleware import HtmxDetails

from taxonomy_app.access import READING, Access, admit
from taxonomy_app.models import Role

View = Callable[..., HttpResponseBase]
form_page = require_http_methods(["GET", "HEAD", "POST"])


class Request(HttpRequest):
    """A request as a signed-in view sees it."""

    user: User
    htmx: HtmxDetails
    access: Access  # under `project_view`, as is `role`
    role: Role


def project_view(read: Role = Role.VIEWER, write: Role = Role.EDITOR) -> Callable[[View], View]:
    """Admit members with the role to read or write, and pass the view `project` and `tree` in place of their ids."""

    def decorate(view: View) -> View:
        @wraps(view)
        def admitted(request: Request, project_id: int, tree_id: int | None = None, **route: Any) -> HttpResponseBase:
            access = admit(request.user, read if request.method in READING else max(read, write), project_id, tree_id)
            request.access, request.role = access, access.role
            rows = [access.project, access.tree] if access.tree else [access.project]
            return view(request, *rows, **route)

        return admitted

    return decorate


def access_context(request: HttpRequest) -> dict[str, Any]:
    access: Access | None = getattr(request, "access", None)
    if access is None:
        return {}
    return {
        "project": access.project,
        "tree": access.tree,
        "can_edit": access.role >= Role.EDITOR,
        "is_owner": access.role >= Role.OWNER,
    }


def page_of(request: HttpRequest, items: Any, size: int = 50) -> Page:
    """The page of a queryset, sequence or array that `?page=` asks for, or the nearest one."""
    return Paginator(items, size).get_page(request.GET.get("page"))
