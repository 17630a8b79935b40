"""Cutting a solution into regions that share no product, so that they can be searched side by side."""

import heapq
import math

import numpy as np
from scipy import sparse

from algorithms.arrays import Floats, Longs, Rows
from algorithms.demand.search.instance import Instance, Solution
from algorithms.tree import ROOT

PAIRS_PER_REGION = 150_000
MERGE_ROUNDS = 24


def cut_regions(instance: Instance, solution: Solution, rng: np.random.Generator) -> list[tuple[Longs, Longs]]:
    """The nodes and chunks of each region: whole branches that lie close together, cut differently each time.

    An uncovered set joins the region that has most of its products. The others it must do without, for this round.
    """
    node_count, chunk_count = len(instance), len(instance.chunk_sizes)
    count = 2 * math.ceil(len(instance.chunks.values) / (2 * PAIRS_PER_REGION))
    branch = _top_nodes(solution.parent)
    owner = branch[np.where(solution.home == ROOT, _claimants(instance, rng), solution.home)]
    held = instance.shares @ _membership(owner, node_count)  # nodes by branches
    closeness = _membership(branch, node_count).T @ held
    loads = np.bincount(owner, instance.holders.sizes, node_count).astype(np.float64)
    cluster = _clusters((closeness + closeness.T).tocsr(), loads, loads.sum() / count, rng)
    region = _pack(np.bincount(cluster, loads).astype(np.float64), count)[cluster]

    shares = (held @ _membership(region, count)).tocoo()
    majority = shares.data >= 0.5
    of_node = np.where(solution.parent < 0, count, region[branch])
    uncovered = majority & (solution.parent[shares.row] < 0)
    of_node[shares.row[uncovered]] = shares.col[uncovered]
    nodes = Rows.from_pairs(of_node[1:], np.arange(1, node_count), count + 1)
    chunks = Rows.from_pairs(region[owner], np.arange(chunk_count), count)
    return [
        (np.append(ROOT, nodes[index]), chunks[index].astype(np.int64)) for index in range(count) if nodes.sizes[index]
    ]


def _top_nodes(parent: Longs) -> Longs:
    """Per node, its ancestor just beneath the root. An uncovered node is a branch of its own."""
    top = np.arange(len(parent))
    while (lower := parent[top] > ROOT).any():
        top[lower] = parent[top[lower]]
    return top


def _claimants(instance: Instance, rng: np.random.Generator) -> Longs:
    """Per chunk, one of the smaller sets that hold it."""
    ranked, holders = np.argsort(instance.sizes * rng.lognormal(size=len(instance))), instance.holders
    return ranked[np.minimum.reduceat(np.argsort(ranked)[holders.values], holders.offsets[:-1])]


def _membership(groups: Longs, count: int) -> sparse.csr_array:
    return Rows(np.arange(len(groups) + 1), groups.astype(np.int32)).matrix(count, np.float32)


def _clusters(closeness: sparse.csr_array, loads: Floats, most: float, rng: np.random.Generator) -> Longs:
    """Again and again, some clusters join their closest neighbour, while the two stay within `most`."""
    cluster = np.arange(len(loads))
    for _ in range(MERGE_ROUNDS):
        edges = closeness.tocoo()
        together = loads[edges.row] + loads[edges.col]
        pull = edges.data * rng.uniform(0.5, 1, edges.nnz) * (edges.row != edges.col) * (together <= most)
        pull /= np.sqrt(together + 1)
        strongest = np.zeros(len(loads))
        np.maximum.at(strongest, edges.row, pull)
        stays = rng.random(len(loads)) < 0.5
        joins = (pull > 0) & (pull == strongest[edges.row]) & ~stays[edges.row] & stays[edges.col]
        joiners, hosts = edges.row[joins], edges.col[joins]
        fits = (loads + np.bincount(hosts, loads[joiners], len(loads)))[hosts] <= most
        fits[np.unique(hosts, return_index=True)[1]] = True  # one always does
        target = np.arange(len(loads))
        target[joiners[fits]] = hosts[fits]
        survivors, target = np.unique(target, return_inverse=True)
        merge = _membership(target, len(survivors))
        closeness, loads, cluster = merge.T @ closeness @ merge, merge.T @ loads, target[cluster]
    return cluster


def _pack(loads: Floats, count: int) -> Longs:
    """Share out clusters evenly among `count` regions, the largest first."""
    region, lightest = np.zeros(len(loads), np.int64), [(0.0, index) for index in range(count)]
    for cluster in np.argsort(-loads, kind="stable").tolist():
        load, region[cluster] = lightest[0]
        heapq.heapreplace(lightest, (load + loads[cluster], lightest[0][1]))
    return region
