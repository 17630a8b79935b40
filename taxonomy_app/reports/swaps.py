"""Rebuild's preview: every attribute at one category, best first."""

from collections.abc import Hashable
from typing import NamedTuple

from algorithms.attributes.preview import Swap, best_first, preview_rebuilds
from algorithms.attributes.roles import usable_attributes
from algorithms.catalog import Catalog
from algorithms.editing.live import Live, change_between
from algorithms.metrics import Metrics
from algorithms.remembered import remembered
from algorithms.rules import attribute_label
from taxonomy_app.files.reading.attributes import PATH_LEVELS
from taxonomy_app.models import Revision
from taxonomy_app.reports.runs import settings_at
from taxonomy_app.reports.trees import state_of

STEP = 1_500_000  # products times attributes, so that a huge subtree shows its first rows while the rest are tried
LOPSIDED = 0.9  # of a category's products, under one value


class PricedSwap(NamedTuple):
    swap: Swap
    label: str
    change: Metrics | None

    @property
    def largest_first(self) -> list[tuple[str, int]]:
        return sorted(zip(self.swap.links, self.swap.sizes, strict=True), key=lambda child: -child[1])

    @property
    def lopsided(self) -> bool:
        """Such a swap changes little, so it would often rank first."""
        return max(self.swap.sizes, default=0) >= LOPSIDED * sum(self.swap.sizes)

    @property
    def improves(self) -> bool:
        """Whether it ranks above leaving the category as it is."""
        return self.change is not None and best_first(Swap("", self.change)) < (0, 0, 0)


def label_of(catalog: Catalog, attribute: str) -> str:
    """The levels of the catalog's category paths are attributes too, under names that no shop would know."""
    if attribute in PATH_LEVELS and catalog.origin and catalog.origin.paths:
        return f"Live tree, level {PATH_LEVELS.index(attribute) + 1}"
    return attribute_label(attribute)


def attribute_names(state: Live, words: str = "") -> list[tuple[str, str]]:
    """The names and labels of the attributes that may make categories."""
    catalog = state.problem.catalog
    labels = {one.name: label_of(catalog, one.name) for one in usable_attributes(catalog, state.problem.importance)}
    return [(name, label) for name, label in labels.items() if words.casefold() in label.casefold()]


def swaps_so_far(revision: Revision, node: int, steps: int | None = None) -> tuple[list[PricedSwap], int]:
    """Those that this many steps try, or else all of them, and how many are left."""
    state = state_of(revision)
    settings, names = settings_at(revision.taxonomy, state.tree, node), dict(attribute_names(state))
    asked = list(names)[: steps and steps * max(STEP // max(int(state.tree.sizes[node]), 1), 1)]
    tried = _tried(state).setdefault((node, settings), {})
    if untried := [name for name in asked if name not in tried]:
        swaps = preview_rebuilds(state.tree, node, state.problem, settings, untried, state.metrics)
        tried.update((swap.attribute, swap) for swap in swaps)
    if steps and len(asked) < len(names) and not any(tried[name].metrics for name in asked):
        return swaps_so_far(revision, node, steps + 1)  # refusals alone are not worth showing
    ranked = sorted((tried[name] for name in asked), key=best_first)
    priced = [
        PricedSwap(swap, names[swap.attribute], swap.metrics and change_between(state.metrics, swap.metrics))
        for swap in ranked
    ]
    return priced, len(names) - len(asked)


@remembered
def _tried(state: Live) -> dict[Hashable, dict[str, Swap]]:
    return {}
