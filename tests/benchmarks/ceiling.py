"""A score that no tree can pass, from a linear program, beside the score that is aimed at."""

from collections import Counter, defaultdict

import networkx as nx
import numpy as np
from scipy import optimize, sparse

from algorithms.demand.conflicts import Leeway, shared_products
from algorithms.settings import Yardstick
from taxonomy_app.files import reading
from tests.benchmarks.demand import TARGETS
from tests.benchmarks.harness import Table, holds
from tests.oracles import best_possible_score, random_problem

INPUTS = "bestbuy-search", "homedepot-search", "homedepot-judged"  # the synthetic shops take many minutes
YARDSTICK = Yardstick()


def run(bench):
    table = Table("The most that any tree covers, threshold Jaccard 0.8", "input", "ceiling", "goal")
    for name in INPUTS:
        path = bench.sets(name)
        sets, ids = reading.read_sets(reading.File(path.name, path.read_bytes()))
        table.row(name, ceiling(sets, len(ids)), TARGETS[name][1])
    rng = np.random.default_rng(bench.seed)
    small = [random_problem(rng, products=7, searches=rng.integers(4, 10)) for _ in range(100)]
    sound = all(ceiling(problem.sets, 7) > best_possible_score(problem, YARDSTICK) - 1e-6 for problem in small)
    Table("The ceiling against brute force", "never below the optimum, in 100 cases").row(holds(sound))


def ceiling(sets, product_count):
    """Two covers that cannot nest share no product, and each must keep enough of its own.

    The first variables say how far each set is covered. The others say how much a cover keeps of a group of products
    that are in the same sets.
    """
    sets = sets.take(np.flatnonzero(sets.products.sizes))
    leeway, pairs = Leeway.of(sets, YARDSTICK), shared_products(sets.products, np.ones(product_count, bool))
    nest = leeway.together(pairs.row, pairs.col, pairs.data) | leeway.together(pairs.col, pairs.row, pairs.data)
    rivals = nx.Graph(zip(pairs.row[~nest].tolist(), pairs.col[~nest].tolist(), strict=True))
    groups = Counter(tuple(holders.tolist()) for holders in sets.products.transposed(product_count))

    rows, contested, variables = [], defaultdict(dict), len(sets)  # a row is ({variable: factor}, at most)
    for holders, size in groups.items():
        cliques = [clique for clique in nx.find_cliques(rivals.subgraph(holders)) if len(clique) > 1]
        kept = {holder: variables + index for index, holder in enumerate(sorted(set().union(*cliques)))}
        variables += len(kept)
        rows += [({kept[holder]: 1 for holder in clique}, 1) for clique in cliques]
        for holder, variable in kept.items():
            rows.append(({variable: 1, holder: -1}, 0))
            contested[holder][variable] = -size
    rows += [(own | {holder: -sum(own.values()) - leeway.spare[holder]}, 0) for holder, own in contested.items()]

    matrix = sparse.dok_array((len(rows), variables))
    for index, (factors, _) in enumerate(rows):
        for variable, factor in factors.items():
            matrix[index, variable] = factor
    shares = np.pad(sets.weights / sets.weights.sum(), (0, variables - len(sets)))
    return -optimize.linprog(-shares, matrix, [most for _, most in rows], bounds=(0, 1)).fun
