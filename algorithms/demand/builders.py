"""The algorithms of Avron et al. as builders: run as published, then named, and shaped only if limits are given.

They take `start` only to share the signature of every builder: `build` refuses to pass them one.
"""

import numpy as np

from algorithms.demand.baselines import product_clusters
from algorithms.demand.cct import cct_tree
from algorithms.demand.condense import with_unassigned
from algorithms.demand.coverage import measure
from algorithms.demand.ctcr import ctcr_tree
from algorithms.errors import Refused
from algorithms.problem import Built, Problem, Progress, silent
from algorithms.publishing.finish import label
from algorithms.publishing.words import title_vectors
from algorithms.settings import BuildSettings
from algorithms.tree import Tree


def build_ctcr(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    built = ctcr_tree(problem.sets, problem.catalog.bounds(settings.max_branches), settings, progress)
    tree = _named(with_unassigned(built.tree), problem, settings, progress)
    if not built.optimal:
        return Built(tree)
    # A shape limit may have cost a cover.
    before, after = (measure(version, problem.sets, settings).score for version in (built.tree, tree))
    return Built(tree, optimal=after >= before)


def build_cct(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    tree = cct_tree(problem.sets, problem.catalog.bounds(settings.max_branches), settings, progress)
    return Built(_named(with_unassigned(tree), problem, settings, progress))


def build_ic_q(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    """Cluster products by the sets that they are in."""
    memberships = problem.sets.products.transposed(len(problem.catalog))
    vectors = memberships.matrix(len(problem.sets), np.float32)
    return Built(_named(product_clusters(vectors, problem, settings, progress), problem, settings, progress))


def build_ic_s(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    """Cluster products by the words of their titles."""
    vectors = title_vectors(problem.catalog.titles)
    if not vectors.nnz:
        raise Refused("Clustering by titles needs a catalog with product titles.")
    return Built(_named(product_clusters(vectors, problem, settings, progress), problem, settings, progress))


def build_existing(
    problem: Problem, settings: BuildSettings, progress: Progress = silent, start: Tree | None = None
) -> Built:
    if problem.existing is None:
        raise Refused("The shop has no tree yet: upload one, or a catalog with a category column.")
    return Built(_named(problem.existing, problem, settings, progress))


def _named(tree: Tree, problem: Problem, settings: BuildSettings, progress: Progress) -> Tree:
    progress("Naming categories", 0)
    return label(tree, problem, settings)
