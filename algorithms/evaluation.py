"""Comparing algorithms on one shop: the experiments of sections 5.3 and 5.4 of Avron et al."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from algorithms.build import build
from algorithms.demand.coverage import measure, members
from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from algorithms.metrics import measure_tree
from algorithms.problem import Problem, Progress, silent
from algorithms.publishing.words import title_vectors
from algorithms.settings import ALGORITHMS, BuildSettings
from algorithms.tree import Tree

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
# These give one tree whatever the threshold and the searches, so it is built once and scored many times.
UNSTEERED = ("existing", "attribute", "attribute-exact", "gencat", "c45")


@dataclass(frozen=True)
class Plan:
    algorithms: Sequence[str]
    thresholds: Sequence[float] = THRESHOLDS
    splits: int = 3  # rounds of building on a part of the searches: a random half, and a short log


@dataclass(frozen=True)
class Outcome:
    """How one algorithm did. Every field is plain JSON."""

    algorithm: str
    refusal: str = ""  # why it could not run, in which case nothing else is measured
    coverage: float | None = None
    optimal: bool = False
    clicks: float | None = None
    unimportance: float | None = None
    categories: int | None = None
    depth: int | None = None
    widest: int | None = None
    seconds: float | None = None
    cohesiveness: float | None = None
    cohesiveness_by_size: float | None = None
    train: float | None = None
    test: float | None = None
    from_short_log: float | None = None
    by_threshold: Sequence[float] = ()  # coverage at each of the plan's thresholds


class Cohesiveness(NamedTuple):
    """The mean cosine between the titles of two products in one category, averaged over the categories."""

    uniform: float | None
    by_size: float | None


def evaluate(problem: Problem, settings: BuildSettings, plan: Plan, progress: Progress = silent) -> list[Outcome]:
    """Run each algorithm at the settings' threshold, at each of the plan's, and on parts of the searches."""
    if not len(problem.sets.products.values):
        raise Refused("Algorithms are compared on searches that have results. Upload searches first.")
    titles, outcomes = title_vectors(problem.catalog.titles), []
    for algorithm in plan.algorithms:
        try:
            outcomes.append(_Trial(problem, replace(settings, algorithm=algorithm), plan, progress).outcome(titles))
        except Refused as refusal:
            outcomes.append(Outcome(algorithm, str(refusal)))
    return outcomes


def halves(sets: Sets, rng: np.random.Generator) -> tuple[Sets, Sets]:
    """The sets that have products, split at random into two of equal number."""
    one, other = np.array_split(rng.permutation(np.flatnonzero(sets.products.sizes)), 2)
    return sets.take(np.sort(one)), sets.take(np.sort(other))


def short_log(sets: Sets, rng: np.random.Generator) -> Sets:
    """A sample of the demand, with one draw per distinct search. It has the popular searches, and misses many others.

    So the whole demand stands to it as the next quarter does to a real log: part repeated, and part new.
    """
    rows = np.flatnonzero(sets.products.sizes)
    weights = sets.weights[rows] if sets.weights[rows].any() else np.ones(len(rows))
    counts = rng.multinomial(len(rows), weights / weights.sum())
    return replace(sets.take(rows[counts > 0]), weights=counts[counts > 0].astype(np.float64))


def cohesiveness(tree: Tree, titles: sparse.csr_array) -> Cohesiveness:
    """Over the categories of two products or more, the root aside. `titles` has a unit or zero row per product.

    The cosines of all pairs add up to the squared length of the vectors' sum, less each vector's own.
    """
    judged = 1 + np.flatnonzero(tree.sizes[1:] > 1)
    if not len(judged) or not titles.nnz:
        return Cohesiveness(None, None)
    held, sizes = members(tree).take(judged).matrix(tree.product_count, np.float64), tree.sizes[judged]
    pairs = (held @ titles).power(2).sum(axis=1) - held @ titles.power(2).sum(axis=1)
    cosines = pairs / (sizes * (sizes - 1))
    return Cohesiveness(float(cosines.mean()), float(np.average(cosines, weights=sizes)))


class _Trial:
    """One algorithm's builds."""

    def __init__(self, problem: Problem, settings: BuildSettings, plan: Plan, progress: Progress) -> None:
        self.problem, self.settings, self.plan, self.progress = problem, settings, plan, progress
        self.algorithm = str(settings.algorithm)
        self.step = 0
        self._announce("building")
        started = time.perf_counter()
        self.built = build(problem, settings)
        self.seconds = time.perf_counter() - started

    def outcome(self, titles: sparse.csr_array) -> Outcome:
        tree = self.built.tree
        metrics, alike = measure_tree(tree, self.problem, self.settings), cohesiveness(tree, titles)
        by_threshold = [self._score_at(threshold) for threshold in self.plan.thresholds]
        train, test, from_short_log = self._held_out()
        return Outcome(
            self.algorithm,
            coverage=metrics.coverage,
            optimal=self.built.optimal,
            clicks=metrics.clicks,
            unimportance=metrics.unimportance,
            categories=len(tree) - 1,
            depth=int(tree.depth.max()),
            widest=int(tree.children.sizes.max()),
            seconds=self.seconds,
            cohesiveness=alike.uniform,
            cohesiveness_by_size=alike.by_size,
            train=train,
            test=test,
            from_short_log=from_short_log,
            by_threshold=by_threshold,
        )

    def _score_at(self, threshold: float) -> float:
        self._announce(f"threshold {threshold:g}")
        settings, sets = replace(self.settings, threshold=threshold), self.problem.sets
        return measure(self._tree(sets, settings), sets, settings).score

    def _held_out(self) -> list[float] | list[None]:
        if not self.plan.splits or np.count_nonzero(self.problem.sets.products.sizes) < 2:
            return [None] * 3
        rng = np.random.default_rng(self.settings.seed)  # every algorithm gets the same parts
        sets, scores = self.problem.sets, []
        for split in range(self.plan.splits):
            self._announce(f"held-out searches, round {split + 1} of {self.plan.splits}")
            train, test = halves(sets, rng)
            from_half, from_log = (self._tree(part, self.settings) for part in (train, short_log(sets, rng)))
            trials = (from_half, train), (from_half, test), (from_log, sets)
            scores.append([measure(tree, part, self.settings).score for tree, part in trials])
        return np.mean(scores, axis=0).tolist()

    def _tree(self, sets: Sets, settings: BuildSettings) -> Tree:
        if self.algorithm in UNSTEERED or (sets is self.problem.sets and settings == self.settings):
            return self.built.tree
        return build(replace(self.problem, sets=sets), settings).tree

    def _announce(self, activity: str) -> None:
        plan = self.plan
        done = plan.algorithms.index(self.algorithm) + self.step / (1 + len(plan.thresholds) + plan.splits)
        self.progress(f"{ALGORITHMS[self.algorithm]}: {activity}", done / len(plan.algorithms))
        self.step += 1
