"""The coverage report's figures."""

from textwrap import wrap
from typing import Any

import numpy as np

from algorithms.demand.coverage import Coverage
from algorithms.tree import ROOT, Tree
from taxonomy_app.reports.charts import ACCENT, BAD, plain

MOST_TILES = 600
ROOMY = 12  # top categories, up to which there is room to show their children too
COVERED, HALF_COVERED, UNCOVERED, UNSEARCHED = "#a9d8c4", "#f5dc9b", "#ee9d8c", "#e6e8e5"  # pale, to carry labels
TREEMAP_KEY = {
    "80% or more covered": COVERED,
    "50 to 80%": HALF_COVERED,
    "Under 50%": UNCOVERED,
    "Not looked for": UNSEARCHED,
}


def treemap(tree: Tree, coverage: Coverage) -> dict[str, Any]:
    """The largest categories, coloured by the share covered of the demand whose best category is at or beneath each."""
    # A parent is never smaller than its child and comes before it, so every tile's parent is a tile.
    tiles = np.sort(np.argsort(-tree.sizes, kind="stable")[:MOST_TILES])
    wanted, earned = (
        tree.subtree_sums(np.bincount(coverage.category, weights, len(tree)).astype(float))[tiles]
        for weights in (coverage.weights, coverage.earned)
    )
    shares = [part / whole if whole else None for part, whole in zip(earned, wanted, strict=True)]
    notes = ["Nothing is looked for here" if share is None else f"{share:.0%} covered" for share in shares]
    levels = 2 if tree.children.sizes[ROOT] <= ROOMY else 1
    trace = {
        "type": "treemap",
        "ids": tiles.astype(str),
        "parents": np.where(tiles == ROOT, "", tree.parent[tiles].astype(str)),
        "labels": [_label(tree, node, levels) for node in tiles.tolist()],
        "values": tree.subtree_sums(tree.own.sizes)[tiles],
        "branchvalues": "total",
        "maxdepth": levels + 1,
        "hovertext": [f"{size:,} products<br>{note}" for size, note in zip(tree.sizes[tiles], notes, strict=True)],
        "hovertemplate": "<b>%{label}</b><br>%{hovertext}<extra></extra>",
        "textfont": {"color": "#17211f", "size": 12},
        "tiling": {"pad": 2},
        "marker": {"colors": list(map(_colour, shares)), "line": {"width": 1.5, "color": "#fff"}, "depthfade": False},
    }
    layout = {"margin": {"l": 0, "r": 0, "t": 20, "b": 0}, "uniformtext": {"minsize": 9, "mode": "hide"}}
    return {"data": [trace], "layout": layout}


def by_frequency(coverage: Coverage) -> dict[str, Any]:
    """Demand, covered and not, in bands of weight that start at 1, 3, 10, 30 and so on, the most searched first."""
    counted = coverage.weights > 0
    weights, covered = coverage.weights[counted], coverage.covered[counted]
    earned, total = coverage.earned[counted], weights.sum()
    decade = 10.0 ** np.floor(np.log10(weights))
    starts, band = np.unique(np.where(weights >= 3 * decade, 3 * decade, decade), return_inverse=True)
    parts = {"Covered": (ACCENT, earned, covered), "Not covered": (BAD, weights - earned, ~covered)}
    data = [
        {
            "type": "bar",
            "name": name,
            "x": [f"{_short(start)}+" for start in starts],
            "y": np.bincount(band, demand) / total,
            "hovertext": [f"{count:,.0f}" for count in np.bincount(band, searches)],
            "hovertemplate": f"{name}: %{{y:.1%}} of demand<br>Searches: %{{hovertext}}<extra></extra>",
            "marker": {"color": colour},
        }
        for name, (colour, demand, searches) in parts.items()
    ]
    layout = {
        "barmode": "stack",
        "legend": {"traceorder": "normal"},
        "xaxis": {"type": "category", "autorange": "reversed", "title": {"text": "Times searched"}},
        "yaxis": {"tickformat": ".0%", "title": {"text": "Share of demand"}},
    }
    return {"data": data, "layout": layout}


def _label(tree: Tree, node: int, levels: int) -> str:
    """Wrapped to fit a tile, unless it first shows as the one-line heading of other tiles."""
    name, heading = tree.labels.names[node], tree.depth[node] < levels and tree.children.sizes[node]
    return "<br>".join(map(plain, [name] if heading else wrap(name, 10, break_long_words=False)))


def _colour(share: float | None) -> str:
    if share is None:
        return UNSEARCHED
    return COVERED if share >= 0.8 else HALF_COVERED if share >= 0.5 else UNCOVERED


def _short(number: float) -> str:
    size, suffix = next((unit for unit in ((1e6, "M"), (1e3, "K")) if number >= unit[0]), (1, ""))
    return f"{number / size:g}{suffix}"
