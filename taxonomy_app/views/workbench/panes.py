"""The four panes of the workbench, and the response that redraws some of them."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict
from typing import Any, cast

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import push_url, replace_url, reswap, trigger_client_event

from algorithms.demand.explain import unclaimed_products
from algorithms.demand.log import folded
from algorithms.errors import Refused
from algorithms.rules import rule_name
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Lock
from taxonomy_app.errors import Stale
from taxonomy_app.reports import proposals, runs
from taxonomy_app.reports.category import (
    ByPopularity,
    comments_on,
    describe_products,
    describe_searches,
    products_in,
    searches_in,
)
from taxonomy_app.reports.outline import PAGE, Outline, find_categories, place_of
from taxonomy_app.reports.prices import price_against_live, price_of_last_edit
from taxonomy_app.reports.problem import no_results, results_source
from taxonomy_app.reports.sets import SourceName, let_off, sets_of
from taxonomy_app.reports.steering import inherited
from taxonomy_app.reports.summary import summary_of
from taxonomy_app.reports.trees import undo_and_redo
from taxonomy_app.reports.uncovered import case_of, cases, next_after, uncovered_rows
from taxonomy_app.views.forms import settings_form
from taxonomy_app.views.workbench.screen import Screen

Context = dict[str, Any]
LISTED = 25
SOURCES = {
    "search": ("Searches", "Searches that no category matches"),
    "existing": ("Live tree", "Categories of the live tree that this tree has dropped"),
    "attribute": ("Attributes", "Attribute values, such as brands, that have no category"),
    "products": ("Products", "Products that no matching category holds"),
}
RerunForm = settings_form(BuildSettings)
RERUN_BASICS = ("algorithm", "effort", "threshold")


def scoreboard(screen: Screen) -> Context:
    revision, project = screen.revision, screen.taxonomy.project
    undo, redo = undo_and_redo(revision) if screen.editing else (None, None)
    return {
        "metrics": screen.state.metrics,
        "edit": price_of_last_edit(revision),
        "live": price_against_live(revision),
        "no_results": no_results(project, revision.dataset).share,
        "results_source": results_source(project, revision.dataset),
        "undo": undo,
        "redo": redo,
    }


def outline(screen: Screen) -> Context:
    tree, rows = screen.state.tree, Outline(screen.state)
    if screen["find"].strip():
        found = find_categories(tree, screen["find"])
        matches = [(rows.branch(node), place_of(tree, node).above) for node in found[:PAGE].tolist()]
        return {"matches": matches, "count": len(found), "flagged": flagged(screen)}
    opened = set(screen.request.headers.get("X-Open-Categories", "").split(","))
    if expand := screen.request.GET.get("expand"):
        opened = set() if expand == "none" else rows.openable(screen.node_of(expand))
    elif screen.unfold:
        opened.add(str(screen.category_id))
    return {"rows": rows.unfolded(screen.node, opened), "flagged": flagged(screen)}


def flagged(screen: Screen) -> dict[str, set[int]]:
    """The categories that have comments, and those with a proposal to decide on."""
    return {
        "comments": set(screen.taxonomy.comments.values_list("category", flat=True)),
        "proposals": set(runs.proposals_of(screen.taxonomy).values_list("category", flat=True)),
    }


def category(screen: Screen) -> Context:
    tree, node = screen.state.tree, screen.node
    summarised = node == ROOT and screen.state.metrics.coverage is not None
    tabs = [name for name in TABS if summarised or name != "summary"]
    tab, rule = screen["tab"] if screen["tab"] in tabs else tabs[0], tree.labels.rules[node]
    return {
        "branch": Outline(screen.state).branch(node),
        "ancestors": [place_of(tree, above) for above in tree.path(node)[:-1]],
        "direct_products": int(tree.own.sizes[node]),
        "rule": rule and rule_name(rule, screen.state.problem.catalog),
        "lock": Lock(tree.labels.locks[node]).name.lower(),
        "sealed": tree.sealed[node],
        "movable": node != ROOT and not tree.frozen[node],
        "comment_count": comments_on(screen.taxonomy, screen.category_id).count(),
        "proposed": screen.editing and runs.proposals_of(screen.taxonomy).filter(category=screen.category_id).exists(),
        "summarised": summarised,
        "tab": tab,
        "template": f"workbench/tabs/{tab}.html",
    } | TABS[tab](screen)


def products_tab(screen: Screen) -> Context:
    state = screen.state
    products = products_in(state, screen.node, screen["words"], bool(screen["direct"]))
    page = _page(ByPopularity(products, state.problem.catalog.popularity), screen["page"])
    return {
        "page": page,
        "products": describe_products(state, page.object_list, screen.node),
        "ranked": _ranked(screen),
    }


def searches_tab(screen: Screen) -> Context:
    page = _page(searches_in(screen.state, screen.node), screen["page"])
    return {"page": page, "searches": describe_searches(screen.state, page.object_list)}


def rerun_tab(screen: Screen) -> Context:
    if not screen.editing:
        return {}
    job = runs.running_job(screen.taxonomy, screen.category_id)
    settings, adjustments = runs.rerun_defaults(screen.revision, screen.category_id)
    proposal, form = runs.proposal_for(screen.taxonomy, screen.category_id), RerunForm(initial=asdict(settings))
    review, names = None, screen.state.tree.labels.names
    if proposal and not job:
        with suppress(Stale):
            review = proposals.review(proposal, screen.revision)
    return {
        "job": job,
        "proposal": proposal,
        "review": review,
        "inherited_from": names[sorted({memory.node for memory in inherited(screen.revision, screen.node)})].tolist(),
        "basics": [form[name] for name in RERUN_BASICS],
        "advanced": [field for field in form if field.name not in RERUN_BASICS],
        "bulk": next((one for one in adjustments if one.search is None), None),
        "searches": runs.adjustable(screen.revision, screen.node, adjustments),
    }


def comments_tab(screen: Screen) -> Context:
    comments = comments_on(screen.taxonomy, screen.category_id)
    own = comments.filter(author=screen.request.user).count()
    return {"comments": comments, "own_comments": own}


def uncovered(screen: Screen) -> Context:
    state, source = screen.state, screen["source"] if screen["source"] in SOURCES else "search"
    context: Context = {"source": source, "sources": SOURCES}
    if source == "products":
        products = unclaimed_products(state.tree, state.coverage)
        page = _page(ByPopularity(products, state.problem.catalog.popularity), screen["at"])
        return context | {"page": page, "count": len(products), "products": describe_products(state, page.object_list)}
    return context | _uncovered_sets(screen, cast(SourceName, source))


def _uncovered_sets(screen: Screen, source: SourceName) -> Context:
    revision, excused = screen.revision, let_off(screen.taxonomy.project, source)
    key = folded(screen["search"]) if source == "search" else screen["search"]
    context: Context = {"override": excused.get(key)}
    if screen["search"]:
        try:
            case, steps = case_of(revision, screen["search"], source)
            return context | {"case": case, "steps": steps, "next": next_after(revision, case, screen["q"])}
        except Refused as refusal:
            context["notice"] = str(refusal)
    sets, rows = sets_of(revision, source), uncovered_rows(revision, source, screen["q"])
    page, count = _page(rows, screen["at"]), int(np.count_nonzero(sets.products.sizes[rows]))
    return context | {
        "page": page,
        "total": len(sets),
        "without_results": len(rows) - count,
        "count": count,
        "cases": cases(revision, source, sets.take(page.object_list)),
        "let_off": sorted(excused.items()),
    }


def _page(items: Any, number: str) -> Any:
    return Paginator(items, LISTED).get_page(number)


def _ranked(screen: Screen) -> bool:
    """Whether the catalog says how popular its products are."""
    return bool((screen.state.problem.catalog.popularity != 1).any())


TABS: dict[str, Callable[[Screen], Context]] = {
    "summary": lambda screen: {"summary": summary_of(screen.revision)},
    "products": products_tab,
    "searches": searches_tab,
    "attributes": lambda screen: {},  # its rows load by themselves, as they can be slow
    "rerun": rerun_tab,
    "comments": comments_tab,
}
PANES = {pane.__name__: pane for pane in (scoreboard, outline, category, uncovered)}
FIRST_PANES = ("scoreboard", "outline", "category")  # the uncovered report follows, so that no edit waits for it


def context_for(screen: Screen, panes: Collection[str]) -> Context:
    return {"screen": screen, "editing": screen.editing} | {pane: PANES[pane](screen) for pane in panes}


def redrawn(screen: Screen, *panes: str) -> HttpResponse:
    """These panes, each of which replaces its old self, and the page's new URL."""
    response = render(screen.request, "workbench/redrawn.html", context_for(screen, panes) | {"oob": True})
    if screen.parameters != screen.shown:
        selected_another = screen["category"] != screen.shown.get("category", "")
        (push_url if selected_another else replace_url)(response, screen.url)
    return reswap(response, "none")


def edited(screen: Screen) -> HttpResponse:
    return trigger_client_event(redrawn(screen, *FIRST_PANES), "edited", after="swap")
