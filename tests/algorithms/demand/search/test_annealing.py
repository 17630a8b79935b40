import numpy as np
import pytest

from algorithms.demand.search.annealing import Schedule, anneal, greedy
from algorithms.demand.search.instance import Instance
from algorithms.demand.search.regions import cut_regions
from algorithms.settings import Yardstick
from tests.oracles import VARIANTS, naive_score, random_problem


def instance_of(rng, yardstick, max_depth=3):
    sets = random_problem(rng, products=80, searches=12).sets
    sets.thresholds[0] = 0.5
    return sets, *Instance.of(sets, np.zeros(len(sets)), np.arange(80, dtype=np.int32), 80, yardstick, max_depth)


def branch(solution, node):
    return [node, *branch(solution, solution.parent[node])] if node else []


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_the_running_score_equals_naive_scoring_of_each_sets_own_category(variant):
    rng = np.random.default_rng(0)
    for seed in range(15):
        yardstick = Yardstick(**variant, threshold=0.6)
        sets, instance, chunk_products = instance_of(rng, yardstick)
        solution = anneal(instance, greedy(instance, instance.empty(), seed), Schedule(seed, 1e5, keep_best=False))
        held = {node: set() for node in np.flatnonzero(solution.parent >= 0)}
        for chunk, home in enumerate(solution.home):
            for node in branch(solution, home):
                held[node].update(chunk_products[chunk].tolist())
        shares = [naive_score([held[node]], sets.take(np.array([node - 1])), yardstick) for node in held]
        assert all(shares)
        assert solution.earned == pytest.approx(instance.weights[list(held)] @ shares)


def test_chunks_hold_each_wanted_product_once_with_others_of_the_same_sets():
    sets, instance, chunk_products = instance_of(np.random.default_rng(1), Yardstick())
    for node, found in enumerate(sets.products, start=1):
        assert sorted(chunk_products.take(instance.chunks[node]).values) == found.tolist()


def test_regions_share_nothing_and_keep_branches_whole():
    rng = np.random.default_rng(2)
    for seed in range(20):
        _, instance, _ = instance_of(rng, Yardstick(threshold=0.5))
        solution = greedy(instance, instance.empty(), seed)
        regions = cut_regions(instance, solution, rng)
        nodes, chunks = (np.concatenate([region[part] for region in regions]) for part in (0, 1))
        assert len(set(chunks)) == len(chunks)
        assert np.bincount(nodes)[1:].max() == 1
        assert set(np.flatnonzero(solution.parent >= 0)) <= set(nodes)
        for own_nodes, own_chunks in regions:
            assert {*solution.parent[own_nodes], *solution.home[own_chunks]} <= {-1, *own_nodes}
