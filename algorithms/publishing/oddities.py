"""Products and subcategories that are unlike their neighbours, such as Blazer sneakers among the blazers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Floats, Ints, Rows, flags_of
from algorithms.publishing.clues import Clues, samples_of
from algorithms.publishing.neighbours import GATHERED, nearest, vote
from algorithms.publishing.signs import Signs
from algorithms.publishing.words import unit_rows
from algorithms.tree import ROOT, Tree

SMALLEST = 12  # products, below which a category has no character to be unlike
FEW = 0.2  # the largest share of a category that can be out of place in it, as products or as a subcategory
CLOSER = 1.75  # how much more a stray resembles the category where it belongs
COHERENT = 0.3  # the usual cosine among siblings, below which none of them stands out
APART = 0.25  # an odd subcategory's cosine with its siblings, as a share of the usual one


class Strays(NamedTuple):
    category: int
    products: Ints
    better: int  # the home of the products most like them, or a category above it


def strays(tree: Tree, clues: Clues) -> Iterator[Strays]:
    """Products of a kind that is rare in their category, and that resemble the category where that kind is common."""
    kinds = clues.kind.of_product
    listed = tree.own.keep((kinds[tree.own.values] >= 0) & (tree.own.owners() != ROOT))
    homes, products = listed.owners(), listed.values
    if not len(products):
        return
    counts = sparse.csr_array((np.ones(len(homes), np.int32), (kinds[products], homes)))
    better = counts.argmax(axis=1)[kinds[products]]
    here, there = counts[kinds[products], homes], counts[kinds[products], better]
    suspect = (here <= FEW * listed.sizes[homes]) & (there >= np.maximum(3 * here, FEW * listed.sizes[better]))
    suspect &= ~_on_one_branch(tree, homes, better) & (listed.sizes[homes] >= SMALLEST)
    settled, homes, products, better = listed.keep(~suspect), homes[suspect], products[suspect], better[suspect]
    samples, compared = samples_of(replace(tree, own=settled)), flags_of(np.append(homes, better), len(tree))
    vectors, centres = clues.vectors[products], _centres(samples.keep(compared[samples.owners()]), clues)
    groups = np.unique(homes.astype(np.int64) << 32 | kinds[products], return_inverse=True)[1]
    lead = _cosines(vectors, centres, better) - CLOSER * _cosines(vectors, centres, homes)
    odd = (np.bincount(groups, lead) > 0)[groups]
    if not odd.any():
        return
    homes, products, groups = homes[odd], products[odd], np.unique(groups[odd], return_inverse=True)[1]
    neighbours, cosines = nearest(vectors[odd], clues.vectors, 8, among=settled.values)
    suggestions = vote(settled.owners()[neighbours], cosines)[0]
    signs = Signs(tree, clues, samples)
    for held in Rows.from_pairs(groups, np.arange(len(groups)), groups.max() + 1):
        home, alike = int(homes[held[0]]), int(np.bincount(suggestions[held]).argmax())
        if _on_one_branch(tree, home, alike):
            continue
        found = signs.unpromised(products[held].tolist(), home, alike)
        if found and (shelf := signs.shelf(found, home, alike)) is not None:
            yield Strays(home, np.array(found, np.int32), shelf)


def odd_categories(tree: Tree, clues: Clues) -> Ints:
    """The categories below the top level that are unlike their siblings, where those are like one another."""
    centres = _centres(samples_of(tree), clues)
    families = tree.children.matrix(len(tree), np.float32) @ centres
    parents = tree.parent.clip(ROOT)
    shared = _cosines(centres, families, parents) - 1  # the dot product with the sum of the siblings
    squares = families.multiply(families).sum(axis=1)[parents] - 2 * shared - 1
    likeness = shared / np.sqrt(squares.clip(1e-6))
    judged = (tree.depth > 1) & (tree.children.sizes[parents] > 2) & (np.diff(centres.indptr) > 0)
    usual = np.bincount(parents, likeness * judged, len(tree)) / np.bincount(parents, judged, len(tree)).clip(1)
    odd = (
        judged
        & (tree.sizes <= FEW * tree.sizes[parents])
        & (usual[parents] >= COHERENT)
        & (likeness < APART * usual[parents])
    )
    return np.flatnonzero(odd)[np.argsort(likeness[odd], kind="stable")].astype(np.int32)


def _on_one_branch(tree: Tree, first: Ints | int, second: Ints | int) -> Flags:
    return np.maximum(first, second) < tree.end[np.minimum(first, second)]


def _centres(samples: Rows, clues: Clues) -> sparse.csr_array:
    def centres(block: Rows) -> sparse.csr_array:
        in_order = Rows(block.offsets, np.arange(len(block.values), dtype=np.int32))
        return unit_rows(in_order.matrix(len(block.values), np.float32) @ clues.vectors[block.values])

    blocks = np.array_split(np.arange(len(samples)), len(samples.values) // GATHERED + 1)
    return sparse.vstack([centres(samples.take(block)) for block in blocks], format="csr")


def _cosines(vectors: sparse.csr_array, centres: sparse.csr_array, chosen: Ints) -> Floats:
    """The dot product of each vector with its chosen centre."""
    if not vectors.nnz:
        return np.zeros(len(chosen))
    centres.sort_indices()
    rows = np.repeat(np.arange(len(chosen)), np.diff(vectors.indptr))
    return np.bincount(rows, vectors.data * centres[chosen[rows], vectors.indices], len(chosen)).astype(np.float64)
