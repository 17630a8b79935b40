"""Extending a tree from one pool of products, each of which is used once."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

import numpy as np

from algorithms.arrays import Flags, Ints, flags_of
from algorithms.demand.coverage import measure
from algorithms.demand.search.annealing import greedy
from algorithms.demand.search.instance import MOST_NESTED, Instance, Solution
from algorithms.demand.search.rounds import improve
from algorithms.demand.search.translation import to_solution, to_tree
from algorithms.demand.search.twins import without_twins
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.problem import Progress
from algorithms.settings import BuildSettings
from algorithms.tree import Tree

# Per effort: the work for a thousand pairs of set and chunk, the least work, and the fewest rounds.
EFFORTS = {"quick": (0.5e6, 1e5, 1), "standard": (32e6, 3e6, 12), "thorough": (190e6, 3e7, 36)}
GROWTH = 0.75  # work grows with this power of the pairs
LARGEST_ROUND = 8e8  # so that a stop is heard within seconds


@dataclass
class Search:
    """One build's search. Its pools share the threads and the random numbers."""

    sets: Sets  # those worth covering
    unclaimed: float  # the weight of the others, which the root earns
    settings: BuildSettings
    threads: Executor
    progress: Progress
    homes: Ints | None = None  # per product, in a start that must lose no cover on the way in
    stopped: bool = False
    rng: np.random.Generator = field(init=False)

    def __post_init__(self) -> None:
        self.rng = np.random.default_rng(self.settings.seed)

    def report(self, stage: str, done: float, score: float | None = None) -> bool:
        """Progress that remembers a request to stop."""
        self.stopped |= self.progress(stage, done, score)
        return self.stopped

    def extend(self, tree: Tree, category: int, pool: Ints, starts: Sequence[Tree] = ()) -> Tree:
        """Add categories of the pool's products beneath a category, for the sets that have no cover lower down."""
        settings = self.settings
        coverage = measure(tree, self.sets, settings)
        unmet = ~coverage.covered | (settings.graded & (coverage.category == category))
        wanted = np.flatnonzero(unmet & self._within_reach(pool, tree.product_count))
        sets, levels = self.sets.take(wanted), self._levels(len(wanted), int(tree.depth[category]))
        if not len(sets) or levels < 1:
            return tree
        instance, chunk_products = Instance.of(
            sets, coverage.earned[wanted], pool, tree.product_count, settings, levels, self.homes
        )
        best = sorted(starts, key=lambda start: measure(start, sets, settings).score)[-1:]
        seeds = [instance.empty(), *(to_solution(start, sets, instance, chunk_products) for start in best)]
        solution = self._solve(instance, seeds, self.unclaimed + coverage.earned.sum())
        scion = to_tree(solution, chunk_products, tree.product_count)
        return tree.grafted(category, without_twins(scion, sets, settings))

    def _solve(self, instance: Instance, seeds: list[Solution], earned_elsewhere: float) -> Solution:
        seed, total = int(self.rng.integers(2**30)), self.unclaimed + self.sets.weights.sum()
        solution = max(self.threads.map(lambda start: greedy(instance, start, seed), seeds), key=lambda one: one.earned)

        def report(done: float, earned: float) -> bool:
            stop = self.report("Covering more searches", done, float((earned_elsewhere + earned) / total))
            return stop or earned >= (instance.weights - instance.baselines).sum() * (1 - 1e-12)

        if report(0, solution.earned):
            return solution
        rate, least, rounds = EFFORTS[self.settings.effort]
        work = max(rate * (len(instance.chunks.values) / 1000) ** GROWTH, least)
        rounds = max(rounds, math.ceil(work / LARGEST_ROUND))
        return improve(instance, solution, work, rounds, self.rng, self.threads, report)

    def _within_reach(self, pool: Ints, product_count: int) -> Flags:
        """Which sets a large enough category of the pool's products could cover."""
        available = self.sets.products.among(flags_of(pool, product_count)).sizes
        smallest = np.maximum(available, self.settings.min_products)
        return CoverTest.of(self.sets, self.settings).slack(available, smallest) >= 0

    def _levels(self, set_count: int, depth: int) -> int:
        """How deep covers may nest. Grouping a wide level afterwards costs no score, but it takes levels."""
        if not self.settings.max_depth:
            return MOST_NESTED
        levels, width = self.settings.max_depth - depth, max(self.settings.max_children or set_count, 2)
        for_groups = int(math.log(max(set_count, 1), width + 0.5))
        return min(max(levels - for_groups, math.ceil(levels / 2)), MOST_NESTED)
