from dataclasses import replace

import numpy as np

from algorithms.arrays import Rows
from algorithms.catalog import Catalog
from algorithms.checks import KINDS, check
from algorithms.settings import BuildSettings
from algorithms.tree import Labels, Tree
from tests.oracles import random_tree


def shop(shelves):
    """From {path: titles}, parents first."""
    paths = ["", *shelves]
    titles = [title for held in shelves.values() for title in held]
    ends = np.cumsum([len(held) for held in shelves.values()])
    own = Rows.from_lists([[], *np.split(np.arange(len(titles)), ends[:-1])])
    parent = [-1] + [paths.index(path.rpartition("/")[0]) for path in shelves]
    labels = Labels.named(["All"] + [path.rpartition("/")[2] for path in shelves])
    catalog = replace(Catalog.of_ids([str(number) for number in range(len(titles))]), titles=titles)
    return Tree.assemble(parent, own, len(titles), labels), catalog


def found(shelves, **settings):
    tree, catalog = shop(shelves)
    findings = check(tree, catalog, BuildSettings(**settings))
    return [(finding.kind, tree.labels.names[tree.position(finding.category_id)]) for finding in findings]


def test_a_sound_tree_has_no_findings():
    assert found({"Drills": ["Acme Drill"] * 5, "Lamps": ["Oak Lamp"] * 5}) == []


def test_sizes_names_and_single_children_are_found():
    shelves = {"A": [], "A/Rug": [""] * 3, "Saws": [""] * 21, "saw": [""], "Gone": []}
    expected = [("duplicate-name", "saw"), ("empty", "Gone"), ("huge", "Saws"), ("tiny", "saw"), ("single-child", "A")]
    assert found(shelves, page_size=1) == expected


def test_each_shape_limit_is_checked():
    shelves = {path: [""] * 3 for path in ("A", "A/B", "A/B/C", "D")}
    expected = [("too-deep", "B"), ("too-wide", "All"), ("too-many", "All")]
    assert found(shelves, max_depth=1, max_children=1, max_categories=4) == expected


def test_a_makers_category_may_hold_any_of_its_products():
    made = ["Tessaly Wool Tailored Blazer"] * 12 + ["Tessaly Drift Suede Sneakers"] * 2
    others = {"Shoes": ["Vantrel Drift Suede Sneakers"] * 10, "Rugs": ["Rug"] * 20}
    assert found({"Blazers": made} | others) == [("odd-products", "Blazers")]
    assert found({"Tessaly": made} | others) == []


SNEAKERS = {"Sneakers": ["Vantrel Drift Suede Sneakers"] * 10, "Rugs": ["Rug"] * 20}


def test_beneath_a_maker_or_a_colour_only_a_name_that_says_a_kind_keeps_other_kinds_out():
    made = ["Tessaly Wool Tailored Blazer Grey"] * 12 + ["Tessaly Drift Suede Sneakers Grey"] * 2
    assert found({"Tessaly": ["Rug"], "Tessaly/Apparel": made} | SNEAKERS) == []
    assert found({"Grey": made} | SNEAKERS) == []
    assert found({"Tessaly": ["Rug"], "Tessaly/Blazers": made} | SNEAKERS) == [("odd-products", "Blazers")]
    assert found({"Blazers": ["Rug"], "Blazers/Grey": made} | SNEAKERS) == [("odd-products", "Grey")]


def test_a_sort_of_what_a_name_says_is_at_home_there():
    red = ["Rocia Patent Party Heels"] * 12 + ["Vantrel Drift Cork Wedges"] * 2
    others = {"Heels/Wedges": ["Vantrel Drift Cork Wedges"] * 10, "Rugs": ["Rug"] * 20}
    assert found({"Heels": [], "Heels/Party Heels": red} | others) == []


def test_the_suggested_home_goes_no_lower_than_the_names_fit():
    blazers = ["Tessaly Wool Tailored Blazer"] * 12 + ["Vantrel Drift Suede Sneakers"] * 2
    alike = ["Vantrel Drift Pink Suede Sneakers"] * 10
    for name, suggested in ("Pink", "Sneakers"), ("Suede", "Sneakers › Suede"):
        shelves = {"Blazers": blazers, "Sneakers": ["Mesh Sneakers"], f"Sneakers/{name}": alike}
        tree, catalog = shop(shelves | {"Rugs": ["Rug"] * 20})
        (finding,) = check(tree, catalog, BuildSettings())
        assert finding.message.endswith(f"are in “{suggested}”.")
        assert suggested.endswith(tree.labels.names[tree.position(finding.suggestion_id)])


def test_sneakers_named_blazer_are_found_among_the_blazers():
    blazers = ["Tessaly Wool Tailored Blazer"] * 12 + ["Vantrel Blazer Suede Sneakers"] * 2
    tree, catalog = shop({"Blazers": blazers, "Shoes": ["Vantrel Drift Suede Sneakers"] * 10, "Rugs": ["Rug"] * 20})
    (finding,) = check(tree, catalog, BuildSettings())
    assert (finding.category_id, finding.products, finding.suggestion_id) == (2, (12, 13), 3)
    assert "Similar products are in “Shoes”" in finding.message


def test_a_subcategory_unlike_its_siblings_is_found():
    shoes = {f"Shoes/{kind}": [f"Brisko {kind} Shoes"] * 4 for kind in ("Trail", "Road", "Golf", "Court")}
    shelves = {"Shoes": [], **shoes, "Shoes/Pans": ["Copper Frying Pan"] * 4, "Rugs": ["Jute Rug"] * 60}
    assert found(shelves) == [("odd-category", "Pans")]


def test_any_tree_can_be_checked():
    rng = np.random.default_rng(0)
    for _ in range(100):
        tree = random_tree(rng, products=40, categories=rng.integers(1, 12), branches=2)
        titles = [" ".join(rng.choice(["Oak", "Lamp", "Saw", "-", "2"], rng.integers(3))) for _ in range(40)]
        catalog = replace(Catalog.of_ids(list(map(str, range(40)))), titles=titles)
        for finding in check(tree, catalog, BuildSettings(max_depth=2)):
            assert finding.kind in KINDS
            assert finding.category_id in tree.labels.ids
