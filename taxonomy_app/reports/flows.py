"""Where products went between two trees, as a Sankey diagram."""

from dataclasses import dataclass
from textwrap import shorten
from typing import Any

import numpy as np

from algorithms.diff import OTHERS, Diff
from algorithms.tree import ROOT, Tree
from taxonomy_app.reports.charts import ACCENT, MUTED, WARN, plain

STAYED, WENT = f"{MUTED}55", f"{WARN}88"
MOST_CHOICES = 30
NEARLY_ALL = 0.95


@dataclass(frozen=True)
class NamedFlow:
    old_category: int | None  # a category's id; None for all the small ones together
    old_name: str
    new_category: int | None
    new_name: str
    products: int
    stayed: bool  # the new category is what became of the old one


def flows_of(change: Diff, under: int) -> list[NamedFlow]:
    """Out of the subcategories of the old category at this position."""
    old, new, heir = change.old, change.new, int(change.destination[under])
    return [
        NamedFlow(
            *_end(old, source, under),
            *_end(new, target, heir),
            products,
            stayed=bool(target == OTHERS if source == OTHERS else change.successor[source] == target != OTHERS),
        )
        for source, target, products in change.flows(under)
    ]


def first_fork(tree: Tree) -> int:
    """The root or, where one subcategory holds nearly everything, the first category that divides its products."""
    nearly_all = (tree.sizes >= NEARLY_ALL * tree.product_count) & (tree.children.sizes > 0)
    return int(np.flatnonzero(nearly_all).max(initial=ROOT))


def closer_looks(old: Tree, under: int) -> list[tuple[int, str]]:
    """Ids and indented names of the categories to show next: those above, and the largest beneath."""
    beneath = sorted((node for node in old.children[under] if old.children.sizes[node]), key=lambda n: -old.sizes[n])
    nodes = [*old.path(under), *beneath[:MOST_CHOICES]]
    return [(int(old.labels.ids[node]), "\N{EM SPACE}" * old.depth[node] + old.labels.names[node]) for node in nodes]


def sankey(flows: list[NamedFlow]) -> dict[str, Any]:
    sources = {flow.old_category: flow.old_name for flow in flows}
    targets = {flow.new_category: flow.new_name for flow in flows}
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "valueformat": ",",
        "valuesuffix": " products",
        "textfont": {"color": "#1d2422", "size": 12, "shadow": "none"},
        "node": {
            "label": [plain(shorten(name, 48, placeholder="…")) for name in (*sources.values(), *targets.values())],
            "color": [MUTED] * len(sources) + [ACCENT] * len(targets),
            "line": {"width": 0},
            "pad": 14,
            "thickness": 14,
            "hovertemplate": "%{label}: %{value}<extra></extra>",
        },
        "link": {
            "source": [list(sources).index(flow.old_category) for flow in flows],
            "target": [len(sources) + list(targets).index(flow.new_category) for flow in flows],
            "value": [flow.products for flow in flows],
            "color": [STAYED if flow.stayed else WENT for flow in flows],
            "hovertemplate": "%{source.label} → %{target.label}: %{value}<extra></extra>",
        },
    }
    return {"data": [trace], "layout": {}}


def _end(tree: Tree, node: int, above: int) -> tuple[int | None, str]:
    if node == OTHERS:
        return None, "Smaller categories"
    name = tree.labels.names[node]
    return int(tree.labels.ids[node]), f"Directly in {name}" if node in (above, ROOT) else name
