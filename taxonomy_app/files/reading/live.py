"""The shop's live tree: the catalog's memberships, joined with a tree file if there is one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Flags, Rows, objects
from algorithms.catalog import Attribute, Catalog
from algorithms.tree import ROOT, Tree
from taxonomy_app.files.paths import category_paths
from taxonomy_app.files.reading.attributes import path_attributes
from taxonomy_app.files.reading.outline import Outline, tree_of_paths
from taxonomy_app.files.reading.platforms import PLATFORMS
from taxonomy_app.files.reading.table import listing

_COLLECTION = re.compile(
    r"(?i)(on )?sales?( catalog)?|clearance|outlet|deals|(special )?offers|promotions?|collections|featured|brands"
    r"|new( in| arrivals)?|what.s new|best ?sellers?|gift (ideas|guide)|black friday|angebote|neuheiten|soldes|ofertas"
)


@dataclass(frozen=True, eq=False)
class Live:
    tree: Tree
    catalog: Catalog  # with the branch bounds that the tree needs
    notes: list[str]
    collections: list[str]  # the paths of categories that look like collections, set aside or not


def live_tree(catalog: Catalog, outline: Outline | None = None, set_aside: Sequence[str] = ()) -> Live | None:
    """None if there are no categories. What is set aside leaves the tree, and its products keep their other homes."""
    notes: list[str] = []
    if outline and outline.product_ids:
        tree = _placed_by_outline(catalog, outline, notes)
    elif outline or (catalog.origin and any(catalog.origin.paths)):
        tree = _placed_by_catalog(catalog, outline, notes)
    else:
        return None
    paths = [" > ".join(path) for path in category_paths(tree)]
    collections = [paths[category] for category in np.flatnonzero(_likely_collections(tree))]
    tree = _without_branches(tree, paths, set_aside, notes)

    homes = tree.homes.sizes
    given = catalog.origin.branch_bounds if catalog.origin else catalog.branch_bounds
    if several := int((homes > 1).sum()):
        notes.append(
            f"Products in several branches: {several:,}. In a new tree, each may sit in as many as it does now."
        )
    if homeless := len(tree.own[ROOT]):
        notes.append(f"Products in no category: {homeless:,}.")
    bounds = np.where(homes > 1, np.maximum(given, homes), given).astype(np.int32)
    attributes = _attributes_without(catalog, set_aside)
    return Live(tree, replace(catalog, branch_bounds=bounds, attributes=attributes), notes, collections)


def _placed_by_outline(catalog: Catalog, outline: Outline, notes: list[str]) -> Tree:
    products = catalog.positions(outline.product_ids)
    if unknown := [outline.product_ids[place] for place in np.flatnonzero(products < 0).tolist()]:
        notes.append(f"The tree file places products that the catalog lacks: {listing(unknown)}.")
    own = outline.tree.own.renumbered(products)
    return replace(outline.tree, product_count=len(catalog)).with_homes(own.owners(), own.values)


def _placed_by_catalog(catalog: Catalog, outline: Outline | None, notes: list[str]) -> Tree:
    origin = catalog.origin
    paths = [tuple(path) for path in origin.paths] if origin else []
    tree = outline.tree if outline else tree_of_paths(paths)[0]
    if origin and not outline:
        coded = PLATFORMS[origin.platform].coded
        tree = tree.relabelled(codes=objects([origin.root, *(name * coded for name in tree.labels.names[1:])]))
    found = find_paths(tree, paths)
    if unknown := [" > ".join(paths[place]) for place in np.flatnonzero(found.sizes == 0)]:
        notes.append(f"The catalog names categories that the tree file lacks: {listing(unknown)}.")
    listed = origin.listed if origin else Rows.from_pairs([], [], len(catalog))
    homes = found.take(listed.values)
    return replace(tree, product_count=len(catalog)).with_homes(homes.values, listed.owners()[homes.owners()])


def find_paths(tree: Tree, paths: Sequence[Sequence[str]]) -> Rows:
    """The categories that each path of a catalog means: by whole path, by codes, or by an ending that only one has."""
    whole = category_paths(tree)
    exact = {path: category for category, path in enumerate(whole)}
    codes = {code: category for category, code in enumerate(tree.labels.codes) if code}
    endings = defaultdict(list)
    for category, path in enumerate(whole):
        steps = tuple(name.casefold() for name in (tree.labels.names[ROOT], *path))
        for start in range(len(steps)):
            endings[steps[start:]].append(category)

    def find(path: tuple[str, ...]) -> list[int]:
        if len(path) == 1 and path[0] in codes:
            return [codes[path[0]]]
        if path in exact:
            return [exact[path]]
        if len(path) == 1 and all(code in codes for code in re.split(r" *[,;|] *", path[0])):
            return [codes[code] for code in re.split(r" *[,;|] *", path[0])]
        ending = endings.get(tuple(name.casefold() for name in path), [])
        return ending if len(ending) == 1 else []

    return Rows.from_lists([find(tuple(path)) for path in paths])


def _likely_collections(tree: Tree) -> Flags:
    likely = np.array([bool(_COLLECTION.fullmatch(name)) for name in tree.labels.names]) & (tree.depth <= 2)
    likely[ROOT] = False
    return likely & (tree.path_sums(likely) == 1)


def _key(path: str) -> str:
    return re.sub(r"\s*>\s*", ">", path.strip().casefold())


def _attributes_without(catalog: Catalog, set_aside: Sequence[str]) -> tuple[Attribute, ...]:
    """The levels of the category paths are attributes too, through which a collection would come back."""
    if not (set_aside and (origin := catalog.origin)):
        return tuple(catalog.attributes)
    starts = tuple(f"{_key(path)}>" for path in set_aside)
    kept = [() if f"{_key('>'.join(path))}>".startswith(starts) else path for path in origin.paths]
    before = {level.name: list(level.values) for level in path_attributes(origin.paths, origin.listed)}
    after = {level.name: level for level in path_attributes(kept, origin.listed)}
    left = (after.get(one.name) if before.get(one.name) == list(one.values) else one for one in catalog.attributes)
    return tuple(filter(None, left))


def _without_branches(tree: Tree, paths: list[str], set_aside: Sequence[str], notes: list[str]) -> Tree:
    keys, wanted = list(map(_key, paths)), set(map(_key, set_aside)) - {""}
    if unknown := [path for path in set_aside if _key(path) not in keys]:
        notes.append(f"There is nothing to set aside under {listing(unknown)}.")
    dropped = tree.path_sums(np.array([path in wanted for path in keys])) > 0
    if not dropped.any():
        return tree
    own = tree.own.keep(~dropped[tree.own.owners()])
    return replace(tree, own=own).without(dropped)
