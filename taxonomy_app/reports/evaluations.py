"""Comparisons of algorithms, as a table and figures."""

from typing import Any

from algorithms.settings import ALGORITHMS
from taxonomy_app.models import Evaluation, Project
from taxonomy_app.reports.charts import ACCENT, MUTED
from taxonomy_app.reports.problem import problem_key

USUAL_ALGORITHMS = ("demand", "ctcr", "cct", "ic-q", "ic-s", "existing")
MOST_SPLITS = 50  # as in the paper
Figure = dict[str, Any]


def can_evaluate(project: Project) -> bool:
    return project.dataset is not None and project.dataset.facts["with_results"] > 0


def is_current(evaluation: Evaluation) -> bool:
    """Whether the project's data and yardstick are still those that it ran on."""
    project = evaluation.project
    return project.dataset is not None and evaluation.problem_key == problem_key(project)


def ranked(evaluation: Evaluation) -> list[dict[str, Any]]:
    """The outcomes with their labels: the best first, and those that could not run last."""
    outcomes = [outcome | {"label": ALGORITHMS[outcome["algorithm"]]} for outcome in evaluation.outcomes]
    return sorted(outcomes, key=lambda outcome: (bool(outcome["refusal"]), -(outcome["coverage"] or 0)))


def figures(evaluation: Evaluation) -> dict[str, Figure]:
    """Those for which there is something to draw."""
    outcomes = [outcome for outcome in ranked(evaluation) if not outcome["refusal"]]
    drawn = {
        "by_threshold": _by_threshold(outcomes, evaluation.plan["thresholds"]),
        "held_out": _bars(outcomes, {"train": "Searches it was built from", "test": "Searches it never saw"}, ".0%"),
        "cohesiveness": _bars(
            outcomes, {"cohesiveness_by_size": "By category size", "cohesiveness": "Per category"}, ".2f"
        ),
    }
    return {name: figure for name, figure in drawn.items() if figure}


def _by_threshold(outcomes: list[dict[str, Any]], thresholds: list[float]) -> Figure | None:
    if not outcomes or not thresholds:
        return None
    lines = [
        {
            "name": outcome["label"],
            "x": thresholds,
            "y": outcome["by_threshold"],
            "mode": "lines+markers",
            "hovertemplate": "%{fullData.name}: %{y:.1%}<extra></extra>",
        }
        for outcome in outcomes
    ]
    layout = {
        "showlegend": True,
        "legend": {"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top"},
        "xaxis": {"title": {"text": "Match threshold"}, "tickvals": thresholds},
        "yaxis": {"title": {"text": "Demand covered"}, "tickformat": ".0%", "range": [0, 1.03]},
    }
    return {"data": lines, "layout": layout}


def _bars(outcomes: list[dict[str, Any]], series: dict[str, str], digits: str) -> Figure | None:
    """Two bars per algorithm, of which the second is the one to look at."""
    outcomes = [outcome for outcome in outcomes if all(outcome[field] is not None for field in series)]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "y": [outcome["label"] for outcome in outcomes],
            "x": [outcome[field] for outcome in outcomes],
            "texttemplate": f"%{{x:{digits}}}",
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
            "marker": {"color": colour},
        }
        for (field, name), colour in zip(series.items(), (MUTED, ACCENT), strict=True)
    ]
    layout = {
        "margin": {"r": 36},
        "xaxis": {"tickformat": digits, "rangemode": "tozero"},
        "yaxis": {"autorange": "reversed", "ticklabelstandoff": 8},
    }
    return {"data": bars, "layout": layout} if outcomes else None
