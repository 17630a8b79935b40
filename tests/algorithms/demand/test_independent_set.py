from itertools import product

import numpy as np
import pytest

from algorithms.demand.independent_set import Hypergraph, heaviest_independent_set


def random_hypergraph(rng, count, pairs, triples):
    def edges(number, size):
        return np.array([rng.choice(count, size, replace=False) for _ in range(number)], np.int32).reshape(-1, size)

    return Hypergraph(rng.integers(3, 9, count).astype(float), edges(pairs, 2), edges(triples, 3))


def independent(graph, chosen):
    return ~(chosen[..., graph.pairs].all(axis=-1).any(axis=-1) | chosen[..., graph.triples].all(axis=-1).any(axis=-1))


@pytest.mark.parametrize("triples", [0, 12])
def test_the_proven_set_is_as_heavy_as_brute_force_finds(triples):
    rng = np.random.default_rng(0)
    choices = np.array(list(product([False, True], repeat=11)))
    for _ in range(40):
        graph = random_hypergraph(rng, 11, rng.integers(25), triples)
        chosen, proven = heaviest_independent_set(graph, provable=100)
        assert proven
        assert independent(graph, chosen)
        assert graph.weights @ chosen == (choices[independent(graph, choices)] @ graph.weights).max()


def test_annealing_alone_comes_close_and_claims_no_proof():
    graph = random_hypergraph(np.random.default_rng(1), 60, 150, 40)
    annealed, proven = heaviest_independent_set(graph, provable=0)
    assert not proven
    assert independent(graph, annealed)
    assert graph.weights @ annealed >= 0.98 * graph.weights @ heaviest_independent_set(graph, provable=1000)[0]


def test_a_stop_keeps_the_best_so_far_without_a_proof():
    graph = random_hypergraph(np.random.default_rng(2), 40, 150, 0)
    chosen, proven = heaviest_independent_set(graph, 1000, lambda *heard: True)
    assert chosen.any()
    assert independent(graph, chosen)
    assert not proven
