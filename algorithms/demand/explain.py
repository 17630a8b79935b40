"""Why a tree does not cover a set, in a merchandiser's words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Flags, Ints, Longs, flags_of
from algorithms.compiled import kernel
from algorithms.demand.conflicts import Leeway
from algorithms.demand.coverage import Coverage, from_overlaps, overlaps
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import CoverTest
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

Kind = Literal["covered", "no-results", "too-few", "near-miss", "conflict", "scattered", "unbuilt"]
FEWEST_PRODUCTS = 3
NEAR_MISS = 0.1  # the share of a set's products that may have to move
SCATTERED_OVER = 4  # top-level categories
MOST_RIVALS = 3


class Rival(NamedTuple):
    """A covered search that needs some of the same products."""

    row: int
    text: str
    shared: int
    size: int
    proven: bool  # the two are a 2-conflict, so no tree covers both


@dataclass(frozen=True)
class Reason:
    kind: Kind
    text: str
    category: int  # the id of the most similar one
    similarity: float
    missing: int  # products of the set that this category lacks
    extra: int  # its products outside the set
    rivals: tuple[Rival, ...]  # one per covering category; those that share the most first
    reachable_threshold: float | None  # the highest, in hundredths, at which the tree covers the set as it is


def explain(
    tree: Tree, sets: Sets, yardstick: Yardstick, coverage: Coverage, asked: Sets, bounds: Ints
) -> list[Reason]:
    """A reason for each asked set. `coverage` is that of the scored `sets`; `bounds` are the branch bounds."""
    shared = overlaps(tree, asked.products)
    closest = from_overlaps(shared, tree.sizes, asked, yardstick)
    tests = CoverTest.of(asked, yardstick)
    idle = ~flags_of(coverage.category[coverage.covered], len(tree))
    reasons = []
    for row, rivals in enumerate(_rivals(tree, sets, coverage, asked, yardstick, bounds)):
        size, common, node = int(closest.set_sizes[row]), int(closest.shared[row]), int(closest.category[row])
        similarity = float(closest.similarity[row])
        kind: Kind = "covered"
        text = f"Covered by “{tree.labels.names[node]}”."
        if not closest.covered[row]:
            entries = slice(*shared.indptr[row : row + 2])
            met = shared.indices[entries], shared.data[entries]
            kind, text = _cause(tree, size, *met, tests.take([row]), rivals, idle)
        reachable = int(similarity * 100 + 1e-9) / 100 if yardstick.similarity != "exact" else 0
        extra = int(tree.sizes[node]) - common
        reasons.append(
            Reason(kind, text, int(tree.labels.ids[node]), similarity, size - common, extra, rivals, reachable or None)
        )
    return reasons


def fewest_moves(test: CoverTest, size: int, shared: NDArray[np.integer], sizes: Longs) -> tuple[Longs, Longs]:
    """How many products each category must take in and give up to cover a set. Taking in never helps less."""
    deficit = (-test.slack(shared.astype(np.int64), sizes)).clip(min=0)
    taken = np.minimum(size - shared, -(-deficit // test.gain))
    return taken, -(-(deficit - taken * test.gain).clip(min=0) // test.loss)


def unclaimed_products(tree: Tree, coverage: Coverage) -> Ints:
    """The products that no covering category holds, the root aside."""
    covering = np.bincount(coverage.category[coverage.covered], minlength=len(tree))
    covering[ROOT] = 0
    claimed = tree.homes.among(tree.path_sums(covering) > 0)
    return np.flatnonzero(claimed.sizes == 0).astype(np.int32)


def count_of(number: int, one: str = "product", many: str = "products") -> str:
    return f"{number:,} {one if number == 1 else many}"


def _cause(
    tree: Tree, size: int, categories: Ints, shared: Ints, test: CoverTest, rivals: Sequence[Rival], idle: Flags
) -> tuple[Kind, str]:
    if not size:
        return "no-results", "It finds no products."
    if size < FEWEST_PRODUCTS:
        return "too-few", f"It finds only {count_of(size)}, which would make a very small category."
    taken, given = fewest_moves(test, size, shared, tree.sizes[categories])
    near = taken + given <= max(1, NEAR_MISS * size)
    if not (near & (categories != ROOT)).any():
        # A category that covers nothing can shed strangers without taking from any other.
        taken, given = np.zeros_like(taken), -(test.slack(shared.astype(np.int64), tree.sizes[categories]) // test.loss)
        near = idle[categories] & (given <= np.minimum(tree.sizes[categories] - shared, size / 2))
    if len(options := np.flatnonzero(near & (categories != ROOT))):
        nearest = options[np.argmin((taken + given)[options])]
        changes = [f"{count_of(taken[nearest])} added"] * bool(taken[nearest])
        changes += [f"{count_of(given[nearest])} taken out"] * bool(given[nearest])
        name = tree.labels.names[categories[nearest]]
        return "near-miss", f"A near miss: “{name}” would match with {' and '.join(changes)}."
    branches = shared[tree.parent[categories] == ROOT]
    if len(branches) >= SCATTERED_OVER and 2 * branches.max() <= size:
        spread = f"{len(branches):,} top-level categories, with at most {branches.max():,} in any one"
        return "scattered", f"Its {count_of(size)} are scattered over {spread}."
    if rivals:
        named = ", ".join(f"“{rival.text}” ({rival.shared:,} shared)" for rival in rivals)
        if rivals[0].proven:
            return "conflict", f"No tree can cover both it and {'any of ' * (len(rivals) > 1)}{named}."
        return "conflict", f"Its {count_of(size)} cut across covered searches: {named}."
    return "unbuilt", f"No category gathers its {count_of(size)}, and no single search stands in the way."


def _rivals(
    tree: Tree, sets: Sets, coverage: Coverage, asked: Sets, yardstick: Yardstick, bounds: Ints
) -> Iterator[tuple[Rival, ...]]:
    """Per asked set, the covered ones in conflict with it. Failing those, the ones that cut across it."""
    covered = np.flatnonzero(coverage.covered).astype(np.int32)
    leeway = Leeway(*map(np.append, Leeway.of(sets, yardstick), Leeway.of(asked, yardstick)))
    holders = sets.products.take(covered).transposed(len(bounds))
    # Of the shared products, those that may have only one branch, and those that have none left.
    parts = [None if flags.all() else flags for flags in (bounds == 1, tree.homes.sizes >= bounds)]
    for row, products in enumerate(asked.products):
        size, shared = len(products), _tally(products, holders.offsets, holders.values, len(covered))
        indivisible, spoken_for = (
            shared
            if flags is None
            else _tally(products[flags[products]], holders.offsets, holders.values, len(covered))
            for flags in parts
        )
        sizes, itself = coverage.set_sizes[covered], len(sets) + row
        conflicts = leeway.in_conflict(itself, covered, shared, indivisible)
        spare = np.minimum(leeway.spare[covered], leeway.spare[itself])
        crossing = (spoken_for > spare) & (np.minimum(sizes, size) - shared > spare)
        found = np.flatnonzero(conflicts if conflicts.any() else crossing)
        found = found[np.lexsort((-coverage.weights[covered[found]], -shared[found]))]
        _, first_of_category = np.unique(coverage.category[covered[found]], return_index=True)
        yield tuple(
            Rival(int(covered[n]), sets.texts[covered[n]], int(shared[n]), int(sizes[n]), bool(conflicts[n]))
            for n in found[np.sort(first_of_category)[:MOST_RIVALS]]
        )


@kernel
def _tally(products: Ints, offsets: Longs, holders: Ints, count: int) -> Longs:
    """How many of the products each holder has. A sparse product takes five times as long on an attribute's values."""
    shared = np.zeros(count, np.int64)
    for product in products:
        for entry in range(offsets[product], offsets[product + 1]):
            shared[holders[entry]] += 1
    return shared
