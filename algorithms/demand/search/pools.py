"""Covering sets with one pool of products, each of which is used once."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

import numpy as np

from algorithms.arrays import Ints
from algorithms.demand.coverage import measure
from algorithms.demand.search.annealing import greedy
from algorithms.demand.search.instance import Instance
from algorithms.demand.search.rounds import improve
from algorithms.demand.search.translation import to_solution, to_tree
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.problem import Progress
from algorithms.settings import BuildSettings
from algorithms.tree import Tree

# Per effort: the work for a thousand pairs of set and chunk, the least work, and the fewest rounds.
EFFORTS = {"quick": (0.5e6, 1e5, 1), "standard": (28e6, 3e6, 12), "thorough": (170e6, 3e7, 36)}
GROWTH = 0.75  # work grows with this power of the pairs
LONGEST_TASK = 5e8  # so that a stop is heard within seconds
UNLIMITED_DEPTH = 64


@dataclass
class Search:
    """One build's search. Its pools share the threads and the random numbers, and add up to one score."""

    settings: BuildSettings
    total_weight: float
    threads: Executor
    progress: Progress
    earned: float = 0.0  # outside the pool being searched
    stopped: bool = False
    rng: np.random.Generator = field(init=False)

    def __post_init__(self) -> None:
        self.rng = np.random.default_rng(self.settings.seed)

    def report(self, stage: str, done: float, score: float | None = None) -> bool:
        """Progress that remembers a request to stop."""
        self.stopped |= self.progress(stage, done, score)
        return self.stopped

    def cover(self, sets: Sets, pool: Ints, product_count: int, depth: int, starts: Sequence[Tree] = ()) -> Tree:
        """Categories of the pool's products, to go under a category at `depth`. The root holds all other products."""
        levels = self._levels(len(sets), depth)
        sets = _within_reach(sets, pool, product_count, self.settings)
        if not len(sets) or levels < 1:
            return Tree.flat(product_count)
        instance, chunk_products = Instance.of(sets, pool, product_count, self.settings, levels)
        seed = int(self.rng.integers(2**30))
        best_start = sorted(starts, key=lambda start: measure(start, sets, self.settings).score)[-1:]
        seeds = [instance.empty(), *(to_solution(start, sets, instance, chunk_products) for start in best_start)]
        solution = max(self.threads.map(lambda start: greedy(instance, start, seed), seeds), key=lambda one: one.earned)

        def report(done: float, earned: float) -> bool:
            return self.report("Covering more searches", done, (self.earned + earned) / self.total_weight)

        if not report(0, solution.earned):
            rate, least, rounds = EFFORTS[self.settings.effort]
            work = max(rate * (len(instance.chunks.values) / 1000) ** GROWTH, least)
            rounds = max(rounds, math.ceil(work / 2 / LONGEST_TASK))
            solution = improve(instance, solution, work, rounds, self.rng, self.threads, report)
        return to_tree(solution, chunk_products, product_count)

    def _levels(self, set_count: int, depth: int) -> int:
        """How deep covers may nest. Grouping a wide level afterwards costs no score, but it takes levels."""
        if not self.settings.max_depth:
            return UNLIMITED_DEPTH
        levels, width = self.settings.max_depth - depth, max(self.settings.max_children or set_count, 2)
        for_groups = int(math.log(max(set_count, 1), width + 0.5))
        return min(max(levels - for_groups, math.ceil(levels / 2)), UNLIMITED_DEPTH)


def _within_reach(sets: Sets, pool: Ints, product_count: int, settings: BuildSettings) -> Sets:
    """The sets that a category of the pool's products could cover."""
    in_pool = np.zeros(product_count, bool)
    in_pool[pool] = True
    available = sets.products.keep(in_pool[sets.products.values]).sizes
    smallest = np.maximum(available, settings.min_products)
    return sets.take(np.flatnonzero((CoverTest.of(sets, settings).slack(available, smallest) >= 0) & (available > 0)))
