"""Annealing in ever cooler rounds, each made of independent tasks. The number of threads does not affect the result."""

from collections.abc import Callable, Generator
from concurrent.futures import Executor
from contextlib import closing

import numpy as np

from algorithms.arrays import Longs
from algorithms.demand.search.annealing import Schedule, anneal
from algorithms.demand.search.instance import Instance, Solution
from algorithms.demand.search.regions import cut_regions

HOT, COLD = 0.3, 0.04
COOLED = 0.7  # the share of the rounds after which a task may no longer end worse than it began
FEWEST_PAIRS_TO_CUT = 150_000  # below this the search levels off in time, and cuts only get in its way
UNCUT_EVERY = 6  # rounds, and always the last but one: a broad set needs products from many regions
RIVALS = 2  # tasks that search the whole tree in a round that is not cut

Steps = Generator[tuple[float, Solution], None, None]  # the share of a round that is done, and the solution then


def improve(
    instance: Instance,
    solution: Solution,
    work: float,
    rounds: int,
    rng: np.random.Generator,
    threads: Executor,
    report: Callable[[float, float], bool],
) -> Solution:
    """The best solution after any round. `report` hears the share done and the weight earned, and may ask to stop."""
    best, heats = solution, np.geomspace(HOT, COLD, rounds + 1).tolist()
    for number in range(rounds):
        keep_best = number + 1 > COOLED * rounds
        schedule = Schedule(int(rng.integers(2**30)), work / rounds, heats[number], heats[number + 1], keep_best)
        cut = len(instance.chunks.values) >= FEWEST_PAIRS_TO_CUT and (rounds - number) % UNCUT_EVERY != 2
        if cut and (regions := cut_regions(instance, solution, rng)):
            steps = _by_region(instance, solution, schedule, regions, threads)
        else:
            steps = _as_rivals(instance, solution, schedule, threads)
        with closing(steps):
            for done, reached in steps:
                solution, best = reached, reached if reached.earned >= best.earned else best
                if report((number + done) / rounds, best.earned):
                    return best
    return best


def _as_rivals(instance: Instance, solution: Solution, schedule: Schedule, threads: Executor) -> Steps:
    shared = [schedule._replace(seed=schedule.seed + rival, work=schedule.work / RIVALS) for rival in range(RIVALS)]
    yield 1, max(threads.map(lambda own: anneal(instance, solution, own), shared), key=lambda found: found.earned)


def _by_region(
    instance: Instance, solution: Solution, schedule: Schedule, regions: list[tuple[Longs, Longs]], threads: Executor
) -> Steps:
    loads = np.array([instance.chunks.sizes[nodes].sum() for nodes, _ in regions])
    # Regions of about the same size get the same work, so that their threads end together.
    loads = np.where(loads < 2 * loads.mean(), np.median(loads), loads)
    shares = (loads / loads.sum()).tolist()

    def search(index: int) -> Solution:
        own = schedule._replace(seed=schedule.seed + index, work=schedule.work * shares[index])
        return _anneal_region(instance, solution, *regions[index], own)

    parent, home, earned = solution.parent.copy(), solution.home.copy(), 0.0
    for index, found in enumerate(threads.map(search, range(len(regions)))):
        nodes, chunks = regions[index]
        parent[nodes], home[chunks], earned = found.parent, found.home, earned + found.earned
        yield (index + 1) / len(regions), solution if index + 1 < len(regions) else Solution(parent, home, earned)


def _anneal_region(instance: Instance, solution: Solution, nodes: Longs, chunks: Longs, schedule: Schedule) -> Solution:
    parent = solution.parent[nodes]
    start = Solution(
        np.where(parent < 0, parent, nodes.searchsorted(parent)), nodes.searchsorted(solution.home[chunks])
    )
    found = anneal(instance.part(nodes, chunks), start, schedule)
    return Solution(np.where(found.parent < 0, found.parent, nodes[found.parent]), nodes[found.home], found.earned)
