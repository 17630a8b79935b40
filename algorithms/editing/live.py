"""A tree together with its metrics, kept current from edit to edit."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Flags, Longs
from algorithms.demand.coverage import Coverage, measure
from algorithms.metrics import Metrics, measure_tree
from algorithms.problem import Problem
from algorithms.settings import Yardstick
from algorithms.tree import Tree


@dataclass(frozen=True, eq=False)
class Live:
    tree: Tree
    problem: Problem
    yardstick: Yardstick
    coverage: Coverage  # of `problem.sets`
    metrics: Metrics

    @classmethod
    def of(cls, tree: Tree, problem: Problem, yardstick: Yardstick) -> Live:
        coverage = measure(tree, problem.sets, yardstick)
        return cls(tree, problem, yardstick, coverage, measure_tree(tree, problem, yardstick, coverage))

    def step(self, tree: Tree) -> Live:
        """The same for another tree over this catalog.

        Scoring is one linear pass, quick enough to repeat whenever a product or a category moves.
        """
        if tree.own is not self.tree.own or tree.parent is not self.tree.parent:
            return Live.of(tree, self.problem, self.yardstick)
        if tree.labels.rules is self.tree.labels.rules:
            return replace(self, tree=tree)
        return replace(self, tree=tree, metrics=measure_tree(tree, self.problem, self.yardstick, self.coverage))


@dataclass(frozen=True, eq=False)
class Delta:
    """After minus before, or None where a metric is not measured."""

    coverage: float | None
    clicks: float
    unimportance: float | None
    gained: Longs  # rows of the sets, heaviest first
    lost: Longs

    @classmethod
    def between(cls, before: Live, after: Live) -> Delta:
        """Both must be measured on the same sets."""

        def heaviest_first(flags: Flags) -> Longs:
            rows = np.flatnonzero(flags)
            return rows[np.argsort(-after.coverage.weights[rows], kind="stable")]

        change = change_between(before.metrics, after.metrics)
        return cls(
            change.coverage,
            change.clicks,
            change.unimportance,
            heaviest_first(after.coverage.covered & ~before.coverage.covered),
            heaviest_first(before.coverage.covered & ~after.coverage.covered),
        )


def change_between(before: Metrics, after: Metrics) -> Metrics:
    def difference(was: float | None, now: float | None) -> float | None:
        return None if was is None or now is None else now - was

    unimportance = difference(before.unimportance, after.unimportance)
    return Metrics(difference(before.coverage, after.coverage), after.clicks - before.clicks, unimportance)
