"""A short, cool search from a given tree, for changes that should leave most of it as it is."""

import numpy as np

from algorithms.arrays import Ints
from algorithms.demand.search.annealing import Schedule, anneal, greedy
from algorithms.demand.search.instance import MOST_NESTED, Instance
from algorithms.demand.search.translation import to_solution, to_tree
from algorithms.demand.search.twins import without_twins
from algorithms.demand.sets import Sets
from algorithms.settings import Yardstick
from algorithms.tree import Tree

SCHEDULE = Schedule(seed=0, work=8e6, first_heat=0.08, last_heat=0.03)


def nearby_plan(start: Tree, sets: Sets, pool: Ints, yardstick: Yardstick, levels: int) -> Tree:
    """Unnamed categories of the pool's products, one for each cover, within `levels` unless that is 0."""
    count = start.product_count
    instance, chunks = Instance.of(
        sets, np.zeros(len(sets)), pool, count, yardstick, min(levels or MOST_NESTED, MOST_NESTED)
    )
    solution = greedy(instance, to_solution(start, sets, instance, chunks), SCHEDULE.seed)
    return without_twins(to_tree(anneal(instance, solution, SCHEDULE), chunks, count), sets, yardstick)
