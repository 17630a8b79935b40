"""CCT, the baselines, and the dendrogram beneath them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import linkage, to_tree

from algorithms.arrays import Rows
from algorithms.build import build
from algorithms.demand import dendrogram
from algorithms.demand.cct import embeddings
from algorithms.demand.coverage import measure
from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from algorithms.problem import silent
from algorithms.settings import BuildSettings
from tests.oracles import VARIANTS, members, problem_of, random_problem, random_tree, shirts


def clusters(points):
    own = Rows.from_lists([[point] for point in range(len(points))])
    tree = dendrogram.dendrogram(sparse.csr_array(points), own, len(points), 0, silent)
    tree.validate()
    return {frozenset(held) for held in members(tree)}


def score(problem, **settings):
    settings = BuildSettings(**settings)
    return measure(build(problem, settings).tree, problem.sets, settings).score


def test_a_small_dendrogram_is_average_linkage():
    points = np.random.default_rng(0).random((30, 4))
    _, nodes = to_tree(linkage(points, "average"), rd=True)
    assert clusters(points) == {frozenset(node.pre_order()) for node in nodes}


def test_a_large_dendrogram_is_binary_and_keeps_distant_clusters_apart(monkeypatch):
    monkeypatch.setattr(dendrogram, "EXACT_UP_TO", 50)
    monkeypatch.setattr(dendrogram, "CELLS", 20)
    points = np.random.default_rng(1).random((100, 3)) + np.repeat([[0], [9]], [30, 70], axis=0)
    found = clusters(points)
    assert len(found) == 199
    assert {frozenset(range(30)), frozenset(range(30, 100))} <= found
    assert len(clusters(np.ones((100, 2)))) == 199


@pytest.mark.parametrize(("similarity", "value"), [("jaccard", 2 / 5), ("f1", 4 / 7), ("perfect-recall", 0.7)])
def test_a_set_is_embedded_as_its_similarity_to_every_set(similarity, value):
    vectors = embeddings(shirts().sets.products, 9, similarity).toarray()
    assert vectors[1, :3] == pytest.approx([value, 1, 0])


def test_cct_covers_all_the_shirts_as_in_figure_7():
    assert score(shirts(), algorithm="cct", threshold=0.6) == 1


@pytest.mark.parametrize("algorithm", ["cct", "ic-q"])
@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_clustered_trees_are_valid_and_named(algorithm, variant):
    rng = np.random.default_rng(2)
    for searches in (1, 2, 9):
        problem = random_problem(rng, products=20, searches=searches)
        tree = build(problem, BuildSettings(algorithm=algorithm, max_branches=searches % 2 + 1, **variant)).tree
        assert all(tree.labels.names)
    assert len(build(replace(problem, sets=Sets.none()), BuildSettings(algorithm=algorithm, **variant)).tree) == 1


def test_products_cluster_by_their_searches_or_by_their_titles():
    problem = problem_of({"boots": ("ab", 1), "hats": ("cd", 1), "lamps": ("ef", 1)})
    titles = ["red boot", "red hat", "blue boot", "blue cap", "desk lamp", "floor lamp"]
    problem = replace(problem, catalog=replace(problem.catalog, titles=titles))
    assert score(problem, algorithm="ic-q") == 1
    tree = build(problem, BuildSettings(algorithm="ic-s")).tree
    assert {4, 5} in members(tree)


def test_the_existing_tree_comes_back_as_it_is():
    existing = random_tree(np.random.default_rng(3), products=9)
    tree = build(replace(shirts(), existing=existing), BuildSettings(algorithm="existing")).tree
    assert members(tree) == members(existing)
    assert tree.labels.names.tolist() == existing.labels.names.tolist()


@pytest.mark.parametrize(("algorithm", "lack"), [("existing", "no tree"), ("ic-s", "titles")])
def test_a_baseline_says_what_it_lacks(algorithm, lack):
    with pytest.raises(Refused, match=lack):
        build(shirts(), BuildSettings(algorithm=algorithm))
