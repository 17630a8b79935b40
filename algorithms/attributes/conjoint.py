"""Metric conjoint analysis (section IV-A): a rating is a constant plus the part-worths of the product's values."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from algorithms.arrays import Floats, Objects, objects
from algorithms.attributes.importance import PartWorths
from algorithms.catalog import Attribute, Catalog
from algorithms.errors import Refused
from algorithms.rules import attribute_label

MOST_VALUES = 1000


@dataclass(frozen=True, eq=False)
class Fit:
    part_worths: PartWorths  # each attribute's least liked value is worth 0
    intercept: float
    predicted: Floats  # per rating
    r_squared: float
    typical_error: float | None  # the residual standard error; None when no rating is to spare


def fit_part_worths(profiles: Catalog, ratings: Floats) -> Fit:
    """Least squares, for one rating of each profile. Profiles may repeat, as they do with several raters."""
    attributes = [attribute for attribute in profiles.attributes if _unknowns(attribute)]
    widths = [_unknowns(attribute) for attribute in attributes]
    _require_enough(attributes, widths, ratings)
    blocks = [
        attribute.of_product.matrix(len(attribute.values), np.float64)[:, -width:]
        for attribute, width in zip(attributes, widths, strict=True)
    ]
    design = sparse.hstack([sparse.csr_array(np.ones((len(ratings), 1))), *blocks], format="csr")
    gram = (design.T @ design).toarray()
    _require_determined(gram, np.repeat(objects(attribute.name for attribute in attributes), widths))
    solution = np.linalg.solve(gram, design.T @ ratings)

    intercept, part_worths = solution[0], {}
    for attribute, fitted in zip(attributes, np.split(solution[1:], np.cumsum(widths)[:-1]), strict=True):
        worths = np.pad(fitted, (len(attribute.values) - len(fitted), 0))
        intercept += worths.min() * _always_one(attribute)
        floor = worths.min() if _always_one(attribute) else min(worths.min(), 0)
        part_worths[attribute.name] = dict(zip(attribute.values, np.round(worths - floor, 4).tolist(), strict=True))
    predicted = design @ solution
    squares, spare = float(((ratings - predicted) ** 2).sum()), len(ratings) - len(solution)
    r_squared = 1 - squares / float(ratings.var() * len(ratings))
    return Fit(part_worths, float(intercept), predicted, r_squared, (squares / spare) ** 0.5 if spare else None)


def _always_one(attribute: Attribute) -> bool:
    return bool((attribute.of_product.sizes == 1).all())


def _unknowns(attribute: Attribute) -> int:
    """Where every profile has one value, only the differences from the first can be known."""
    return len(attribute.values) - _always_one(attribute)


def _require_enough(attributes: list[Attribute], widths: list[int], ratings: Floats) -> None:
    if not attributes:
        raise Refused("The rated products do not differ in any attribute, so the ratings say nothing about one.")
    widest, unknowns = attribute_label(attributes[int(np.argmax(widths))].name), sum(widths) + 1
    if unknowns > MOST_VALUES:
        raise Refused(f"At most {MOST_VALUES:,} values can be fitted. Leave out “{widest}”, which has the most.")
    if len(ratings) < unknowns:
        raise Refused(
            f"{len(ratings):,} ratings cannot determine these part-worths: it takes at least {unknowns:,}. "
            f"Add ratings, or leave out an attribute. “{widest}” has the most values."
        )
    if np.ptp(ratings) == 0:
        raise Refused("Every rating is the same, so the ratings cannot determine any part-worth.")


def _require_determined(gram: Floats, owners: Objects) -> None:
    """`owners` names the attribute of each unknown after the constant."""
    strengths, directions = np.linalg.eigh(gram)
    free = directions[1:, strengths < 1e-10 * strengths[-1]]
    if free.size:
        tangled = dict.fromkeys(owners[np.abs(free).max(axis=1) > 1e-6].tolist())
        names = " and ".join(f"“{attribute_label(name)}”" for name in tangled)
        raise Refused(
            f"The ratings cannot determine the part-worths of {names}: some of these values always occur together. "
            "Add ratings of products that combine them differently, or leave an attribute out."
        )
