import numpy as np
import pytest
from scipy import sparse

from algorithms.arrays import Rows
from algorithms.publishing import neighbours
from algorithms.publishing.neighbours import nearest
from algorithms.publishing.vectors import side_by_side, trait_vectors
from algorithms.publishing.words import unit_rows, weighted_by_rarity


def random_rows(count, seed):
    return sparse.random_array((count, 20), density=0.2, rng=np.random.default_rng(seed), format="csr")


def test_nearest_rows_equal_those_of_the_dense_product():
    asked, known = random_rows(500, 1), random_rows(80, 2)
    rows, dots = nearest(asked, known, 4)
    dense = (asked @ known.T).toarray()
    np.testing.assert_allclose(dots, -np.sort(-dense)[:, :4], atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(dense, rows, 1) * (dots > 0), dots, atol=1e-5)


def test_past_the_budget_an_even_spread_of_each_column_is_compared(monkeypatch):
    monkeypatch.setattr(neighbours, "COMPARISONS", 0)
    monkeypatch.setattr(neighbours, "GATHERED", 64)
    asked, known = random_rows(30, 1), random_rows(900, 2)
    among = np.random.default_rng(3).integers(900, size=700)
    sampled = (known[among] > 0).toarray().T
    for column in sampled:
        holders = np.flatnonzero(column)
        column[np.setdiff1d(holders, holders[:: len(holders) // 20 + 1])] = False
    dense = (asked @ known[among].T).toarray() * (asked.toarray() @ sampled > 0)
    rows, dots = nearest(asked, known, 4, among)
    np.testing.assert_allclose(dots, -np.sort(-dense)[:, :4], atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(dense, rows, 1) * (dots > 0), dots, atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_trait_vectors_equal_scaled_and_stacked_matrices(seed):
    blocks = [(Rows.from_matrix(random_rows(200, 10 * seed + n)), weight) for n, weight in enumerate((0.4, 1, 0.6))]
    scaled = [unit_rows(weighted_by_rarity(rows.matrix(20, np.float32))) * weight for rows, weight in blocks]
    expected = unit_rows(sparse.hstack(scaled, format="csr"))
    np.testing.assert_allclose(trait_vectors(blocks).toarray(), expected.toarray(), atol=1e-6)


def test_facets_are_numbered_apart():
    facets = [np.array(values, np.int32) for values in ([0, -1, 2], [-1, -1, -1], [1, -1, 0])]
    assert [row.tolist() for row in side_by_side(facets)] == [[0, 5], [], [2, 4]]
