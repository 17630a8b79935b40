"""What the workbench shows. All of it is in the page's URL, and a link or a form names only what it changes."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from rest_framework.serializers import Serializer

from algorithms.editing.live import Live
from algorithms.errors import Refused
from algorithms.tree import ROOT
from taxonomy_app.access import revision_numbered
from taxonomy_app.models import Revision, Role, Taxonomy
from taxonomy_app.reports.trees import state_of
from taxonomy_app.views.base import Request

# Each parameter, and those that start afresh when it changes.
PARAMETERS = {
    "version": (),
    "category": ("words", "direct", "page"),
    "tab": ("page",),
    "words": ("page",),
    "direct": ("page",),
    "page": (),
    "find": (),
    "source": ("q", "search", "at"),
    "q": ("search", "at"),
    "search": (),
    "at": (),
}


class Screen:
    def __init__(self, request: Request, taxonomy: Taxonomy) -> None:
        self.request, self.taxonomy = request, taxonomy
        self.shown = dict(parse_qsl(urlsplit(request.htmx.current_url or "").query))
        self.parameters = dict(self.shown)
        self.unfold = request.method == "GET"  # whether the tree opens the selected category
        self.change(request.GET.dict())

    def __getitem__(self, name: str) -> str:
        if name not in PARAMETERS:
            raise KeyError(name)
        return self.parameters.get(name, "")

    def change(self, changes: Mapping[str, Any]) -> None:
        changes = {name: str(value) for name, value in changes.items() if name in PARAMETERS}
        dropped = {later for name, value in changes.items() if value != self[name] for later in PARAMETERS[name]}
        kept = {name: self[name] for name in PARAMETERS if name not in dropped}
        self.parameters = {name: value for name, value in (kept | changes).items() if value}

    @property
    def url(self) -> str:
        return f"{self.taxonomy.get_absolute_url()}?{urlencode(self.parameters)}".rstrip("?")

    @cached_property
    def revision(self) -> Revision:
        return revision_numbered(self.taxonomy, self["version"])

    @cached_property
    def state(self) -> Live:
        return state_of(self.revision)

    @cached_property
    def node(self) -> int:
        """The selected category."""
        return self.node_of(self["category"])

    def node_of(self, category: str) -> int:
        """The position of an id, or the root when there is no such category."""
        try:
            return self.state.tree.position(int(category))
        except (ValueError, Refused):
            return ROOT

    @property
    def category_id(self) -> int:
        return int(self.state.tree.labels.ids[self.node])

    def require_category(self) -> int:
        """`category_id`, for a control that must not fall back on the root."""
        if self["category"] not in ("", str(self.category_id)):
            raise Refused("This category has been removed in the meantime. Reload the page.")
        return self.category_id

    @property
    def editing(self) -> bool:
        return self.request.role >= Role.EDITOR and self.revision.editable and not self["version"]

    @property
    def link(self) -> str:
        """How a link within the page starts, so that it shows the same version in a new tab."""
        return f"?version={self.revision.number}&" if self["version"] else "?"


def valid(serializer: type[Serializer], data: Any) -> dict[str, Any]:
    given = serializer(data=data)
    if not given.is_valid():
        name, problems = next(iter(given.errors.items()))
        missing = {
            "target": "Choose a category.",
            "products": "Tick the products to move.",
            "search": "Choose a search.",
        }
        raise Refused(missing[name] if name in missing and name not in data else f"{name.capitalize()}: {problems[0]}")
    return dict(given.validated_data)
