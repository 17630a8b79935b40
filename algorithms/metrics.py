"""The three figures by which every tree is measured."""

from dataclasses import dataclass

import numpy as np

from algorithms.attributes.cost import browsing_cost
from algorithms.attributes.estimate import effective_importance
from algorithms.demand.coverage import Coverage, measure
from algorithms.demand.sets import Sets, Source
from algorithms.problem import Problem
from algorithms.settings import Yardstick
from algorithms.tree import Tree


@dataclass(frozen=True)
class Metrics:
    coverage: float | None  # None without searches that have results
    clicks: float
    unimportance: float | None  # None without part-worths


def measure_tree(tree: Tree, problem: Problem, yardstick: Yardstick, known: Coverage | None = None) -> Metrics:
    """Pass the coverage of `problem.sets` if it is `known`, to save measuring it again."""
    searches = scored_searches(problem.sets)
    if known is None or searches is not problem.sets:
        known = measure(tree, searches, yardstick)
    coverage = known.score if len(searches.products.values) else None
    importance = effective_importance(problem.importance, problem.catalog, problem.sets)
    return Metrics(coverage, *browsing_cost(tree, problem.catalog, importance, yardstick))


def scored_searches(sets: Sets) -> Sets:
    """Candidates from attributes or the live tree steer a build, but are not demand."""
    searches = sets.sources == Source.SEARCH
    return sets if searches.all() else sets.take(np.flatnonzero(searches))
