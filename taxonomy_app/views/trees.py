"""Which revision a request is about."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from taxonomy_app.models import Revision, Taxonomy


def resolve_revision(request: HttpRequest, tree: Taxonomy) -> Revision:
    """The one that `?version=` numbers, or else the newest."""
    return revision_numbered(tree, request.GET.get("version", ""))


def revision_numbered(tree: Taxonomy, version: str) -> Revision:
    revisions = tree.revisions.select_related("author", "dataset__catalog", "dataset__sets", "dataset__existing")
    try:
        return get_object_or_404(revisions, **({"number": int(version)} if version else {"pk": tree.head_id}))
    except ValueError:
        raise Http404 from None
