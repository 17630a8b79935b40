"""The heaviest set of vertices that contains no pair or triple in full: line 10 of Algorithm 1."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from algorithms.arrays import Flags, Floats, Ints, Longs, Rows, offsets_of
from algorithms.compiled import kernel
from algorithms.problem import Progress, silent

STAGE = "Choosing searches that fit together"
SWEEPS, ANNEALING_WORK = 1000, 200_000_000  # passes over the vertices, and the most edges that they may visit in all
BATCH_EDGES = 1000  # small components go to the solver together, as a call costs more than one of them
SOLVER_NODES = 200


class Incidence(NamedTuple):
    """Per vertex, the other two members of each of its edges. A pair's other member is given twice."""

    offsets: Longs
    first: Ints
    second: Ints


@dataclass(frozen=True, eq=False)
class Hypergraph:
    weights: Floats  # positive
    pairs: Ints  # two columns
    triples: Ints  # three columns

    def induced(self, kept: Flags) -> Hypergraph:
        numbers = np.cumsum(kept, dtype=np.int32) - 1
        pairs, triples = (numbers[edges[kept[edges].all(axis=1)]] for edges in (self.pairs, self.triples))
        return Hypergraph(self.weights[kept], pairs, triples)

    def incidence(self) -> Incidence:
        pairs = [self.pairs[:, columns] for columns in ([0, 1, 1], [1, 0, 0])]
        entries = np.concatenate(pairs + [np.roll(self.triples, turn, axis=1) for turn in range(3)])
        vertex, first, second = np.ascontiguousarray(entries[np.argsort(entries[:, 0], kind="stable")].T, np.int32)
        return Incidence(offsets_of(np.bincount(vertex, minlength=len(self.weights))), first, second)

    def components(self) -> tuple[Ints, Longs]:
        """Each vertex's component, and each component's number of edges."""
        links = np.concatenate((self.pairs, self.triples[:, :2], self.triples[:, 1:]))
        matrix = sparse.coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(len(self.weights),) * 2)
        count, component = connected_components(matrix, directed=False)
        edges = np.concatenate((self.pairs[:, 0], self.triples[:, 0]))
        return component, np.bincount(component[edges], minlength=count)


def heaviest_independent_set(graph: Hypergraph, provable: int, progress: Progress = silent) -> tuple[Flags, bool]:
    """The chosen vertices, and whether they are proven the heaviest.

    Vertices that some optimum does without are dropped, and the rest are annealed. Components of at most `provable`
    edges are then solved as integer programs, whose effort is bounded in nodes so that the result is repeatable.
    """
    chosen = _undominated(graph.weights, *graph.incidence())
    core = graph.induced(chosen)
    best = _annealed(core)
    component, edge_counts = core.components()
    proven = edge_counts.max(initial=0) <= provable
    batches = list(_batches(edge_counts, provable))
    for index, batch in enumerate(batches):
        if progress(STAGE, index / len(batches)):
            proven = False
            break
        vertices = np.isin(component, batch)
        best[vertices], solved = _solved(core.induced(vertices), best[vertices])
        proven &= solved
    chosen[chosen] = best
    return chosen, bool(proven)


def _batches(edge_counts: Longs, provable: int) -> Iterator[Longs]:
    components = np.argsort(edge_counts, kind="stable")
    components = components[(edge_counts[components] > 0) & (edge_counts[components] <= provable)]
    batch = np.cumsum(edge_counts[components]) // BATCH_EDGES
    return (components[batch == number] for number in np.unique(batch))


def _solved(graph: Hypergraph, known: Flags) -> tuple[Flags, bool]:
    """The better of the solver's answer and the known one, which can be far ahead when the nodes run out."""
    from scipy.optimize import Bounds, LinearConstraint, milp  # slow to import, and many inputs reduce to nothing

    count, cliques = len(graph.weights), _clique_cover(graph)
    triples = Rows.from_pairs(np.arange(graph.triples.size) // 3, graph.triples.ravel(), len(graph.triples))
    limits = np.repeat([1, 2], [len(cliques), len(triples)])
    result = milp(
        -graph.weights * (1000 / graph.weights.mean()),  # the solver's tolerances are absolute
        constraints=LinearConstraint(Rows.stack([cliques, triples]).matrix(count), ub=limits),
        integrality=np.ones(count),
        bounds=Bounds(0, 1),
        options={"node_limit": SOLVER_NODES, "mip_rel_gap": 0},
    )
    found = known if result.x is None else result.x > 0.5
    return found if graph.weights @ found > graph.weights @ known else known, result.success


def _clique_cover(graph: Hypergraph) -> Rows:
    """Cliques that hold every pair. One constraint per clique is far tighter than one per pair."""
    place = np.argsort(graph.weights, kind="stable")  # heavy vertices get the high bits, and are tried first
    neighbours = [0] * len(place)
    for one, other in np.argsort(place)[graph.pairs].tolist():
        neighbours[one] |= 1 << other
        neighbours[other] |= 1 << one
    pending, cliques = neighbours.copy(), []
    for vertex in range(len(place)):
        while pending[vertex]:
            clique, common = [vertex], neighbours[vertex]
            while common:
                clique.append((common & pending[vertex] or common).bit_length() - 1)
                common &= neighbours[clique[-1]]
            members = sum(1 << member for member in clique)
            for member in clique:
                pending[member] &= ~members
            cliques.append(place[clique])
    return Rows.from_lists(cliques)


def _annealed(graph: Hypergraph) -> Flags:
    weights, incidence = graph.weights, graph.incidence()
    chosen = np.diff(incidence.offsets) == 0
    contenders = np.flatnonzero(~chosen)
    if not len(contenders):
        return chosen
    rng = np.random.default_rng(0)
    sweeps = np.clip(ANNEALING_WORK // len(incidence.first), 10, min(SWEEPS, 10 * len(contenders)))
    hottest, coldest = weights[contenders].max() / 2, np.quantile(weights[contenders], 0.1) / 20
    best = chosen.copy()
    for temperature in np.geomspace(hottest, coldest, sweeps):
        rng.shuffle(contenders)
        _sweep(chosen, weights, *incidence, contenders, temperature * rng.standard_exponential(len(contenders)))
        if weights[chosen].sum() > weights[best].sum():
            best = chosen.copy()
    for _ in range(3):  # allowing no loss, so that whatever still fits gets in
        _sweep(best, weights, *incidence, contenders, np.zeros(len(contenders)))
    return best


@kernel
def _sweep(
    chosen: Flags, weights: Floats, offsets: Longs, first: Ints, second: Ints, vertices: Longs, allowed_loss: Floats
) -> None:
    """Let each vertex in, if the lightest members of the edges that it would fill are worth little more than it."""
    evicted = np.empty(len(chosen), np.int32)
    for turn in range(len(vertices)):
        vertex = vertices[turn]
        if chosen[vertex]:
            continue
        budget, count = weights[vertex] + allowed_loss[turn], 0
        for edge in range(offsets[vertex], offsets[vertex + 1]):
            if chosen[first[edge]] and chosen[second[edge]]:
                loser = first[edge] if weights[first[edge]] < weights[second[edge]] else second[edge]
                chosen[loser], evicted[count] = False, loser
                budget -= weights[loser]
                count += 1
                if budget <= 0:
                    break
        if budget > 0:
            chosen[vertex] = True
        else:
            for index in range(count):
                chosen[evicted[index]] = True


@kernel
def _undominated(weights: Floats, offsets: Longs, first: Ints, second: Ints) -> Flags:
    """Drop a vertex while a neighbour outweighs it and all else that would have to make way for that neighbour."""
    alive = np.empty(len(weights), np.bool_)
    beside = np.empty(len(weights), np.int32)
    for vertex in range(len(weights)):
        alive[vertex], beside[vertex] = True, -1
    changed = True
    while changed:
        changed = False
        for vertex in range(len(weights)):
            for edge in range(offsets[vertex], offsets[vertex + 1]):
                if first[edge] == second[edge]:
                    beside[first[edge]] = vertex
            for edge in range(offsets[vertex], offsets[vertex + 1]):
                rival = first[edge]
                if not (alive[vertex] and alive[rival] and rival == second[edge]):
                    continue
                margin = weights[rival]
                for other in range(offsets[rival], offsets[rival + 1]):
                    one, two = first[other], second[other]
                    if alive[one] and alive[two] and beside[one] != vertex and beside[two] != vertex:
                        margin -= weights[one] if weights[one] < weights[two] else weights[two]
                    if margin < 0 or weights[rival] < weights[vertex]:
                        break
                if margin >= 0 and weights[rival] >= weights[vertex]:
                    alive[vertex], changed = False, True
    return alive
