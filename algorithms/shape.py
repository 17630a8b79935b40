"""Holding a tree against the limits on its shape. `publishing.limits` is what makes a built tree meet them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.settings import BuildSettings
from algorithms.tree import Tree


class Excess(NamedTuple):
    categories: int  # how many pass the limit
    text: str  # a sentence for the user


def limits_passed(tree: Tree, settings: BuildSettings, above: int = 0, outside: int = 0) -> dict[str, Excess]:
    """By the name of the setting. For a branch, give the levels `above` it and the categories `outside` it."""
    measured: dict[str, tuple[NDArray[np.integer], str]] = {
        "max_depth": (tree.depth + above, "levels"),
        "max_children": (np.bincount(tree.parent[1:], minlength=1), "subcategories in one category"),
        "max_categories": (np.array([len(tree) + outside]), "categories"),
    }
    passed = {}
    for name, (figures, what) in measured.items():
        if (limit := getattr(settings, name)) and (count := int(np.count_nonzero(figures > limit))):
            passed[name] = Excess(count, f"{figures.max():,} {what}, over the limit of {limit:,}.")
    if small := int(np.count_nonzero(tree.sizes[1:] < settings.min_products)):
        text = f"Categories with fewer than {settings.min_products:,} products: {small:,}."
        passed["min_products"] = Excess(small, text)
    return passed


def newly_passed(before: Tree, after: Tree, settings: BuildSettings) -> list[str]:
    """Sentences for the limits that more categories pass than before. An imported tree may pass some from the start."""
    were = {name: excess.categories for name, excess in limits_passed(before, settings).items()}
    return [now.text for name, now in limits_passed(after, settings).items() if now.categories > were.get(name, 0)]
