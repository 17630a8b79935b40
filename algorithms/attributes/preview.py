"""What Rebuild would do to the three metrics, for each attribute at one category."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from algorithms.arrays import Floats, Rows, offsets_of
from algorithms.attributes.cost import LinkCosts, Shoppers, shoppers_of, total_costs
from algorithms.attributes.estimate import effective_importance
from algorithms.attributes.rebuild import Branch
from algorithms.attributes.roles import usable_attributes
from algorithms.attributes.sprouts import next_id
from algorithms.demand.coverage import from_overlaps, overlaps
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.errors import Refused
from algorithms.metrics import Metrics, measure_tree, scored_searches
from algorithms.problem import Problem
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree


@dataclass(frozen=True)
class Swap:
    attribute: str
    metrics: Metrics | None = None  # of the whole tree afterwards; None when refused
    links: tuple[str, ...] = ()  # the names of the category's new children
    exceeds: tuple[str, ...] = ()  # the shape limits that it would pass, as sentences
    refusal: str = ""


def preview_rebuilds(
    tree: Tree,
    category: int,
    problem: Problem,
    settings: BuildSettings,
    attributes: Sequence[str] | None = None,
    before: Metrics | None = None,
) -> list[Swap]:
    """Best first. Only the branch is rebuilt and rescored, so pass the tree's own metrics as `before` if known."""
    branch = Branch(tree, category, problem.catalog, settings.resolved(has_searches=False))
    if attributes is None:
        attributes = [attribute.name for attribute in usable_attributes(problem.catalog, problem.importance)]
    judge = _Judge(branch, problem, before or measure_tree(tree, problem, settings))
    return sorted(map(judge.swap, attributes), key=best_first)


def best_first(swap: Swap) -> tuple[float, ...]:
    """Demand covered decides, then unimportance, then clicks. Refusals come last."""
    if swap.metrics is None:
        return (np.inf,)
    return -round(swap.metrics.coverage or 0, 9), swap.metrics.unimportance or 0, swap.metrics.clicks


class _Judge:
    """Scores a branch's replacement by its difference from the branch."""

    def __init__(self, branch: Branch, problem: Problem, before: Metrics) -> None:
        self.branch, self.problem, self.before = branch, problem, before
        importance = effective_importance(problem.importance, problem.catalog, problem.sets)
        self.link_costs = LinkCosts(problem.catalog, importance, branch.settings)
        shoppers = shoppers_of(problem.catalog)
        numbers = branch.numbers[shoppers.products]
        products, shares = numbers[numbers >= 0], shoppers.shares[numbers >= 0]
        inside, everywhere = branch.tree.homes.sizes, branch.whole.homes.sizes[branch.products]
        self.shoppers = Shoppers(products, shares * (inside / everywhere)[products])
        self.straddling = np.flatnonzero(inside < everywhere)
        self.costs_before = self._costs(branch.tree)
        self.demand = _Demand(branch, scored_searches(problem.sets))

    def swap(self, attribute: str) -> Swap:
        try:
            rebuilt = self.branch.rebuilt(attribute, next_id(self.branch.whole))
        except Refused as refusal:
            return Swap(attribute, refusal=str(refusal))
        links = tuple(rebuilt.labels.names[rebuilt.parent == ROOT])
        return Swap(attribute, self._metrics(rebuilt), links, _limits_passed(self.branch, rebuilt))

    def _costs(self, tree: Tree) -> Floats:
        return total_costs(tree, self.shoppers, self.link_costs, self.branch.settings.page_size)

    def _metrics(self, rebuilt: Tree) -> Metrics:
        branch, before = self.branch, self.before
        if (rebuilt.homes.sizes[self.straddling] != branch.tree.homes.sizes[self.straddling]).any():
            # These products now share their popularity differently with homes outside the branch.
            return measure_tree(branch.replaced_by(rebuilt), self.problem, branch.settings)
        clicks, unimportance = (self._costs(rebuilt) - self.costs_before).tolist()
        return Metrics(
            None if before.coverage is None else before.coverage + self.demand.change(rebuilt),
            before.clicks + clicks,
            None if before.unimportance is None else before.unimportance + unimportance,
        )


class _Demand:
    """The searches that a category inside the branch could cover. No other can gain or lose."""

    def __init__(self, branch: Branch, searches: Sets) -> None:
        self.yardstick, whole, found = branch.settings, branch.whole, searches.products
        self.total = searches.weights[found.sizes > 0].sum()
        if branch.category == ROOT:
            self.searches, self.inside = searches, found
        else:
            entries = np.flatnonzero((branch.numbers >= 0)[found.values])
            shared = np.diff(np.searchsorted(entries, found.offsets))
            coverable = np.flatnonzero(CoverTest.of(searches, self.yardstick).slack(shared, shared) >= 0)
            self.searches = searches.take(coverable)
            self.inside = Rows(offsets_of(shared), branch.numbers[found.values[entries]]).take(coverable)
        met = overlaps(whole, self.searches.products)
        self.earned_before = self._earned(met, whole).sum()
        met.data[(met.indices > branch.category) & (met.indices <= branch.span[-1])] = 0
        self.earned_outside = self._earned(met, whole)

    def _earned(self, met: sparse.csr_array, tree: Tree) -> Floats:
        return from_overlaps(met, tree.sizes, self.searches, self.yardstick).earned

    def change(self, rebuilt: Tree) -> float:
        earned = np.maximum(self._earned(overlaps(rebuilt, self.inside), rebuilt), self.earned_outside)
        return float((earned.sum() - self.earned_before) / self.total) if self.total else 0.0


def _limits_passed(branch: Branch, rebuilt: Tree) -> tuple[str, ...]:
    settings, whole = branch.settings, branch.whole
    shape = {
        "levels": (whole.depth[branch.category] + rebuilt.depth.max(), settings.max_depth),
        "subcategories in one category": (np.bincount(rebuilt.parent[1:]).max(), settings.max_children),
        "categories": (len(whole) - len(branch.span) + len(rebuilt), settings.max_categories),
    }
    passed = [
        f"{count:,} {what}, over the limit of {limit:,}."
        for what, (count, limit) in shape.items()
        if limit and count > limit
    ]
    if small := np.count_nonzero(rebuilt.sizes[1:] < settings.min_products):
        passed.append(f"Categories with fewer than {settings.min_products:,} products: {small:,}.")
    return tuple(passed)
