"""The contents of one crowded category, and the traits by which they can be told apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Floats, Ints, Longs, Objects, Rows
from algorithms.publishing import wording
from algorithms.publishing.clues import MOST, NEARLY_ALL, Clues, Facet
from algorithms.settings import BuildSettings

NONE = -1
COMFORTABLE = 12  # subcategories that a shopper takes in at a glance
FEWEST = 5  # loose products that make a category of their own
LONG = 8  # pages of one kind of product that are worth splitting further
HUGE = 20  # pages that nobody leafs through


@dataclass(frozen=True, eq=False)
class Sorting:
    """The items by the value of one trait. Values are numbered from the heaviest."""

    values: Ints  # per item, or NONE
    sound: Flags  # per value: its items are enough for a group
    name: Callable[[int], str]
    nouns: bool = False  # the values are kinds of product, so that like ones can share a department

    @cached_property
    def grouped(self) -> Flags:
        return np.append(self.sound, False)[self.values]


@dataclass(frozen=True, eq=False)
class Crowd:
    """The items are first the subcategories, then the loose products, each a sample of one."""

    clues: Clues
    settings: BuildSettings
    name: str
    names: Objects  # per subcategory
    samples: Rows  # per item
    sizes: Longs  # per item
    appeal: Floats  # per subcategory

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def is_category(self) -> Flags:
        return np.arange(len(self)) < len(self.names)

    @cached_property
    def weights(self) -> Floats:
        """Per item, its share of the products and of the demand. They sum to 1."""
        weights = (self.sizes + 0.1) / (self.sizes + 0.1).sum()
        demand = np.sqrt(self.appeal)
        weights[: len(self.names)] += demand / (demand.sum() or 1) * weights[: len(self.names)].sum()
        return weights / weights.sum()

    def best_sorting(self, room: int) -> Sorting | None:
        """By the most telling trait that divides enough of the items."""
        counts = np.where(self.is_category, 2 * FEWEST, 1) / (len(self) + (2 * FEWEST - 1) * len(self.names))
        for rivals, least in self._sortings(room):
            sorting = max(rivals, key=lambda each: counts[each.grouped & (each.values < room)].sum(), default=None)
            if sorting is None or counts[sorting.grouped & (sorting.nouns | (sorting.values < room))].sum() <= least:
                continue
            lopsided = counts[sorting.values == 0].sum() > NEARLY_ALL and np.count_nonzero(sorting.sound) < 2
            if not lopsided and not self._repeats_name(sorting):
                return sorting
        return None

    def _repeats_name(self, sorting: Sorting) -> bool:
        return bool(sorting.sound[0]) and wording.name_key(sorting.name(0)) == wording.name_key(self.name)

    def _sortings(self, room: int) -> Iterator[tuple[list[Sorting], float]]:
        """Rival sortings, and the share of the items that the best must group."""
        clues, pages = self.clues, (len(self) - len(self.names)) / self.settings.page_size
        wide = len(self.names) > min(room, 2 * COMFORTABLE)
        if wide or len(self.names) > COMFORTABLE or pages > 1:
            needed = wide or pages > 1
            yield from (([self._by(level, 3, nouns=True)], 0 if needed else NEARLY_ALL) for level in clues.levels)
            yield from (([self._by(facet, FEWEST, nouns=True)], 0.4 if needed else NEARLY_ALL) for facet in clues.types)
        shelf = clues.problem.existing is not None and self.name in clues.problem.existing.labels.names
        if wide or pages > (LONG if shelf else 1):
            yield [self._by_kind(finer=wide or pages > LONG)], 0.3
        if wide or pages > LONG:
            rivals = [self._by(facet, 2 * FEWEST) for facet in (clues.phrase, *clues.attributes)]
            rivals += [] if clues.titled else [self._by(clues.search, 2 * FEWEST, nouns=True)]
            yield rivals + ([self._by_words(room)] if wide else []), 0.25 if pages <= LONG else 0.5

    def _by(self, facet: Facet, fewest: int, nouns: bool = False) -> Sorting:
        return self._sorting(facet.describing(self.samples), facet.name, fewest, nouns)

    def _sorting(self, raw: Ints, name: Callable[[int], str], fewest: int, nouns: bool) -> Sorting:
        distinct, values = np.unique(raw, return_inverse=True)
        order = np.argsort(-np.bincount(values, self.weights), kind="stable")
        order = order[distinct[order] >= 0]
        categories = np.bincount(values[: len(self.names)], minlength=len(distinct))
        sound = (categories > 1) | (np.bincount(values) - categories >= fewest)
        sound &= np.bincount(values, self.sizes) >= self.settings.min_products
        numbers = np.full(len(distinct), NONE, np.int32)
        numbers[order] = np.arange(len(order))
        return Sorting(numbers[values], sound[order], lambda value: name(int(distinct[order[value]])), nouns)

    def _by_kind(self, finer: bool) -> Sorting:
        """A kind takes the name of a phrase that fits nearly all of it here: "Ceiling Fans" for "Fans".

        With `finer`, the kind that the crowd is named after is divided by its phrases.
        """
        kind, phrase = self.clues.kind, self.clues.phrase
        kinds = kind.describing(self.samples, 0.4)
        held = self.samples.values[kind.of_product[self.samples.values] >= 0]
        distinct, numbers = np.unique(kind.of_product[held], return_inverse=True)
        phrases = phrase.describing(Rows.from_pairs(numbers, held, len(distinct)), NEARLY_ALL)
        first_phrase = int(kinds.max()) + 1

        def name(value: int) -> str:
            if value >= first_phrase:
                return phrase.name(value - first_phrase)
            fitting = phrases[np.searchsorted(distinct, value)]
            return kind.name(value) if fitting < 0 else phrase.name(fitting)

        sorting = self._sorting(kinds, name, FEWEST, nouns=True)
        if finer and len(sorting.sound) and self._repeats_name(sorting):
            within = phrase.describing(self.samples, 0.3)
            kinds = np.where(sorting.values != 0, kinds, np.where(within >= 0, first_phrase + within, NONE))
            return self._sorting(kinds, name, FEWEST, nouns=False)
        return sorting

    def _by_words(self, room: int) -> Sorting:
        """By words that several subcategories have in their names, each time the one that the most items have."""
        words = self.clues.words
        said = Counter(word for name in self.names for word in set(words.find(name)) if word >= 0)
        known = words.find(self.name)
        useful = sorted(word for word, count in said.items() if count > 1 and word not in known and words.telling(word))
        has = self.pooled(np.arange(len(self)), 1 / self.samples.sizes.clip(1))[:, useful].toarray() >= MOST
        has[:, has[: len(self.names)].mean(axis=0) > MOST] = False
        raw = np.full(len(self), NONE, np.int32)
        for _ in range(min(room - 1, 2 * COMFORTABLE) if useful else 0):
            counts = has[: len(self.names)].sum(axis=0)
            column = int(counts.argmax())
            if counts[column] < 2:
                break
            taken = has[:, column].copy()
            raw[taken], has[taken] = useful[column], False
        everything = Rows(np.array([0, len(self.samples.values)]), self.samples.values)
        kind = self.clues.kind.describing(everything)[0]
        noun = self.clues.kind.name(kind) if kind >= 0 else ""
        return self._sorting(raw, lambda word: words.tidy(f"{words.spellings[word]} {noun}"), FEWEST, nouns=False)

    def pooled(self, parts: Ints | Longs, shares: Floats) -> sparse.csr_array:
        """Parts by terms: the sum over the sampled products of each part's items, each times its item's share."""
        owners = self.samples.owners()
        shape = (parts.max() + 1, len(owners))
        pooling = sparse.csr_array((shares[owners].astype(np.float32), (parts[owners], np.arange(shape[1]))), shape)
        return pooling @ self.clues.terms(self.samples.values)
