"""Which project, tree and version a request is about, and who may see and change them. Pages and the API ask here."""

from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest

from taxonomy_app.models import Project, Revision, Role, Taxonomy

PROJECT = "projects/<int:project_id>/"
TREE = PROJECT + "trees/<int:tree_id>/"
VERSION = TREE + "versions/<int:number>/"
CATEGORY = TREE + "categories/<int:category>/"
READING = ("GET", "HEAD", "OPTIONS")


@dataclass(frozen=True)
class Access:
    project: Project
    tree: Taxonomy | None
    role: Role


def admit(user: User, needed: Role, project_id: int, tree_id: int | None = None) -> Access:
    """To someone outside it, a project looks the same as one that does not exist."""
    membership = user.memberships.select_related("project").filter(project__pk=project_id).first()
    if membership is None:
        raise Http404("There is no such project, or you are not on its team.")
    if membership.role < needed:
        raise PermissionDenied(f"This needs the {needed.label.lower()} role. Ask an owner of the project.")
    tree = None
    if tree_id is not None:
        tree = membership.project.trees.filter(pk=tree_id).first()
        if tree is None:
            raise Http404("This project has no such tree.")
    return Access(membership.project, tree, Role(membership.role))


def requested_revision(request: HttpRequest, tree: Taxonomy) -> Revision:
    """The one that `?version=` numbers, or else the latest."""
    return revision_numbered(tree, request.GET.get("version", ""))


def revision_numbered(tree: Taxonomy, number: int | str) -> Revision:
    """An empty number means the latest."""
    revisions = tree.revisions.select_related("author", "dataset__catalog", "dataset__sets", "dataset__existing")
    try:
        return revisions.get(Q(pk=tree.head_id) if number == "" else Q(number=number))
    except (Revision.DoesNotExist, ValueError):
        raise Http404("This tree has no such version.") from None


def public_link(request: HttpRequest, path: str) -> str:
    """A link to hand to someone else."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def client_address(request: HttpRequest) -> str | None:
    """Where a sign-in comes from. Only the last forwarded address is the proxy's own word."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_TLS_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR")
