"""What Rebuild would do to the three metrics, for each attribute at one category."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from algorithms.arrays import Floats
from algorithms.attributes.cost import LinkCosts, Traffic, total_costs, traffic_of
from algorithms.attributes.estimate import effective_importance
from algorithms.attributes.rebuild import Rebuilder
from algorithms.attributes.roles import usable_attributes
from algorithms.branch import Branch
from algorithms.demand.coverage import from_overlaps, overlaps
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.errors import Refused
from algorithms.metrics import Metrics, measure_tree, scored_searches
from algorithms.problem import Problem
from algorithms.settings import BuildSettings, Yardstick
from algorithms.shape import limits_passed
from algorithms.tree import ROOT, Tree


@dataclass(frozen=True)
class Swap:
    attribute: str
    metrics: Metrics | None = None  # of the whole tree afterwards; None when refused
    links: tuple[str, ...] = ()  # the names of the category's new children
    exceeds: tuple[str, ...] = ()  # the shape limits that it would pass, as sentences
    refusal: str = ""
    sizes: tuple[int, ...] = ()  # of those children


def preview_rebuilds(
    tree: Tree,
    category: int,
    problem: Problem,
    settings: BuildSettings,
    attributes: Sequence[str] | None = None,
    before: Metrics | None = None,
) -> list[Swap]:
    """Best first. Only the branch is rebuilt and rescored, so pass the tree's own metrics as `before` if known."""
    rebuilder = Rebuilder(Branch(tree, category), problem.catalog, settings)
    if attributes is None:
        attributes = [attribute.name for attribute in usable_attributes(problem.catalog, problem.importance)]
    previewer = _Previewer(rebuilder, problem, before or measure_tree(tree, problem, settings))
    return sorted(map(previewer.swap, attributes), key=best_first)


def best_first(swap: Swap) -> tuple[float, ...]:
    """Demand covered decides, then unimportance, then clicks. Refusals come last."""
    if swap.metrics is None:
        return (np.inf,)
    return -round(swap.metrics.coverage or 0, 9), swap.metrics.unimportance or 0, swap.metrics.clicks


class _Previewer:
    """Scores a branch's replacement by its difference from the branch."""

    def __init__(self, rebuilder: Rebuilder, problem: Problem, before: Metrics) -> None:
        self.rebuilder, self.problem, self.before = rebuilder, problem, before
        self.branch = branch = rebuilder.branch
        self.settings = rebuilder.settings
        importance = effective_importance(problem.importance, problem.catalog, problem.sets)
        self.link_costs = LinkCosts(problem.catalog, importance, self.settings)
        traffic = traffic_of(problem.catalog)
        numbers = branch.numbers[traffic.products]
        products, shares = numbers[numbers >= 0], traffic.shares[numbers >= 0]
        inside, everywhere = branch.tree.homes.sizes, branch.whole.homes.sizes[branch.products]
        self.traffic = Traffic(products, shares * (inside / everywhere)[products])
        self.straddling = np.flatnonzero(inside < everywhere)
        self.costs_before = self._costs(branch.tree)
        self.demand = _Demand(branch, scored_searches(problem.sets), self.settings)

    def swap(self, attribute: str) -> Swap:
        branch, whole = self.branch, self.branch.whole
        try:
            rebuilt = self.rebuilder.rebuilt(attribute, whole.next_id)
        except Refused as refusal:
            return Swap(attribute, refusal=str(refusal))
        links = tuple(rebuilt.labels.names[rebuilt.parent == ROOT])
        passed = limits_passed(rebuilt, self.settings, whole.depth[branch.category], len(whole) - len(branch.span))
        exceeds = tuple(excess.text for excess in passed.values())
        sizes = tuple(rebuilt.sizes[rebuilt.parent == ROOT].tolist())
        return Swap(attribute, self._metrics(rebuilt), links, exceeds, sizes=sizes)

    def _costs(self, tree: Tree) -> Floats:
        return total_costs(tree, self.traffic, self.link_costs, self.settings.page_size)

    def _metrics(self, rebuilt: Tree) -> Metrics:
        branch, before = self.branch, self.before
        if (rebuilt.homes.sizes[self.straddling] != branch.tree.homes.sizes[self.straddling]).any():
            # These products now share their popularity differently with homes outside the branch.
            return measure_tree(branch.replaced_by(rebuilt), self.problem, self.settings)
        clicks, unimportance = (self._costs(rebuilt) - self.costs_before).tolist()
        return Metrics(
            None if before.coverage is None else before.coverage + self.demand.change(rebuilt),
            before.clicks + clicks,
            None if before.unimportance is None else before.unimportance + unimportance,
        )


class _Demand:
    """The searches that a category inside the branch could cover. No other can gain or lose."""

    def __init__(self, branch: Branch, searches: Sets, yardstick: Yardstick) -> None:
        self.yardstick, whole, inside = yardstick, branch.whole, branch.cut(searches.products)
        self.total = searches.weights[searches.products.sizes > 0].sum()
        coverable = CoverTest.of(searches, yardstick).slack(inside.sizes, inside.sizes) >= 0
        self.searches, self.inside = searches, inside
        if not coverable.all():
            rows = np.flatnonzero(coverable)
            self.searches, self.inside = searches.take(rows), inside.take(rows)
        met = overlaps(whole, self.searches.products)
        self.earned_before = self._earned(met, whole).sum()
        met.data[(met.indices > branch.category) & (met.indices <= branch.span[-1])] = 0
        self.earned_outside = self._earned(met, whole)

    def _earned(self, met: sparse.csr_array, tree: Tree) -> Floats:
        return from_overlaps(met, tree.sizes, self.searches, self.yardstick).earned

    def change(self, rebuilt: Tree) -> float:
        earned = np.maximum(self._earned(overlaps(rebuilt, self.inside), rebuilt), self.earned_outside)
        return float((earned.sum() - self.earned_before) / self.total) if self.total else 0.0
