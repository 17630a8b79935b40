"""Candidate categories from attribute values and from the live tree, beside the searches (section 5.2)."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Rows
from algorithms.attributes.importance import Importance
from algorithms.attributes.roles import usable_attributes
from algorithms.catalog import Catalog
from algorithms.demand.coverage import members
from algorithms.demand.sets import Sets, Source
from algorithms.errors import Refused
from algorithms.problem import Problem
from algorithms.publishing.wording import CATCH_ALLS
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree

FEWEST_PRODUCTS = 3  # with an attribute value, for it to be a candidate
MOST_NUMBERS = 30  # a numeric attribute with more values is a measure, such as price, and none of them a category
VALUE_SEPARATOR, PATH_SEPARATOR = ": ", " > "


def with_candidates(problem: Problem, settings: BuildSettings) -> Problem:
    """The searches, followed by the candidates of each source, weighted to the share that the settings give it."""
    if settings.attribute_share + settings.stay_close > 1:
        raise Refused("The shares for the live tree and for attribute values add up to more than the whole weight.")
    sources = []
    if settings.attribute_share:
        sources.append((attribute_candidates(problem.catalog, problem.importance), settings.attribute_share))
    if settings.stay_close and problem.existing is not None:
        sources.append((_without_catch_alls(existing_candidates(problem.existing)), settings.stay_close))
    sources = [(sets, share) for sets, share in sources if len(sets)]
    if not sources:
        return problem
    searches = problem.sets
    total = searches.weights[searches.products.sizes > 0].sum() or 1.0
    mixed = replace(searches, weights=searches.weights * (1 - sum(share for _, share in sources)))
    for sets, share in sources:
        mixed += replace(sets, weights=sets.weights * (total * share / sets.weights.sum()))
    return replace(problem, sets=mixed)


def attribute_candidates(catalog: Catalog, importance: Importance) -> Sets:
    """A set per value, such as "brand: Sears", with the weight of its attribute."""
    texts: list[str] = []
    weights: list[float] = []
    parts = [Rows.empty(0)]
    for attribute in usable_attributes(catalog, importance):
        weight = importance.weights.get(attribute.name, 1)
        continuous = attribute.numbers is not None and len(attribute.values) > MOST_NUMBERS
        if continuous or weight <= 0:
            continue
        products = attribute.of_product.transposed(len(attribute.values))
        values = np.flatnonzero(products.sizes >= FEWEST_PRODUCTS)
        texts += [attribute.name + VALUE_SEPARATOR + attribute.values[value] for value in values.tolist()]
        weights += [weight] * len(values)
        parts.append(products if len(values) == len(products) else products.take(values))
    return Sets.of(texts, Rows.stack(parts), weights, Source.ATTRIBUTE)


def existing_candidates(tree: Tree) -> Sets:
    """A set per category that has products, known by its path, all of one weight."""
    paths = tree.labels.names.tolist()
    for category, parent in enumerate(tree.parent.tolist()):
        if parent > ROOT:
            paths[category] = paths[parent] + PATH_SEPARATOR + paths[category]
    return Sets.of(paths, members(tree), source=Source.EXISTING).take(1 + np.flatnonzero(tree.sizes[1:]))


def _without_catch_alls(categories: Sets) -> Sets:
    """Nobody wants to stay close to "Miscellaneous"."""
    names = (candidate_name(path, Source.EXISTING).lower() for path in categories.texts)
    return categories.take(np.flatnonzero([name not in CATCH_ALLS for name in names]))


def candidate_name(text: str, source: int) -> str:
    """What to call a category that covers this set."""
    if source == Source.ATTRIBUTE:
        return text.split(VALUE_SEPARATOR, 1)[-1]
    return text.rsplit(PATH_SEPARATOR, 1)[-1] if source == Source.EXISTING else text
