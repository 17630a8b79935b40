"""Moving the root's own products into categories where they belong, as far as the covers can bear it."""

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, Rows
from algorithms.compiled import kernel
from algorithms.demand.coverage import Coverage
from algorithms.demand.similarity import CoverTest
from algorithms.publishing.clues import NEARLY_ALL, Clues, Facet, samples_of, singly
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree


def place_leftovers(tree: Tree, clues: Clues, coverage: Coverage, yardstick: Yardstick) -> Tree:
    """A product goes to the smallest category that it fits, unless that would lose a cover, or score in a cutoff
    variant. It fits the category of a search that finds it; else one whose search's words and whose kind of
    product it has; else one that is nearly the same as its category in the live tree.
    """
    leftovers = tree.own[ROOT]
    if not len(leftovers) or len(tree) == 1:
        return tree
    sets = clues.problem.sets
    covered = np.flatnonzero(coverage.covered)
    covered = covered[np.argsort(coverage.category_sizes[covered], kind="stable")]
    guards = Rows.from_pairs(coverage.category[covered], covered, len(tree))
    test = CoverTest.of(sets, yardstick)
    slack = test.slack(coverage.shared, coverage.category_sizes)
    loss = slack + 1 + test.gain * sets.products.sizes if yardstick.graded else test.loss
    searches = clues.searches.take(leftovers)
    closed = tree.path_sums((tree.frozen | tree.labels.rules.astype(bool)) & (tree.parent >= 0)) > 0
    homes = np.zeros(len(leftovers), np.int32)

    def offer(categories: Ints, wanted: Rows, traits: Rows) -> None:
        """Each category takes the products that have all the traits that it wants."""
        holders = traits.transposed(max(traits.values.max(initial=0), wanted.values.max(initial=0)) + 1)
        _accept(
            (categories.astype(np.int32), wanted.offsets, wanted.values),
            (traits.offsets, traits.values, holders.offsets, holders.values),
            (guards.offsets, guards.values, searches.offsets, searches.values),
            (slack, test.gain, loss),
            tree.parent,
            closed,
            homes,
        )

    offer(coverage.category[covered], singly(covered), searches)
    if clues.titled and not yardstick.graded:
        samples = samples_of(tree)
        offer(*_by_words(clues, covered, coverage.category[covered], samples, leftovers))
        for level in reversed(clues.levels):
            offer(*_by_existing(level, tree, samples, leftovers))
    placed = homes != ROOT
    return tree.with_homes(np.append(tree.own.owners(), homes[placed]), np.append(tree.own.values, leftovers[placed]))


def _by_words(clues: Clues, sets: Longs, categories: Ints, samples: Rows, leftovers: Ints) -> tuple[Ints, Rows, Rows]:
    words = clues.words
    kinds = clues.kind.describing(samples.take(categories))
    wanted = [
        [*found, len(words) + kind] if (found := words.find(text)) and min(*found, kind) >= 0 else []
        for text, kind in zip(clues.problem.sets.texts[sets], kinds.tolist(), strict=True)
    ]
    said, kind = words.of_text.take(leftovers), singly(clues.kind.of_product[leftovers])
    traits = Rows.from_pairs(
        np.append(said.owners(), kind.owners()), np.append(said.values, len(words) + kind.values), len(leftovers)
    )
    return categories, Rows.from_lists(wanted), traits


def _by_existing(level: Facet, tree: Tree, samples: Rows, leftovers: Ints) -> tuple[Ints, Rows, Rows]:
    twins = level.describing(samples, NEARLY_ALL)
    existing_sizes = np.bincount(level.of_product + 1)[twins + 1]
    categories = np.flatnonzero((twins >= 0) & (tree.sizes >= NEARLY_ALL * existing_sizes)).astype(np.int32)
    return categories, singly(twins[categories]), singly(level.of_product[leftovers])


@kernel
def _holds(offsets: Longs, values: Ints, row: int, value: int) -> bool:
    entry = offsets[row]
    while entry < offsets[row + 1] and values[entry] < value:
        entry += 1
    return entry < offsets[row + 1] and values[entry] == value


@kernel
def _accept(
    offers: tuple[Ints, Longs, Ints],
    products: tuple[Longs, Ints, Longs, Ints],
    covers: tuple[Longs, Ints, Longs, Ints],
    test: tuple[Longs, Longs, Longs],
    parent: Ints,
    closed: Flags,
    homes: Ints,
) -> None:
    categories, wanted_offsets, wanted = offers
    trait_offsets, traits, holder_offsets, holders = products
    guard_offsets, guards, search_offsets, searches = covers
    slack, gain, loss = test
    for offer in range(len(categories)):
        wants = wanted[wanted_offsets[offer] : wanted_offsets[offer + 1]]
        if len(wants) == 0 or closed[categories[offer]]:
            continue
        rarest = wants[0]
        for trait in wants:
            if holder_offsets[trait + 1] - holder_offsets[trait] < holder_offsets[rarest + 1] - holder_offsets[rarest]:
                rarest = trait
        for product in holders[holder_offsets[rarest] : holder_offsets[rarest + 1]]:
            fits = homes[product] == ROOT
            for trait in wants:
                fits = fits and _holds(trait_offsets, traits, product, trait)
            for moving in (False, True):
                node = categories[offer]
                while fits and node != ROOT:
                    for cover in guards[guard_offsets[node] : guard_offsets[node + 1]]:
                        change = gain[cover] if _holds(search_offsets, searches, product, cover) else -loss[cover]
                        if moving:
                            slack[cover] += change
                        elif slack[cover] + change < 0:
                            fits = False
                    node = parent[node]
            if fits:
                homes[product] = categories[offer]
