"""Products and subcategories that are unlike their neighbours, such as Blazer sneakers among the blazers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from algorithms.arrays import Floats, Ints, Rows
from algorithms.publishing.clues import Clues, samples_of
from algorithms.publishing.words import unit_rows
from algorithms.tree import ROOT, Tree

FEW = 0.2  # the largest share of a category that can be out of place in it
CLOSER = 1.5  # how much more a stray resembles the category where it belongs
COHERENT = 0.3  # the usual cosine among siblings, below which none of them stands out
APART = 0.25  # an odd subcategory's cosine with its siblings, as a share of the usual one


class Strays(NamedTuple):
    category: int
    products: Ints
    kind: str
    better: int  # the category that holds the most of their kind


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
    related = (homes <= better) & (better < tree.end[homes]) | (better <= homes) & (homes < tree.end[better])
    suspect = (here <= FEW * listed.sizes[homes]) & (there >= np.maximum(3 * here, FEW * listed.sizes[better]))
    suspect &= ~related
    homes, products, better = homes[suspect], products[suspect], better[suspect]
    vectors, centres = clues.vectors[products], _centres(samples_of(tree), clues)
    odd = _cosines(vectors, centres, better) > CLOSER * _cosines(vectors, centres, homes)
    groups, numbers = np.unique(np.stack((homes, kinds[products], better))[:, odd], axis=1, return_inverse=True)
    found = Rows.from_pairs(numbers.ravel(), products[odd], groups.shape[1])
    for (home, kind, other), held in zip(groups.T.tolist(), found, strict=True):
        yield Strays(home, held, clues.kind.name(kind), other)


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
    odd = judged & (usual[parents] >= COHERENT) & (likeness < APART * usual[parents])
    return np.flatnonzero(odd)[np.argsort(likeness[odd], kind="stable")].astype(np.int32)


def _centres(samples: Rows, clues: Clues) -> sparse.csr_array:
    return unit_rows(samples.matrix(clues.vectors.shape[0], np.float32) @ clues.vectors)


def _cosines(vectors: sparse.csr_array, centres: sparse.csr_array, chosen: Ints) -> Floats:
    """The dot product of each vector with its chosen centre."""
    if not vectors.nnz:
        return np.zeros(len(chosen))
    centres.sort_indices()
    rows = np.repeat(np.arange(len(chosen)), np.diff(vectors.indptr))
    return np.bincount(rows, vectors.data * centres[chosen[rows], vectors.indices], len(chosen)).astype(np.float64)
