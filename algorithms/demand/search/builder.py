"""The `demand` builder."""

from algorithms.demand.ctcr import ctcr_tree
from algorithms.problem import Built, Problem, Progress, silent
from algorithms.publishing.finish import finish
from algorithms.settings import BuildSettings
from algorithms.tree import Tree


def build_demand(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    found = ctcr_tree(problem.sets, problem.catalog.bounds(settings.max_branches), settings, progress)
    return Built(finish(found.tree, problem, settings, progress))
