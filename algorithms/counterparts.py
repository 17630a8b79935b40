"""Which category of one tree is which of another."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from algorithms.arrays import Ints, Rows
from algorithms.demand.coverage import members, overlaps
from algorithms.tree import ROOT, Tree

ALIKE = 0.5  # the Jaccard similarity from which two categories are one, whatever their names
NAMESAKE_BONUS = 0.3


class Counterparts:
    """Pairs categories by id where ids are related. Otherwise by the shop's code, by path, by products and by name.

    `numbers` gives the position of each old product in the new catalog, or -1, where the catalogs differ.
    `same_ids` are those that mean the same even in unrelated trees.
    """

    def __init__(
        self, old: Tree, new: Tree, *, related: bool = False, numbers: Ints | None = None, same_ids: ArrayLike = ()
    ) -> None:
        self.old, self.new, self.numbers = old, new, numbers
        self.successor = np.full(len(old), -1, np.int32)
        self.predecessor = np.full(len(new), -1, np.int32)
        self._pair([(ROOT, ROOT)])
        self._pair_ids(old.labels.ids if related else same_ids)
        if not related:
            self._pair_codes()
            self._pair_names()
            self._pair_products()
            self._pair_names()

    @cached_property
    def old_members(self) -> Rows:
        """Per old category, its products that are in the new catalog."""
        held = members(self.old)
        return held if self.numbers is None else held.renumbered(self.numbers)

    @cached_property
    def shared(self) -> sparse.coo_array:
        """Old by new categories: how many products they share."""
        return overlaps(self.new, self.old_members).tocoo()

    def _pair(self, candidates: Iterable[tuple[int, int]]) -> None:
        """First come, first paired."""
        for before, after in candidates:
            if self.successor[before] < 0 and self.predecessor[after] < 0:
                self.successor[before], self.predecessor[after] = after, before

    def _pair_ids(self, ids: ArrayLike) -> None:
        successor = self.new.positions(self.old.labels.ids)
        kept = np.flatnonzero((successor > ROOT) & (self.old.parent >= 0) & np.isin(self.old.labels.ids, ids))
        self.successor[kept], self.predecessor[successor[kept]] = successor[kept], kept

    def _pair_codes(self) -> None:
        by_code = {code: node for node, code in enumerate(self.new.labels.codes) if code}
        self._pair((node, by_code[code]) for node, code in enumerate(self.old.labels.codes) if code in by_code)

    def _pair_names(self) -> None:
        """Namesakes under paired parents. Parents come first, so this follows whole paths."""
        by_place, successor = self._new_places, self.successor
        self._pair(
            (node, by_place[place])
            for (parent, name), node in self._old_places.items()
            if successor[node] < 0 and (place := (int(successor[parent]), name)) in by_place
        )

    def _pair_products(self) -> None:
        if (self.successor >= 0).all() or (self.predecessor >= 0).all():
            return
        before, after, shared = self.shared.row, self.shared.col, self.shared.data
        likeness = shared / (self.old_members.sizes[before] + self.new.sizes[after] - shared)
        near = (likeness >= ALIKE - NAMESAKE_BONUS) & (self.successor[before] < 0) & (self.predecessor[after] < 0)
        before, after = before[near], after[near]
        likeness = likeness[near] + NAMESAKE_BONUS * (self.old.labels.names[before] == self.new.labels.names[after])
        order = np.lexsort((after, before, -likeness))[: np.count_nonzero(likeness >= ALIKE)]
        self._pair(zip(before[order].tolist(), after[order].tolist(), strict=True))

    @cached_property
    def _old_places(self) -> dict[tuple[int, str], int]:
        return _places(self.old)

    @cached_property
    def _new_places(self) -> dict[tuple[int, str], int]:
        return _places(self.new)


def _places(tree: Tree) -> dict[tuple[int, str], int]:
    """Categories by parent and name, where that tells them apart."""
    places = list(zip(tree.parent.tolist(), map(str.casefold, tree.labels.names), strict=True))
    counts = Counter(places)
    return {place: node for node, place in enumerate(places) if node != ROOT and place[1] and counts[place] == 1}
