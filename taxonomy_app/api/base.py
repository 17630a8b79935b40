"""What every API route builds on."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, cast

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from algorithms.editing.live import Live
from algorithms.errors import Refused
from taxonomy_app.access import READING, admit, requested_revision
from taxonomy_app.models import Project, Revision, Role, Taxonomy
from taxonomy_app.reports.trees import state_of


class PagingSerializer(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=1000, default=100)


class BaseAPIView(APIView):
    """A route for anyone who is signed in."""

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def context(self) -> dict[str, Any]:
        """For a serializer."""
        return {"request": self.request}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.admit(request)
        if request.query_params:
            self._check_query(request)

    def admit(self, request: Request) -> None:
        """Raise unless the user may make this request."""

    def _check_query(self, request: Request) -> None:
        """Only what the schema declares, and once. A misspelt filter would otherwise answer with everything."""
        handler = getattr(self, str(request.method).lower(), None)
        schema = getattr(handler, "kwargs", {}).get("schema", type(self.schema))()  # left there by `extend_schema`
        schema.view = self
        known = schema.query_names()
        unknown = f"There is no such parameter. This route takes {', '.join(known) or 'none'}."
        problems = {
            name: "Give it once." if name in known else unknown
            for name, values in request.query_params.lists()
            if name not in known or len(values) > 1
        }
        if problems:
            raise ValidationError(problems)

    def valid(self, serializer: type[serializers.BaseSerializer]) -> Any:
        """The validated query string of a request that reads, or the validated body of any other."""
        given = serializer(data=self.request.query_params if self.request.method in READING else self.request.data)
        if self.request.method not in READING and (unknown := list(_unknown_fields(given, given.initial_data))):
            # Or a misspelt `preview` would save the edit, and a misspelt setting fall back to its default.
            raise ValidationError(dict.fromkeys(unknown, "There is no such field."))
        given.is_valid(raise_exception=True)
        return given.validated_data

    def paged(
        self, items: Any, serializer: type[serializers.BaseSerializer], present: Callable[[Any], Any] = list
    ) -> Response:
        """One page of a queryset, sequence or array. `present` turns that page's slice into what is serialized."""
        asked = self.valid(PagingSerializer)
        pages = Paginator(items, asked["page_size"])
        if asked["page"] > pages.num_pages:
            raise NotFound(f"The last page is {pages.num_pages}.")
        page = pages.page(asked["page"])
        url = self.request.build_absolute_uri()
        return Response(
            {
                "count": pages.count,
                "next": replace_query_param(url, "page", page.number + 1) if page.has_next() else None,
                "previous": replace_query_param(url, "page", page.number - 1) if page.has_previous() else None,
                "results": serializer(present(page.object_list), many=True, context=self.context).data,
            }
        )


class ProjectAPIView(BaseAPIView):
    """A route for a project's members. Handlers find `self.project` and `self.tree` in place of their ids."""

    read_role = Role.VIEWER
    write_role = Role.EDITOR
    project: Project
    tree: Taxonomy

    def dispatch(self, request: Any, *args: Any, **route: Any) -> Any:
        self.ids = {name: route.pop(name) for name in ("project_id", "tree_id") if name in route}
        return super().dispatch(request, *args, **route)

    def admit(self, request: Request) -> None:
        needed = self.read_role if request.method in READING else max(self.read_role, self.write_role)
        access = admit(self.user, needed, **self.ids)
        self.project, self.role = access.project, access.role
        if access.tree:
            self.tree = access.tree


class RevisionAPIView(ProjectAPIView):
    """A route about the version that `?version=` numbers, or else the latest."""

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


def paged_schema(serializer: type[serializers.Serializer], parameters: Sequence[Any] = (), **more: Any) -> Any:
    """`extend_schema` for a handler that returns `paged`."""
    return extend_schema(parameters=[PagingSerializer, *parameters], responses=_page_of(serializer), **more)


@cache
def _page_of(serializer: type[serializers.Serializer]) -> serializers.Serializer:
    return inline_serializer(
        f"PageOf{serializer.__name__}",
        {
            "count": serializers.IntegerField(),
            "next": serializers.URLField(allow_null=True),
            "previous": serializers.URLField(allow_null=True),
            "results": serializer(many=True),
        },
    )


def _unknown_fields(field: Any, data: Any, path: str = "") -> Iterator[str]:
    """The dotted names in `data` that the field, or a serializer within it, does not declare."""
    if isinstance(field, serializers.ListField) and isinstance(data, list):
        for index, entry in enumerate(data):
            yield from _unknown_fields(field.child, entry, f"{path}{index}.")
    elif isinstance(field, serializers.Serializer) and isinstance(data, dict):
        for name in data:
            if name in field.fields:
                yield from _unknown_fields(field.fields[name], data[name], f"{path}{name}.")
            else:
                yield path + name.encode(errors="replace").decode()
