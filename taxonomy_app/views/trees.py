"""Which revision a request is about."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from taxonomy_app.models import Revision, Taxonomy


def resolve_revision(request: HttpRequest, tree: Taxonomy) -> Revision:
    """The one that `?version=` numbers, or else the newest."""
    revisions = tree.revisions.select_related("dataset", "author").defer("patch")
    version = request.GET.get("version")
    if not version:
        return get_object_or_404(revisions, pk=tree.head_id)
    try:
        return get_object_or_404(revisions, number=int(version))
    except ValueError:
        raise Http404 from None
