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


@pytest.mark.parametrize("most_rows", [10, 25, 300])
def test_expanding_all_opens_level_by_level_as_far_as_fits(most_rows, monkeypatch):
    monkeypatch.setattr(outline, "MOST_ROWS", most_rows)
    rng = np.random.default_rng(0)
    listing = outline.Outline(Live.of(random_tree(rng, categories=40), random_problem(rng), Yardstick()))
    rows = listing.unfolded(0, listing.openable(0))
    closed = [row.level for row in rows if row.children and not row.expanded]
    assert min(most_rows, 40) - max(row.children for row in rows) < len(rows) <= most_rows
    assert all(row.level <= min(closed, default=40) for row in rows if row.expanded)


def test_a_path_can_start_beneath_a_category(desk):
    tree = desk.tree
    boots, footwear, camping = (tree.position(desk[name]) for name in ("Boots", "Footwear", "Camping"))
    assert outline.place_of(tree, boots, footwear).path == "Boots"
    assert outline.place_of(tree, boots, camping).path == "Footwear › Boots"
