"""Catalogs for the tests of attribute trees."""

import csv

from algorithms.attributes.importance import Importance
from algorithms.catalog import Attribute, Catalog
from algorithms.problem import Problem
from algorithms.settings import BuildSettings
from tests.oracles import PAPERS


def catalog_of(popularity=None, **columns):
    ids = [f"P{n}" for n in range(len(next(iter(columns.values()))))]
    attributes = [Attribute.of(name, cells, "$" * (name == "price")) for name, cells in columns.items()]
    return Catalog.of_ids(ids, popularity=popularity, attributes=attributes)


def columns_of(name):
    with (PAPERS / name).open() as file:
        header, *rows = csv.reader(file)
    return {column: list(cells) for column, *cells in zip(header, *rows, strict=True) if column != "id"}


def paper_problem(products, part_worths):
    worths = {}
    for attribute, value, worth in zip(*columns_of(part_worths).values(), strict=True):
        worths.setdefault(attribute, {})[value] = float(worth)
    return Problem(catalog_of(**columns_of(products)), importance=Importance(worths))


def phones():
    return paper_problem("phones.csv", "phones-part-worths.csv")


def tires():
    return paper_problem("tires.csv", "tire-part-worths.csv")


def as_published(algorithm="attribute", **settings):
    return BuildSettings(algorithm=algorithm, **{"page_size": 1, "max_depth": 0, "max_children": 0} | settings)


def plain_problem(rng, products, attributes, values=3):
    """As the paper assumes: distinct products with one value of each attribute."""
    codes = rng.choice(values**attributes, products, replace=False)
    columns = {f"a{a}": [f"v{code // values**a % values}" for code in codes] for a in range(attributes)}
    worths = {name: {f"v{value}": rng.uniform(0, 7.9) for value in range(values)} for name in columns}
    return Problem(catalog_of(rng.pareto(1, products) + 0.1, **columns), importance=Importance(worths))


def messy_problem(rng, products):
    """Many values, numbers, gaps, several values, identical and unsold products."""
    tags = ["wool", "silk", "cotton", "linen"]
    catalog = catalog_of(
        rng.integers(0, 6, products),
        brand=[f"Brand {n}" for n in rng.zipf(1.6, products) % 12],
        price=[None if rng.random() < 0.1 else round(rng.lognormal(3, 1), 2) for _ in range(products)],
        colour=[[None, "Red", "Blue", "Green"][n] for n in rng.integers(4, size=products)],
        fabric=[rng.choice(tags, rng.integers(3), replace=False).tolist() for _ in range(products)],
    )
    worths = {"colour": {"Red": 3.0, "Blue": 1.0}, "price": {catalog.attribute("price").values[0]: 2.5}}
    return Problem(catalog, importance=Importance(worths))
