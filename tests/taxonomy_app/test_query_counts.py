"""Walks every route, so that a new one is checked without being listed."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from taxonomy_app.actions.comments import add_comment
from taxonomy_app.actions.edits import edit
from taxonomy_app.actions.versions import name_version
from taxonomy_app.reports.trees import tree_of
from tests.taxonomy_app.test_every_url import address, in_project, routes


def grow(tree, author, times):
    """Each time by a category, a named version and a comment."""
    for _ in range(times):
        tree.refresh_from_db()
        root, number = int(tree_of(tree.head).labels.ids[0]), tree.head.number
        version, _ = edit(tree, number, author, "add", {"category": root, "name": f"Category {number}"})
        name_version(version, f"Version {number}")
        add_comment(version, author, root, "Is this right?")


def test_queries_do_not_grow_with_the_tree_or_its_history(shop, shop_tree, owner, as_owner):
    def queries(route):
        url = address(route, {"project_id": shop.pk, "tree_id": shop_tree.pk})
        b"".join(as_owner.get(url))  # fills the caches
        with CaptureQueriesContext(connection) as captured:
            b"".join(as_owner.get(url))
        return len(captured)

    grow(shop_tree, owner, 2)
    before = {route: queries(route) for route in filter(in_project, routes())}
    grow(shop_tree, owner, 5)
    assert {route: queries(route) for route in filter(in_project, routes())} == before
