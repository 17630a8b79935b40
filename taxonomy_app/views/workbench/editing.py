"""The controls that change something: edits, with their dialogs and previews, undo, comments and overrides."""

from typing import Any

import numpy as np
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from algorithms.errors import Refused
from taxonomy_app.access import TREE
from taxonomy_app.actions import history
from taxonomy_app.actions.comments import add_comment, delete_comment
from taxonomy_app.actions.edits import VERBS, Edit, attempt, edit
from taxonomy_app.actions.overrides import override, restore
from taxonomy_app.arguments import AskedSerializer, BasedSerializer, OverrideSerializer, arguments_of
from taxonomy_app.models import Project, Revision, Taxonomy
from taxonomy_app.reports.category import splitting_searches
from taxonomy_app.reports.outline import destinations, place_of, sketch
from taxonomy_app.reports.prices import Price
from taxonomy_app.reports.searches import found_by
from taxonomy_app.reports.swaps import attribute_names, label_of
from taxonomy_app.views.base import Request, project_view
from taxonomy_app.views.workbench.panes import context_for, edited, redrawn
from taxonomy_app.views.workbench.screen import Screen, valid

MOST_CHOICES = 30
RESHAPING = ("rebuild", "split_by_attribute")  # their previews show the new subtree
# The argument that a verb's dialog lets the user pick.
PICKED = {
    "move": "target",
    "merge": "target",
    "move_products": "target",
    "move_matching": "target",
    "split_by_search": "search",
    "split_by_attribute": "attribute",
}


def posted_edit(request: Request, tree: Taxonomy, verb: str) -> tuple[Revision, Edit]:
    base, arguments = valid(BasedSerializer, request.POST)["base"], _arguments(verb, request.POST)
    return edit(tree, base, request.user, verb, arguments)


@project_view()
@require_POST
def apply(request: Request, project: Project, tree: Taxonomy, verb: str) -> HttpResponse:
    revision, made = posted_edit(request, tree, verb)
    screen = Screen(request, tree)
    screen.revision, screen.unfold = revision, verb in RESHAPING
    screen.change({"category": made.category})
    return edited(screen)


@project_view()
@require_safe
def preview(request: Request, project: Project, tree: Taxonomy, verb: str) -> HttpResponse:
    """What an edit would do or, in the same place, why it cannot be done."""
    screen = Screen(request, tree)
    context = context_for(screen, ())
    try:
        made = attempt(screen.revision, verb, _arguments(verb, request.GET))
    except Refused as refusal:
        return render(request, "workbench/preview.html", context | {"refusal": str(refusal)})
    context |= {"plan": made.plan, "price": Price.of(screen.state, made.tree)}
    if verb in RESHAPING:
        context["subtree"] = sketch(made.tree, made.tree.position(made.category), screen.state.tree)
    return render(request, "workbench/preview.html", context)


@project_view()
@require_safe
def dialog(request: Request, project: Project, tree: Taxonomy, verb: str) -> HttpResponse:
    """Asks for what the verb still needs, and previews it. With `find`, only its choices are sent."""
    screen, names = Screen(request, tree), _serializer(verb)().fields
    screen.require_category()
    if verb == "move_products" and "products" not in request.GET:
        raise Refused("Tick the products to move.")
    context = context_for(screen, ()) | {
        "verb": verb,
        "given": [(name, value) for name in names for value in request.GET.getlist(name)],
        "product_count": len(request.GET.getlist("products")),
        "place": place_of(screen.state.tree, screen.node),
        "attribute": label_of(screen.state.problem.catalog, request.GET.get("attribute", "")),
        "picked": PICKED.get(verb),
        "choices": _choices(screen, verb, request.GET.get("find", "")),
    }
    return render(
        request, "workbench/dialog.html#choices" if "find" in request.GET else "workbench/dialog.html", context
    )


@project_view()
@require_POST
def step(request: Request, project: Project, tree: Taxonomy, backward: bool) -> HttpResponse:
    base = history.editable_base(tree, valid(BasedSerializer, request.POST)["base"])
    before = Screen(request, tree)
    way = before.state.tree.labels.ids[before.state.tree.path(before.node)]
    screen = Screen(request, tree)
    screen.revision = (history.undo if backward else history.redo)(base, request.user)
    if len(surviving := way[screen.state.tree.positions(way) >= 0]) and surviving[-1] != way[-1]:
        screen.change({"category": surviving[-1]})  # the selected category went with the step
    return edited(screen)


@project_view()
@require_POST
def comment(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    screen = Screen(request, tree)
    add_comment(screen.revision, request.user, screen.require_category(), request.POST.get("text", ""))
    return redrawn(screen, "outline", "category")


@project_view()
@require_POST
def uncomment(request: Request, project: Project, tree: Taxonomy, comment_id: int) -> HttpResponse:
    delete_comment(get_object_or_404(tree.comments, pk=comment_id), request.user)
    return redrawn(Screen(request, tree), "outline", "category")


@project_view()
@require_POST
def let_off(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    screen = Screen(request, tree)
    override(screen.revision, **valid(OverrideSerializer, request.POST.dict()))
    return edited(screen)


@project_view()
@require_POST
def count_again(request: Request, project: Project, tree: Taxonomy) -> HttpResponse:
    restore(project, **valid(AskedSerializer, request.POST))
    return edited(Screen(request, tree))


def _serializer(verb: str) -> Any:
    if verb not in VERBS:
        raise Http404
    return arguments_of(verb)


def _arguments(verb: str, data: Any) -> dict[str, Any]:
    return valid(_serializer(verb), data)


def _choices(screen: Screen, verb: str, words: str) -> list[tuple[Any, str, str, int | None]]:
    """Each as a value, a label, a note and a number of products."""
    state, node = screen.state, screen.node
    match PICKED.get(verb):
        case "target":
            nodes = destinations(state.tree, node, words, itself_moves=verb in ("move", "merge"))
            return [place_of(state.tree, found) for found in nodes[:MOST_CHOICES]]
        case "search":
            known = splitting_searches(state, node, words)[:MOST_CHOICES]
            return _own_words(screen, words.strip()) + [(text, text, "", size) for text, size in known]
        case "attribute":
            return [(name, label, "", None) for name, label in attribute_names(state, words)]
    return []


def _own_words(screen: Screen, words: str) -> list[tuple[Any, str, str, int | None]]:
    """The words as typed, if no shopper searched for them and they find something here."""
    state = screen.state
    if not words or words in state.problem.sets.texts:
        return []
    size = len(np.intersect1d(found_by(screen.revision, words), state.tree.products(screen.node)))
    return [(words, words, "Your own words", size)] if size else []


urlpatterns = [
    path(TREE + "workbench/edit/<slug:verb>/", apply, name="workbench-edit"),
    path(TREE + "workbench/preview/<slug:verb>/", preview, name="workbench-preview"),
    path(TREE + "workbench/dialog/<slug:verb>/", dialog, name="workbench-dialog"),
    path(TREE + "workbench/undo/", step, {"backward": True}, name="workbench-undo"),
    path(TREE + "workbench/redo/", step, {"backward": False}, name="workbench-redo"),
    path(TREE + "workbench/comments/", comment, name="workbench-comment"),
    path(TREE + "workbench/comments/<int:comment_id>/delete/", uncomment, name="workbench-uncomment"),
    path(TREE + "workbench/override/", let_off, name="workbench-override"),
    path(TREE + "workbench/restore/", count_again, name="workbench-restore"),
]
