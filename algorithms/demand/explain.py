"""Why a tree does not cover a set, in a merchandiser's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from algorithms.arrays import Flags, Ints, Longs, Rows
from algorithms.demand.candidates import existing_candidates
from algorithms.demand.coverage import Coverage, from_overlaps, measure, overlaps
from algorithms.demand.sets import Sets
from algorithms.demand.similarity import SCALE, CoverTest, scaled_thresholds
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree

Kind = Literal["covered", "no-results", "too-few", "near-miss", "conflict", "scattered", "unbuilt"]
FEWEST_PRODUCTS = 3
NEAR_MISS = 0.1  # the share of a set's products that may have to move
SCATTERED_OVER = 4  # top-level categories
MOST_RIVALS = 3


class Rival(NamedTuple):
    """A covered search that needs some of the same products, and can be neither above nor beneath."""

    row: int
    text: str
    shared: int
    size: int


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
    tree: Tree, sets: Sets, yardstick: Yardstick, coverage: Coverage, asked: Sets, bounds: Ints | None = None
) -> list[Reason]:
    """A reason for each asked set. `coverage` is that of the scored `sets`; `bounds` are the branch bounds."""
    shared = overlaps(tree, asked.products)
    closest = from_overlaps(shared, tree.sizes, asked, yardstick)
    tests = CoverTest.of(asked, yardstick)
    spare = tree.homes.sizes < ((yardstick.max_branches or np.inf) if bounds is None else bounds)
    all_rivals = _rivals(sets, coverage, asked, yardstick, spare)
    reasons = []
    for row, rivals in enumerate(all_rivals):
        size, common, node = int(closest.set_sizes[row]), int(closest.shared[row]), int(closest.category[row])
        similarity = float(closest.similarity[row])
        kind: Kind = "covered"
        text = f"Covered by “{tree.labels.names[node]}”."
        if not closest.covered[row]:
            entries = slice(*shared.indptr[row : row + 2])
            test = CoverTest(*(part[row : row + 1] for part in tests))
            kind, text = _cause(tree, size, shared.indices[entries], shared.data[entries], test, rivals)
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
    claimed = tree.homes.keep((tree.path_sums(covering) > 0)[tree.homes.values])
    return np.flatnonzero(claimed.sizes == 0).astype(np.int32)


def dropped_categories(existing: Tree, tree: Tree, yardstick: Yardstick) -> Sets:
    """The categories of the live tree that `tree` does not cover, largest first."""
    candidates = existing_candidates(existing)
    sizes = candidates.products.sizes
    dropped = np.flatnonzero(~measure(tree, candidates, yardstick).covered & (sizes > 0))
    return candidates.take(dropped[np.argsort(-sizes[dropped], kind="stable")])


def count_of(number: int, one: str = "product", many: str = "products") -> str:
    return f"{number:,} {one if number == 1 else many}"


def _cause(
    tree: Tree, size: int, categories: Ints, shared: Ints, test: CoverTest, rivals: Sequence[Rival]
) -> tuple[Kind, str]:
    if not size:
        return "no-results", "It finds no products."
    if size < FEWEST_PRODUCTS:
        return "too-few", f"It finds only {count_of(size)}: too few for a category."
    taken, given = fewest_moves(test, size, shared, tree.sizes[categories])
    moves = np.where(categories == ROOT, np.inf, taken + given)
    nearest = int(np.argmin(moves))
    if moves[nearest] <= max(1, NEAR_MISS * size):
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
        return "conflict", f"Its {count_of(size)} cut across covered searches: {named}."
    return "unbuilt", f"No category gathers its {count_of(size)}, and no single search stands in the way."


def _rivals(sets: Sets, coverage: Coverage, asked: Sets, yardstick: Yardstick, spare: Flags) -> list[tuple[Rival, ...]]:
    """Products with a branch to `spare` can serve two searches, so they cause no conflict."""
    rows = np.flatnonzero(coverage.covered)
    contested = asked.products.keep(~spare[asked.products.values])
    counts = _shared_counts(sets.products, rows, Rows.stack([asked.products, contested]), len(spare))
    leeway = 1 - scaled_thresholds(asked, yardstick) / SCALE
    if yardstick.similarity == "perfect-recall":
        leeway[:] = 0
    rivals = []
    for row, size in enumerate(asked.products.sizes):
        shared, needed = counts[[row, len(asked) + row]].toarray()
        sizes = coverage.set_sizes[rows]
        smaller = np.minimum(sizes, size)
        crossing = np.flatnonzero((needed > leeway[row] * smaller) & (smaller - shared > leeway[row] * smaller))
        crossing = crossing[np.lexsort((-coverage.weights[rows[crossing]], -shared[crossing]))]
        _, first_of_category = np.unique(coverage.category[rows[crossing]], return_index=True)
        worst = crossing[np.sort(first_of_category)[:MOST_RIVALS]]
        rivals.append(tuple(Rival(int(rows[n]), sets.texts[rows[n]], int(shared[n]), int(sizes[n])) for n in worst))
    return rivals


def _shared_counts(products: Rows, rows: NDArray[np.integer], asked: Rows, product_count: int) -> sparse.csr_array:
    """Asked sets by `rows` of `products`: how many products they share."""
    return (products.take(rows).matrix(product_count) @ asked.matrix(product_count).T).T.tocsr()
