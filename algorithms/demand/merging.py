"""Merging near-duplicate searches before a build: the last step of section 5.1. Scores use the originals."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from algorithms.arrays import Longs
from algorithms.demand.log import folded
from algorithms.demand.preparation import Preparation
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import SCALE, CoverTest, scaled_thresholds
from algorithms.problem import Problem
from algorithms.settings import Yardstick


def for_building(
    problem: Problem, preparation: Preparation, yardstick: Yardstick, spared: Collection[str] = ()
) -> Problem:
    """The problem with each group of near-duplicates as one set of their combined weight, if that is asked for."""
    if not preparation.merge_similar:
        return problem
    return replace(problem, sets=problem.sets.merged(near_duplicates(problem.sets, yardstick, spared)))


def near_duplicates(sets: Sets, yardstick: Yardstick, spared: Collection[str] = ()) -> Longs:
    """Per set, the heavier one that stands for it, or itself.

    Two sets merge when they have the same threshold δ and a similarity of at least δ + ¾(1 - δ). Each is compared with
    its leader, so that a chain of small differences cannot add up. The folded texts in `spared` stay apart.
    """
    products, sizes, thresholds = sets.products, sets.products.sizes, scaled_thresholds(sets, yardstick)
    strict = (thresholds + 3 * SCALE) / (4 * SCALE)
    test = CoverTest.of(replace(sets, thresholds=strict), yardstick)
    holders = products.transposed(int(products.values.max(initial=0)) + 1)
    free = (sizes > 0) & np.array([folded(text) not in spared for text in sets.texts], bool)
    leader, member = np.arange(len(sets)), np.zeros(len(holders), bool)
    for heavy in np.argsort(-sets.weights, kind="stable").tolist():
        if not free[heavy]:
            continue
        free[heavy], own = False, products[heavy]
        allowance = int(2 * (1 - strict[heavy]) * len(own)) + 1
        # A near-duplicate lacks fewer than `allowance` of these products, so it has one of any that many.
        rivals = holders.take(own[:allowance]).values
        rivals = rivals[free[rivals] & (abs(sizes[rivals] - len(own)) <= 2 * allowance)]
        if not len(rivals := np.unique(rivals[thresholds[rivals] == thresholds[heavy]])):
            continue
        member[own] = True
        shared = products.take(rivals).among(member).sizes
        member[own] = False
        merged = rivals[test.take(rivals).slack(shared, sizes[heavy]) >= 0]
        leader[merged], free[merged] = heavy, False
    return leader
