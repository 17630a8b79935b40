"""The tables that several formats share: categories, products, coverage, and changes from the live tree."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Rows
from algorithms.demand.coverage import members
from algorithms.diff import Diff
from algorithms.tree import ROOT
from taxonomy_app.files.paths import category_paths
from taxonomy_app.files.reading.live import find_paths
from taxonomy_app.files.writing.export import Export, spelled_paths
from taxonomy_app.files.writing.tables import Cells


class Listing(NamedTuple):
    header: Cells
    rows: Iterable[Cells]


def categories(export: Export) -> Listing:
    """Parents first."""
    tree = export.tree
    parents = np.where(tree.parent >= 0, export.codes[tree.parent], "")
    columns = (export.codes, parents, tree.labels.names, spelled_paths(export.paths), tree.sizes.tolist())
    return Listing(("code", "parent", "name", "path", "product_count"), zip(*columns, strict=True))


def products(export: Export) -> Listing:
    """A row per product and home. The level columns keep a name such as "A > B" apart from a path."""
    depth = int(export.tree.depth.max())

    def rows() -> Iterator[Cells]:
        own, catalog = export.tree.own, export.catalog
        named = zip(catalog.packed_ids.take(own.values), catalog.packed_titles.take(own.values), strict=True)
        for category, path in enumerate(export.paths):
            export.progress("Writing products", own.offsets[category] / len(own.values))
            place = (export.codes[category], " > ".join(path), *path, *[""] * (depth - len(path)))
            for product in islice(named, own.sizes[category]):
                yield product + place

    levels = (f"level_{level + 1}" for level in range(depth))
    return Listing(("product_id", "title", "category_code", "path", *levels), rows())


def coverage(export: Export) -> Listing:
    found = export.coverage
    columns = {
        "search": export.sets.texts,
        "weight": export.sets.weights.tolist(),
        "status": np.where(found.set_sizes > 0, np.where(found.covered, "covered", "uncovered"), "no results").tolist(),
        "results": found.set_sizes.tolist(),
        "best_category": spelled_paths(export.paths)[found.category],
        "similarity": found.similarity.round(4).tolist(),
        "precision": found.precision.round(4).tolist(),
        "recall": found.recall.round(4).tolist(),
    }
    return Listing(tuple(columns), zip(*columns.values(), strict=True))


def changes(diff: Diff) -> Listing:
    """A row per change to a category. The new path of one that is gone is where its shoppers should go."""
    old, new = spelled_paths(category_paths(diff.old)), spelled_paths(category_paths(diff.new))

    def rows() -> Iterator[Cells]:
        for kind, found in (("renamed", diff.renamed), ("moved", diff.moved), ("split off", diff.split)):
            yield from ((kind, old[diff.origin[node]], new[node], int(diff.new.sizes[node])) for node in found)
        yield from (
            ("added", "", new[node], int(diff.new.sizes[node])) for node in np.setdiff1d(diff.added, diff.split)
        )
        for kind, found in (("merged", diff.merged), ("removed", np.setdiff1d(diff.removed, diff.merged))):
            yield from ((kind, old[node], new[diff.destination[node]], int(diff.old.sizes[node])) for node in found)

    return Listing(("change", "old_path", "new_path", "product_count"), rows())


def old_to_new(export: Export, diff: Diff) -> Listing:
    heirs = diff.destination
    columns = {
        "old_code": diff.old.labels.codes,
        "old_path": spelled_paths(category_paths(diff.old)),
        "fate": np.where(diff.successor >= 0, "kept", "gone").tolist(),
        "new_code": export.codes[heirs],
        "new_path": spelled_paths(export.paths)[heirs],
    }
    return Listing(tuple(columns), list(zip(*columns.values(), strict=True))[1:])


def additions(export: Export, diff: Diff) -> Listing:
    nodes, found = diff.joined
    nodes, found = nodes[nodes != ROOT], found[nodes != ROOT]
    columns = (export.catalog.packed_ids.take(found), export.codes[nodes], spelled_paths(export.paths)[nodes])
    return Listing(("product_id", "new_code", "new_path"), zip(*columns, strict=True))


def removals(export: Export, diff: Diff) -> Listing:
    """With the new path of a category that stays, where the product would otherwise linger."""
    ended = ended_memberships(export, diff)
    nodes = ended.owners()
    stays = np.where(diff.successor >= 0, spelled_paths(export.paths)[diff.successor], "")
    old = (diff.old.labels.codes, spelled_paths(category_paths(diff.old)), stays)
    columns = (export.catalog.packed_ids.take(ended.values), *(column[nodes] for column in old))
    return Listing(("product_id", "old_code", "old_path", "now_at"), zip(*columns, strict=True))


def ended_memberships(export: Export, diff: Diff) -> Rows:
    """Per live category, the products to take out. A catalog may list them above their homes too."""
    nodes, found = diff.left
    if (origin := export.catalog.origin) and (origin.listed.sizes > 1).any():
        listed = find_paths(diff.old, origin.paths).take(origin.listed.values)
        listed_products, heirs = origin.listed.owners()[listed.owners()], diff.successor[listed.values]
        gone = (heirs < 0) | ~members(diff.new).matrix(len(export.catalog), bool)[heirs.clip(0), listed_products]
        nodes, found = np.append(nodes, listed.values[gone]), np.append(found, listed_products[gone])
    return Rows.from_pairs(nodes[nodes != ROOT], found[nodes != ROOT], len(diff.old))
