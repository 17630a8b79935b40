import pytest

from algorithms.attributes.splits import roundest
from algorithms.rules import Rule, rule_name, satisfied
from tests.algorithms.attributes.catalogs import catalog_of

CATALOG = catalog_of(
    price=[5, 20, 49.5, None],
    baseColour=["Navy", ["Navy", "Black"], "Red", None],
    strap=["Black", "Tan", "Steel", "Tan"],
    width=[1, 2, 3, 69],
    in_stock=["Yes", "No", "No", "No"],
)
CASES = [
    (Rule("baseColour", values=("Navy",)), "Navy", [0, 1]),
    (Rule("baseColour", values=("Black",)), "Base colour: Black", [1]),
    (Rule("baseColour", "other", ("Navy",)), "Other base colours", [1, 2]),
    (Rule("baseColour", "missing"), "Base colour not specified", [3]),
    (Rule("price", "range", high=20), "Under $20", [0]),
    (Rule("price", "range", low=20, high=49.5), "$20 to $49.50", [1]),
    (Rule("price", "range", low=20), "$20 and up", [1, 2]),
    (Rule("width", "range", high=3), "Width under 3", [0, 1]),
    (Rule("width", values=("69",)), "Width: 69", [3]),
    (Rule("in_stock", values=("Yes",)), "In stock: Yes", [0]),
]


@pytest.mark.parametrize(("rule", "name", "products"), CASES)
def test_a_rule_has_a_name_that_stands_alone_and_products_that_meet_it(rule, name, products):
    assert rule_name(rule, CATALOG) == name
    assert satisfied(rule, CATALOG).nonzero()[0].tolist() == products
    assert Rule.from_json(rule.as_json()) == rule


def test_no_product_meets_a_rule_on_a_lost_attribute():
    assert not satisfied(Rule("flavour", "missing"), CATALOG).any()


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [(19.99, 24.99, 20), (20, 29.99, 25), (60, 61, 61), (0.21, 0.34, 0.3), (-3, 2, 0), (-8, -4, -5)],
)
def test_ranges_are_cut_at_round_numbers(low, high, cut):
    assert roundest(float(low), float(high)) == cut
