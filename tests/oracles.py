"""Slow, obvious versions of the definitions, and small random inputs to compare on."""

import json
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np

from algorithms.arrays import Rows
from algorithms.catalog import Catalog
from algorithms.demand.sets import Sets
from algorithms.problem import Problem
from algorithms.tree import Tree

PAPERS = Path(__file__).parent.parent / "fixtures" / "papers"
VARIANTS = [
    {"similarity": "jaccard", "mode": "threshold"},
    {"similarity": "jaccard", "mode": "cutoff"},
    {"similarity": "f1", "mode": "threshold"},
    {"similarity": "f1", "mode": "cutoff"},
    {"similarity": "perfect-recall"},
    {"similarity": "exact"},
]


def problem_of(results):
    """From the authors' format: {text: (product ids, weight)}."""
    ids = sorted({product for found, _ in results.values() for product in found})
    return Problem(Catalog.of_ids(ids), Sets.from_ids(results, ids))


def shirts():
    return problem_of(json.loads((PAPERS / "shirts.json").read_text()))


def random_problem(rng, products=12, searches=6):
    found = [rng.choice(products, rng.integers(1, products + 1), replace=False) for _ in range(searches)]
    sets = Sets.of([f"search {n}" for n in range(searches)], Rows.from_lists(found), rng.integers(1, 10, searches))
    return Problem(Catalog.of_ids([f"P{n}" for n in range(products)]), sets)


def random_tree(rng, products=12, categories=7, branches=1):
    parent = [-1] + [rng.integers(node) for node in range(1, categories)]
    shell = Tree.assemble(parent, Rows.from_lists([[]] * categories), products)
    shell = shell.relabelled(names=np.array([f"Category {n}" for n in range(categories)], object))
    return shell.with_homes(rng.integers(categories, size=products * branches), np.tile(np.arange(products), branches))


def members(tree):
    """Per category, the set of products at or beneath it."""
    held = [set() for _ in range(len(tree))]
    for category, own in enumerate(tree.own):
        for ancestor in tree.path(category):
            held[ancestor].update(own.tolist())
    return held


def naive_similarity(name, found, category):
    shared = len(found & category)
    if name == "f1":
        return Fraction(2 * shared, len(found) + len(category))
    if name == "perfect-recall":
        return Fraction(shared, len(category)) if found <= category else Fraction(0)
    return Fraction(shared, len(found | category))


def naive_score(categories, sets, yardstick):
    """Demand covered by categories given as sets of products."""
    earned = total = 0.0
    for found, weight, own_threshold in zip(sets.products, sets.weights, sets.thresholds, strict=True):
        if not len(found):
            continue
        threshold = yardstick.threshold if np.isnan(own_threshold) else own_threshold
        best = max(naive_similarity(yardstick.similarity, set(found.tolist()), category) for category in categories)
        total += weight
        if best >= (1 if yardstick.similarity == "exact" else Fraction(str(threshold))):
            earned += weight * (float(best) if yardstick.graded else 1)
    return earned / total if total else 0.0


@cache
def _hierarchies(products):
    """Every binary tree over these products, each as the bit masks of its categories."""
    if products & (products - 1) == 0:
        return np.array([[products]])
    lowest = products & -products
    halves = [half for half in range(1, products) if half & products == half and half & lowest]
    trees = [
        [products, *left, *right]
        for half in halves
        for left in _hierarchies(half)
        for right in _hierarchies(products ^ half)
    ]
    return np.array(trees)


def best_possible_score(problem, yardstick):
    """By brute force. More categories never lower a score, so some binary tree is optimal."""
    count, sets = len(problem.catalog), problem.sets
    categories = [{product for product in range(count) if mask >> product & 1} for mask in range(1, 2**count)]
    total = 0
    for index, weight in enumerate(sets.weights):
        alone = sets.take(np.array([index]))
        earned = np.array([0, *(naive_score([category], alone, yardstick) for category in categories)])
        total = total + weight * earned[_hierarchies(2**count - 1)].max(axis=1)
    return total.max() / sets.weights.sum()
