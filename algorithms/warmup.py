"""Runs every compiled loop on a tiny shop, so that a user's first build or edit does not wait for the compiler."""

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Rows
from algorithms.attributes.rebuild import rebuild
from algorithms.build import build
from algorithms.catalog import Attribute, Catalog
from algorithms.demand.coverage import measure
from algorithms.demand.explain import explain
from algorithms.demand.sets import Sets
from algorithms.editing.cover import cover
from algorithms.editing.live import Live
from algorithms.editing.reshaping import gathered
from algorithms.problem import Problem
from algorithms.publishing.carry import carry_over
from algorithms.publishing.clustering import cluster
from algorithms.publishing.finish import finish
from algorithms.publishing.words import title_vectors
from algorithms.settings import BuildSettings, Yardstick
from algorithms.tree import ROOT, Tree

COLOURS, KINDS = ["Red", "Blue", "Green"], ["Shirt", "Shoe", "Hat", "Bag"]


def tiny_shop(count: int = 96) -> Problem:
    """Searches by colour and by kind, which conflict, and by both, which nest."""
    colours, kinds = ([values[n % len(values)] for n in range(count)] for values in (COLOURS, KINDS))
    titles = [f"{colour} {kind}" for colour, kind in zip(colours, kinds, strict=True)]
    attributes = Attribute.of("colour", colours), Attribute.of("kind", kinds)
    catalog = Catalog.of_ids([str(n) for n in range(count)], titles, attributes=attributes)
    texts = [*COLOURS, *KINDS, *titles[:5]]
    results = Rows.from_lists([[n for n, title in enumerate(titles) if text in title] for text in texts])
    return Problem(catalog, Sets.of(texts, results, np.arange(len(texts), 0, -1)))


def _builder(algorithm: str) -> Callable[[Problem], object]:
    return lambda shop: build(shop, BuildSettings(algorithm=algorithm, page_size=4, cores=1))


def _cover(shop: Problem) -> object:
    """A near miss, since any other search is left to the builder's loops."""
    tree = gathered(Tree.flat(len(shop.catalog)), ROOT, shop.sets.products[0][:24], "Red", 2)
    live = Live.of(tree, shop, Yardstick())
    return cover(live, shop.sets.take(np.array([0])), BuildSettings(), first_id=3)


def _explain(shop: Problem) -> object:
    tree, yardstick = Tree.flat(len(shop.catalog)), Yardstick()
    return explain(tree, shop.sets, yardstick, measure(tree, shop.sets, yardstick), shop.sets, shop.catalog.bounds(1))


def _rebuild(shop: Problem) -> object:
    settings = BuildSettings(algorithm="attribute", page_size=4).resolved(has_searches=False)
    return rebuild(build(shop, settings).tree, ROOT, "kind", shop.catalog, settings)


def _publish(shop: Problem) -> object:
    """Clustering, leftovers, a limit that costs categories, and a catalog with a new product."""
    cluster(title_vectors(shop.catalog.titles), np.ones(4), 2)
    tree = finish(Tree.flat(len(shop.catalog)), shop, BuildSettings(page_size=1))
    tree = finish(tree.with_homes(tree.homes.values[1:], tree.homes.owners()[1:]), shop, BuildSettings(max_children=1))
    return carry_over(tree, ["retired", *shop.catalog.ids[1:]], shop.catalog, shop.sets)


STEPS: list[Callable[[Problem], object]] = [
    _builder("demand"),
    _builder("ctcr"),
    _builder("attribute"),
    _builder("c45"),
    _cover,
    _explain,
    _rebuild,
    _publish,
    lambda shop: shop.catalog.packed_ids.containing("1"),
]


def warm_up() -> None:
    """Compile the loops, or load them from the cache."""
    shop = tiny_shop()
    for step in STEPS:
        step(shop)
