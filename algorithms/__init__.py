"""Category trees from searches and attributes: arrays in, results out. Nothing here imports Django.

The names below are the public ones; docs/library.md shows them in use. The rest is laid out like this:

    tree, catalog, problem, settings    what every builder takes and returns
    build, metrics, evaluation          running a builder by name, and measuring the result
    demand/                             trees from searches (Avron et al., 2022), and our own local search
    attributes/                         trees from attributes (Sung et al., 2002)
    publishing/                         grouping, naming and placing, which make a built tree fit for a shop
    editing/, diff, checks              changing a tree, comparing two, and finding what looks wrong
"""

from algorithms.attributes.importance import Importance
from algorithms.build import build
from algorithms.catalog import Attribute, Catalog
from algorithms.demand.coverage import Coverage, measure
from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from algorithms.metrics import Metrics, measure_tree
from algorithms.problem import Built, Problem
from algorithms.settings import BuildSettings, Yardstick
from algorithms.tree import Tree

__all__ = [
    "Attribute",
    "BuildSettings",
    "Built",
    "Catalog",
    "Coverage",
    "Importance",
    "Metrics",
    "Problem",
    "Refused",
    "Sets",
    "Tree",
    "Yardstick",
    "build",
    "measure",
    "measure_tree",
]
