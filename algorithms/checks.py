"""What a taxonomist would want to look at before publishing a tree."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Longs
from algorithms.catalog import Catalog
from algorithms.problem import Problem, Progress, silent
from algorithms.publishing.clues import Clues
from algorithms.publishing.crowd import TINY
from algorithms.publishing.limits import Limits
from algorithms.publishing.oddities import odd_categories, strays
from algorithms.publishing.signs import way_apart
from algorithms.publishing.wording import name_key
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree

STAGE = "Comparing each product with its neighbours"
KINDS = {
    "odd-products": "Products unlike their neighbours",
    "odd-category": "Subcategories unlike their neighbours",
    "duplicate-name": "Duplicate names",
    "too-deep": "Too many levels",
    "too-wide": "Too many subcategories",
    "too-many": "Too many categories",
    "empty": "Empty categories",
    "huge": "Huge categories",
    "tiny": "Tiny categories",
    "single-child": "Single subcategories",
}
HUGE = 20  # pages that nobody leafs through


@dataclass(frozen=True)
class Finding:
    kind: str  # a key of KINDS
    category_id: int
    message: str
    products: tuple[int, ...] = ()
    suggestion_id: int | None = None  # a better home for those products


def check(tree: Tree, catalog: Catalog, settings: BuildSettings, progress: Progress = silent) -> list[Finding]:
    """In the order of KINDS, and the worst first within each. Limits left open are those of a publishable tree."""
    settings = settings.resolved(has_searches=True)
    findings = [
        *_oddities(tree, catalog, progress),
        *_duplicates(tree),
        *_limits(tree, settings),
        *_sizes(tree, settings),
    ]
    order = list(KINDS)
    return sorted(findings, key=lambda finding: order.index(finding.kind))


def _oddities(tree: Tree, catalog: Catalog, progress: Progress) -> Iterator[Finding]:
    clues, names, ids = Clues(Problem(catalog)), tree.labels.names, tree.labels.ids.tolist()
    if not clues.titled:
        return
    # The slow parts are asked for one by one, so that each can be reported.
    for part, done in ("words", 0.05), ("kind", 0.4), ("vectors", 0.6):
        progress(STAGE, done)
        getattr(clues, part)
    progress(STAGE, 0.8)
    for category, products, better in sorted(strays(tree, clues), key=lambda found: -len(found.products)):
        example = f"“{catalog.titles[products[0]]}”"
        subject = f"{example} looks" if len(products) == 1 else f"{len(products):,} products, such as {example}, look"
        here, there = _signpost(tree, category, better), _signpost(tree, better, category)
        message = f"{subject} out of place in “{here}”. Similar products are in “{there}”."
        yield Finding("odd-products", ids[category], message, tuple(products.tolist()), ids[better])
    for node in odd_categories(tree, clues).tolist():
        message = f"“{names[node]}” has little in common with the rest of “{names[tree.parent[node]]}”."
        yield Finding("odd-category", ids[node], message)


def _signpost(tree: Tree, category: int, other: int) -> str:
    """Enough of its path to tell it from the other, since a name such as "Black" says little."""
    names = tree.labels.names[way_apart(tree, category, other)].tolist()
    return " › ".join(names if len(names) <= 4 else [*names[:2], "…", names[-1]])


def _duplicates(tree: Tree) -> Iterator[Finding]:
    names = tree.labels.names
    first: dict[tuple[int, str], int] = {}
    for node, (parent, name) in enumerate(zip(tree.parent.tolist(), names, strict=True)):
        twin = first.setdefault((parent, name_key(name)), node)
        if twin != node:
            message = f"“{names[parent]}” has both “{names[twin]}” and “{name}”."
            yield Finding("duplicate-name", int(tree.labels.ids[node]), message)


def _limits(tree: Tree, settings: BuildSettings) -> Iterator[Finding]:
    depth, width = Limits.of(settings)
    widths = tree.children.sizes
    yield from _each(tree, "too-deep", tree.depth == depth + 1, tree.sizes, f"lies below the last of {depth} levels.")
    yield from _each(tree, "too-wide", widths > width, widths, f"has {{:,}} subcategories, and the limit is {width}.")
    if 0 < settings.max_categories < len(tree):
        message = f"The tree has {len(tree):,} categories, and the limit is {settings.max_categories:,}."
        yield Finding("too-many", int(tree.labels.ids[ROOT]), message)


def _sizes(tree: Tree, settings: BuildSettings) -> Iterator[Finding]:
    sizes, own, below_root = tree.sizes, tree.own.sizes, tree.parent >= 0
    tiny = below_root & (sizes > 0) & (sizes < max(TINY, settings.min_products))
    yield from _each(tree, "empty", below_root & (sizes == 0), sizes, "has no products.")
    yield from _each(
        tree, "huge", own > HUGE * settings.page_size, own, "lists {:,} products that no subcategory holds."
    )
    yield from _each(tree, "tiny", tiny & (sizes == 1), sizes, "has only one product.")
    yield from _each(tree, "tiny", tiny & (sizes > 1), -sizes, "has only {:,} products.")
    single = (tree.children.sizes == 1) & (own == 0)
    yield from _each(tree, "single-child", single, sizes, "holds nothing but one subcategory, which wastes a click.")


def _each(tree: Tree, kind: str, flagged: Flags, badness: Longs, predicate: str) -> Iterator[Finding]:
    """A finding per flagged category, whose sentence may show the size of its badness."""
    nodes = np.flatnonzero(flagged)
    for node in nodes[np.argsort(-badness[nodes], kind="stable")].tolist():
        message = f"“{tree.labels.names[node]}” {predicate.format(abs(badness[node]))}"
        yield Finding(kind, int(tree.labels.ids[node]), message)
