import numpy as np
import pytest

from algorithms.editing.live import Live
from algorithms.settings import Yardstick
from taxonomy_app.reports import outline
from taxonomy_app.reports.category import ByPopularity
from tests.oracles import random_problem, random_tree


@pytest.mark.parametrize("seed", range(10))
def test_pages_by_popularity_equal_a_full_sort_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    popularity, products = rng.integers(4, size=50).astype(float), np.flatnonzero(rng.random(50) < 0.7)
    pages = [ByPopularity(products, popularity)[start : start + 7] for start in range(0, 50, 7)]
    assert np.concatenate(pages).tolist() == sorted(products, key=lambda product: -popularity[product])


@pytest.mark.parametrize("seed", range(10))
def test_the_rows_reach_the_selected_category_and_account_for_every_sibling(seed, monkeypatch):
    monkeypatch.setattr(outline, "PAGE", 2)
    monkeypatch.setattr(outline, "MOST_ROWS", 8)
    rng = np.random.default_rng(seed)
    tree, selected = random_tree(rng, categories=40), int(rng.integers(40))
    everything = {str(category) for category in tree.labels.ids}
    rows = outline.Outline(Live.of(tree, random_problem(rng), Yardstick())).unfolded(selected, everything)
    branches = [row for row in rows if isinstance(row, outline.Branch)]
    nodes = [tree.position(branch.id) for branch in branches]
    assert nodes == sorted(nodes)
    assert selected in nodes
    for branch in branches:
        children = sum(getattr(row, "hidden", 1) for row in rows if row.parent == branch.id)
        assert children == branch.children * branch.expanded
