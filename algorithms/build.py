"""The library's front door: run any builder by its name."""

from dataclasses import replace
from pkgutil import resolve_name

from algorithms.demand.candidates import with_candidates
from algorithms.errors import Refused
from algorithms.problem import Builder, Built, Problem, Progress, silent
from algorithms.settings import BuildSettings
from algorithms.tree import Tree

# Named, not imported, so that a run loads only its own builder's libraries.
BUILDERS = {
    "demand": "algorithms.demand.search.builder:build_demand",
    "ctcr": "algorithms.demand.builders:build_ctcr",
    "cct": "algorithms.demand.builders:build_cct",
    "ic-q": "algorithms.demand.builders:build_ic_q",
    "ic-s": "algorithms.demand.builders:build_ic_s",
    "existing": "algorithms.demand.builders:build_existing",
    "attribute": "algorithms.attributes.builders:build_attribute",
    "attribute-exact": "algorithms.attributes.builders:build_attribute_exact",
    "gencat": "algorithms.attributes.builders:build_gencat",
    "c45": "algorithms.attributes.builders:build_c45",
}
STEERED = ("demand", "ctcr", "cct", "ic-q")  # by sets, and so by candidates too
FROM_SCRATCH = ("ctcr", "cct", "ic-q", "ic-s", "existing")  # these cannot start from a given tree


def build(
    problem: Problem, settings: BuildSettings | None = None, progress: Progress = silent, start: Tree | None = None
) -> Built:
    """Build a valid tree that holds every product.

    `demand` improves on `start`, and the attribute builders split its leaves. Either way its locks hold.
    """
    settings = (settings or BuildSettings()).resolved(has_searches=len(problem.sets.products.values) > 0)
    if start is not None and settings.algorithm in FROM_SCRATCH:
        raise Refused(f"The algorithm “{settings.algorithm}” cannot start from a tree. Re-run the tree instead.")
    builder: Builder = resolve_name(BUILDERS[str(settings.algorithm)])
    steered = with_candidates(problem, settings) if settings.algorithm in STEERED else problem
    built = builder(steered, settings, progress, start)
    built.tree.validate(problem.catalog.bounds(settings.max_branches))
    # A tree that is best for searches and candidates together need not be best for the searches.
    return built if steered is problem else replace(built, optimal=False)
