"""A catalog's attributes, their values, and how much each one matters."""

from collections.abc import Iterable
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Ints
from algorithms.attributes.importance import ORIGINS
from algorithms.attributes.roles import fill_rate, unfitness, usable_attributes, value_counts
from algorithms.catalog import Attribute
from algorithms.rules import attribute_label
from taxonomy_app.models import Project
from taxonomy_app.reports.charts import ACCENT, MUTED, plain
from taxonomy_app.reports.outline import having_words
from taxonomy_app.reports.problem import problem_of, yardstick_of

USES = {"category": "Categories", "pinned": "Pinned on top", "filter": "Filter only"}
_CHARTED_VALUES = 14


class AttributeRow(NamedTuple):
    name: str
    label: str
    fill_rate: float
    value_count: int
    examples: list[str]  # the commonest values
    numeric: bool
    use: str  # one of USES
    level: int | None  # among the pinned ones, from 1
    remark: str  # why it makes no categories unless the user says so
    weight: float
    top_worth: float | None


class ValueRow(NamedTuple):
    value: str
    products: int
    part_worth: float | None


class ImportanceReport:
    def __init__(self, project: Project) -> None:
        problem = problem_of(project)
        self.catalog, self.importance, self.has_searches = problem.catalog, problem.importance, len(problem.sets) > 0
        self.has_top = problem.existing is not None
        self.fit: dict[str, Any] | None = project.conjoint_fit or None
        self.wanted_m = yardstick_of(project).m
        self.m = self.importance.m(self.wanted_m) if self.importance.measured else None
        self.origin = self.importance.origin or None
        self.origin_label = ORIGINS.get(self.importance.origin)
        self._usable = [attribute.name for attribute in usable_attributes(self.catalog, self.importance)]
        self._pinned = [name for name in self.importance.pinned if name in self._usable]

    @property
    def attributes(self) -> list[AttributeRow]:
        return [self.row(attribute) for attribute in self.catalog.attributes]

    def row(self, attribute: Attribute) -> AttributeRow:
        name, counts = attribute.name, value_counts(attribute)
        commonest = np.argsort(-counts, kind="stable")[:3]
        return AttributeRow(
            name,
            attribute_label(name),
            fill_rate(attribute),
            len(attribute.values),
            [attribute.values[value] for value in commonest],
            attribute.numbers is not None,
            "pinned" if name in self._pinned else "category" if name in self._usable else "filter",
            self._pinned.index(name) + 1 if name in self._pinned else None,
            unfitness(attribute),
            self.importance.weights.get(name, 1),
            max(self.importance.part_worths.get(name, {}).values(), default=None),
        )

    def find_values(self, attribute: Attribute, words: str = "") -> Ints:
        """Commonest first."""
        found = having_words(attribute.values, words)
        return found[np.argsort(-value_counts(attribute)[found], kind="stable")]

    def values(self, attribute: Attribute, positions: Iterable[int]) -> list[ValueRow]:
        worths, counts = self.importance.part_worths.get(attribute.name, {}), value_counts(attribute)
        texts = {position: attribute.values[position] for position in positions}
        return [ValueRow(text, int(counts[position]), worths.get(text)) for position, text in texts.items()]

    def worth_chart(self) -> dict[str, Any]:
        """The values that matter most."""
        worths = self.importance.part_worths
        top = nlargest(
            _CHARTED_VALUES, ((worth, name, value) for name in worths for value, worth in worths[name].items())
        )
        labels = [plain(f"{attribute_label(name)}: {value}"[:40]) for _, name, value in top]
        bars = {
            "type": "bar",
            "orientation": "h",
            "x": [worth for worth, _, _ in top],
            "hovertext": labels,
            "hovertemplate": "%{hovertext}: %{x:.2f}<extra></extra>",
            "marker": {"color": ACCENT},
        }
        values = {
            "tickvals": list(range(len(top))),
            "ticktext": labels,
            "autorange": "reversed",
            "ticklabelstandoff": 6,
            "showgrid": False,
        }
        return {
            "data": [bars],
            "layout": {"xaxis": {"title": {"text": "Part-worth"}}, "yaxis": values | {"zeroline": False}},
        }

    def fit_chart(self) -> dict[str, Any] | None:
        """Each rating against what the part-worths predict for it."""
        if self.fit is None:
            return None
        ends = [min(self.fit["given"]), max(self.fit["given"])]
        diagonal = {"x": ends, "y": ends, "mode": "lines", "line": {"color": MUTED, "dash": "dot"}, "hoverinfo": "skip"}
        points = {
            "x": self.fit["predicted"],
            "y": self.fit["given"],
            "mode": "markers",
            "marker": {"color": ACCENT, "opacity": 0.7, "size": 8},
            "hovertemplate": "Rated %{y}, predicted %{x:.2f}<extra></extra>",
        }
        axes = {"xaxis": {"title": {"text": "Predicted rating"}}, "yaxis": {"title": {"text": "Given rating"}}}
        return {"data": [diagonal, points], "layout": axes | {"showlegend": False}}
