"""Walks every route with every method, so that a new one is checked without being listed."""

import re
from itertools import product

import pytest
from django.urls import get_resolver
from rest_framework.test import APIClient

from taxonomy_app.actions.projects import create_project
from taxonomy_app.actions.team import invite
from taxonomy_app.models import Project, Role

API_REQUESTS = [(method, {}) for method in ("GET", "POST", "PUT", "PATCH", "DELETE")]
PAGE_REQUESTS = list(product(["GET", "POST"], [{}, {"HX-Request": "true"}]))
PUBLIC = {"sign-in/", "health/", "join/<slug:secret>/"}
# These POSTs only preview or export.
OPEN_TO_VIEWERS = ("<int:upload_id>/reading/", "<int:upload_id>/preview/", "<slug:key>/prepare/", "exports/<slug:key>/")
SECRET = "Unannounced"


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry.url_patterns, route) if hasattr(entry, "url_patterns") else [route]


def address(route, ids):
    """Parameters that `ids` does not name become 1, which is the first version, and a category."""
    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(ids.get(found[1], 1)), route)


def everything_stored():
    return [list(model.objects.order_by("pk").values()) for model in Project._meta.app_config.get_models()]


def body(response):
    return b"".join(response).decode(errors="replace")


@pytest.fixture
def ids(shop, shop_tree, owner):
    invite(shop, owner, Role.OWNER)
    Project.objects.update(name=SECRET)
    shop.trees.update(name=SECRET)
    return {
        "project_id": shop.pk,
        "tree_id": shop_tree.pk,
        "job_id": shop.jobs.last().pk,
        "upload_id": shop.uploads.last().pk,
        "member_id": shop.memberships.last().pk,
        "invitation_id": shop.invitations.last().pk,
    }


@pytest.fixture
def walk():
    """Yields (method, route, response), as a page and through htmx, and checks that nothing stored has changed."""

    def visit(user, ids, chosen=lambda route: True, only=None):
        client, before = APIClient(raise_request_exception=False), everything_stored()
        if user:
            client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        for route in filter(chosen, routes()):
            for method, headers in API_REQUESTS if route.startswith("api/") else PAGE_REQUESTS:
                if only in (None, method):
                    yield method, route, client.generic(method, address(route, ids), headers=headers)
        assert everything_stored() == before

    return visit


def in_project(route):
    return "<int:project_id>" in route


def test_a_stranger_is_sent_to_sign_in(walk, ids):
    for method, route, response in walk(None, ids, lambda route: route not in PUBLIC):
        sent_away = response.get("Location", "").startswith("/sign-in/") or "HX-Refresh" in response
        assert sent_away or response.status_code == 401, (method, route)


def test_a_non_member_cannot_tell_the_project_from_none(walk, ids, outsider):
    absent = walk(outsider, ids | {"project_id": 10**6}, in_project)
    for (method, route, response), (_, _, other) in zip(walk(outsider, ids, in_project), absent, strict=True):
        assert (response.status_code, len(response.content)) == (404, len(other.content)), (method, route)


def test_a_non_member_finds_the_project_on_no_other_page(walk, ids, outsider):
    for _, route, response in walk(outsider, ids, lambda route: not in_project(route), only="GET"):
        assert SECRET not in body(response), route


def test_a_project_of_ones_own_opens_no_row_of_another(walk, ids, outsider):
    own = ids | {"project_id": create_project(outsider, "Mine").pk}
    for method, route, response in walk(outsider, own, lambda route: in_project(route) and route.count("_id>") > 1):
        assert response.status_code in (404, 405), (method, route)


def test_a_viewer_reads_and_changes_nothing(walk, ids, viewer):
    for method, route, response in walk(viewer, ids, in_project):
        reads = method == "GET" or route.endswith(OPEN_TO_VIEWERS)
        assert response.status_code < 500 if reads else response.status_code in (403, 405), (method, route)


@pytest.mark.parametrize("empty", [False, True], ids=["stocked", "empty"])
def test_every_page_opens_and_loads_nothing_from_elsewhere(walk, ids, owner, empty):
    if empty:
        ids["project_id"] = create_project(owner, "Empty").pk
    for _, route, response in walk(owner, ids, only="GET"):
        assert response.status_code < 500, route
        assert "default-src 'self'" in response["Content-Security-Policy"]
        assert not re.search(r"<(script|link|img)[^>]+=\"(https?:)?//|<script>|\son\w+=\"", body(response)), route
