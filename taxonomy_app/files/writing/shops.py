"""The files that Akeneo, WooCommerce, Magento and Algolia import."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np

from algorithms.arrays import Flags, Objects, objects
from algorithms.tree import ROOT
from taxonomy_app.files.writing import listings
from taxonomy_app.files.writing.addresses import redirects
from taxonomy_app.files.writing.export import Export, distinct
from taxonomy_app.files.writing.tables import exact_csv, spreadsheet_csv

Parts = dict[str, Iterator[bytes]]  # the files of a zip archive
MAGENTO_ROOT = "Default Category"
_AKENEO_CODE = re.compile(r"\w{1,100}", re.ASCII)


def redirects_part(export: Export, platform: str) -> Parts:
    header = ("Redirect from", "Redirect to")
    return {"redirects.csv": exact_csv(header, redirects(export, platform))} if export.baseline else {}


def changes_part(export: Export) -> Parts:
    """For a person to work through."""
    return {"category-changes.csv": spreadsheet_csv(*listings.changes(export.baseline.diff))} if export.baseline else {}


def _product_rows(export: Export, cells: Objects) -> Iterator[tuple[str, str]]:
    """In the tree's order, since an import creates categories as it meets them and the first namesake gets the slug."""
    ids, products = export.shop_ids()
    homes = export.tree.homes
    order = np.argsort(homes.values[homes.offsets[products]], kind="stable")
    return zip(ids[order], cells[products[order]], strict=True)


def _id_column(export: Export, platform: str) -> str:
    """What the shop calls the ids, if the catalog is this platform's."""
    origin = export.catalog.origin
    return origin.id_column if origin and origin.platform == platform else ""


def _aside(export: Export) -> Sequence[Sequence[str]]:
    """The paths that `Export.kept_aside` numbers."""
    return export.catalog.origin.paths if export.catalog.origin else []


def _shop_roots(export: Export, platform: str) -> Flags:
    """The top categories that are roots in the shop, which is so where the shop has several trees."""
    if export.platform != platform or not export.baseline:
        return np.zeros(len(export.tree), bool)
    diff = export.baseline.diff
    several = not diff.old.labels.codes[ROOT] and diff.old.depth.max() > 1
    return several & (export.tree.depth == 1) & (diff.predecessor >= 0) & (diff.old.depth[diff.predecessor] == 1)


def akeneo_parts(export: Export) -> Parts:
    tree = export.tree
    valid = [code if _AKENEO_CODE.fullmatch(code) else "" for code in export.codes]
    codes = objects(
        distinct(valid, (re.sub(r"\W+", "_", code, flags=re.ASCII)[-90:] for code in export.codes), (), "_")
    )
    roots = _shop_roots(export, "akeneo")
    parents = np.where((tree.parent < 0) | roots, "", codes[tree.parent])
    names = tree.labels.names.copy()
    if export.baseline and export.baseline.diff.old.labels.codes[ROOT]:
        names[ROOT] = export.baseline.diff.old.labels.names[ROOT]
    first = int(roots.any() and roots[tree.children[ROOT]].all())  # no root of ours where nothing would be under it
    cells = export.memberships(codes, map(_akeneo_code, _aside(export)), ",")
    return {
        "categories.csv": exact_csv(
            ("code", "parent", "label-en_US"), zip(codes[first:], parents[first:], names[first:], strict=True), ";"
        ),
        "products.csv": exact_csv(
            (_id_column(export, "akeneo") or "sku", "categories"), _product_rows(export, cells), ";"
        ),
    } | changes_part(export)


def _akeneo_code(path: Sequence[str]) -> str:
    """A path of names, from a catalog that is not Akeneo's, is no code."""
    return path[0] if len(path) == 1 and _AKENEO_CODE.fullmatch(path[0]) else ""


def woocommerce_parts(export: Export) -> Parts:
    def spell(path: Sequence[str]) -> str:
        return " > ".join(map(_woocommerce_name, path))

    by_id = _id_column(export, "woocommerce").casefold() == "id"
    cells = export.memberships(map(spell, export.paths), map(spell, _aside(export)), ", ")
    cells[cells == "0"] = "0, 0"  # PHP takes a lone 0 for an empty cell
    products = exact_csv(("ID" if by_id else "SKU", "Categories"), _product_rows(export, cells))
    return {"products.csv": products} | changes_part(export) | redirects_part(export, "woocommerce")


def _woocommerce_name(name: str) -> str:
    """WordPress stores names as HTML, so entities keep what the importer would split on or strip."""
    name = re.sub(r"&(?=#?\w+;)", "&amp;", name).replace("<", "&lt;").replace(">", "&gt;")
    return re.sub("%(?=[0-9A-Fa-f]{2})", "&#37;", name.replace("\\", "&#92;")).replace(",", "\\,")


def magento_separator(export: Export) -> str:
    """Magento has no escape for its separator of values, but lets the user choose another."""
    names = "".join(export.tree.labels.names) + "".join(name for path in _aside(export) for name in path)
    return next((separator for separator in ",|;" if separator not in names), "|")


def magento_parts(export: Export) -> Parts:
    origin = export.catalog.origin
    root = origin.root if origin and origin.root else MAGENTO_ROOT
    rooted_already = export.tree.path_sums(_shop_roots(export, "magento")) > 0
    aside_rooted = export.platform == "magento" and not (origin and origin.root)

    def spell(path: Sequence[str], rooted: bool) -> str:
        return "/".join(name.replace("/", "\\/") for name in (path if rooted else (root, *path)))

    aside = (spell(path, aside_rooted) for path in _aside(export))
    cells = export.memberships(map(spell, export.paths, rooted_already), aside, magento_separator(export))
    parts = {"products.csv": exact_csv(("sku", "categories"), _product_rows(export, cells))}
    if export.baseline:
        parts["removals.csv"] = exact_csv(*listings.removals(export, export.baseline.diff))
    return parts | changes_part(export) | redirects_part(export, "magento")


def write_algolia(file: IO[bytes], export: Export) -> None:
    """Partial updates. The menu widget splits on " > ", so in a name that gets no-break spaces."""
    paths = [[name.replace(" > ", "\xa0>\xa0") for name in path] for path in export.paths]

    def levels_of(homes: np.ndarray) -> bytes:
        levels: dict[str, dict[str, None]] = {}
        for path in (paths[home] for home in homes):
            for depth in range(len(path)):
                levels.setdefault(f"lvl{depth}", {})[" > ".join(path[: depth + 1])] = None
        found = {level: list(texts) if len(texts) > 1 else next(iter(texts)) for level, texts in levels.items()}
        return json.dumps(found, ensure_ascii=False, separators=(",", ":")).encode()

    (names, products), (homes, placement) = export.shop_ids(), export.placements
    levels = objects(map(levels_of, homes))[placement[products]]
    file.write(b"[")
    for place, (name, held) in enumerate(zip(map(json.JSONEncoder().encode, names), levels, strict=True)):
        file.write(b'%b\n{"objectID":%b,"hierarchicalCategories":%b}' % (b"," if place else b"", name.encode(), held))
    file.write(b"\n]\n")
