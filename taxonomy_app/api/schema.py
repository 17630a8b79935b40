"""How routes appear in the OpenAPI schema."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from taxonomy_app.api.base import RevisionAPIView
from taxonomy_app.api.errors import ErrorSerializer

VERSION = OpenApiParameter("version", int, description="The number of a version of the tree. By default the latest.")


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            error = self.resolve_serializer(ErrorSerializer, "response").ref
            operation["responses"]["4XX"] = {
                "description": "Refused",
                "content": {"application/json": {"schema": error}},
            }
        return operation

    def get_override_parameters(self) -> list[Any]:
        return [*super().get_override_parameters(), *[VERSION] * isinstance(self.view, RevisionAPIView)]

    def query_names(self) -> list[str]:
        """Of the parameters, each of which is declared singly or as a serializer's field."""
        names = []
        for declared in self.get_override_parameters():
            if not isinstance(declared, OpenApiParameter):
                names += declared().fields
            elif declared.location == OpenApiParameter.QUERY:
                names.append(declared.name)
        return sorted(names)

    def get_operation_id(self) -> str:
        """The method and the whole path, so that a list and its items differ."""
        words = [part.strip("{}").replace("-", "_") for part in self.path.split("/")[2:] if part]
        return "_".join([self.method.lower(), *words])

    def get_summary(self) -> str:
        """The description's first sentence, which the reference shows beside the path."""
        return self.get_description().split(". ")[0].split("\n")[0].rstrip(".")

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2].replace("_", " ")]
