"""The contents of one crowded category, and the traits by which they can be told apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Floats, Ints, Longs, Objects, Rows
from algorithms.publishing import wording
from algorithms.publishing.clues import MOST, NEARLY_ALL, Clues, Facet
from algorithms.publishing.subjects import Subjects
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT_NAME

NONE = -1
COMFORTABLE = 12  # subcategories that a shopper takes in at a glance
TINY = 3  # fewer products than this are no category, unless a search asks for it
FEWEST = 5  # loose products of one kind that make a category of their own
LEADING = 0.35  # the share of an item that must belong in a group, for the item to join it
SPECIALIST = 0.7  # a department or aisle with this share of the products is not worth a click
LONG = 8  # pages of one kind of product that are worth splitting further


@dataclass(frozen=True, eq=False)
class Sorting:
    """The items by the value of one trait. Values are numbered from the heaviest."""

    values: Ints  # per item, or NONE
    sound: Flags  # per value: its items are enough for a group
    name: Callable[[int], str]
    nouns: bool  # the values are kinds of product, so that like ones can share a department

    @cached_property
    def grouped(self) -> Flags:
        return np.append(self.sound, False)[self.values]

    def links(self, categories: int) -> int:
        """The subcategories that it would leave, where this many of the first items are such."""
        return int(np.count_nonzero(self.sound) + np.count_nonzero(~self.grouped[:categories]))

    def crowding(self, shares: Floats, room: int) -> float:
        """The chance that two items stay together, if those without a group count as one."""
        together = np.bincount(np.where(self.grouped & (self.values < room), self.values + 1, 0), shares)
        return float(together @ together)


@dataclass(frozen=True, eq=False)
class Crowd:
    """The items are first the subcategories, then the loose products, each a sample of one."""

    clues: Clues
    settings: BuildSettings
    trail: tuple[str, ...]  # the names from the root down to the crowded category
    names: Objects  # per subcategory
    subjects: Subjects  # per subcategory
    appeal: Floats  # per subcategory
    samples: Rows  # per item
    sizes: Longs  # per item

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def name(self) -> str:
        return self.trail[-1]

    @property
    def is_root(self) -> bool:
        """Of the whole shop, where a product would have no category. Not that of a branch which is being re-run."""
        return self.trail == (ROOT_NAME,)

    @cached_property
    def is_category(self) -> Flags:
        return np.arange(len(self)) < len(self.names)

    @property
    def loose(self) -> Ints:
        return self.samples.values[self.samples.offsets[len(self.names)] :]

    @cached_property
    def kinds(self) -> Ints:
        """Per item. A theme of a page or more has none, since its other products would be noticed there."""
        broad = self.subjects.themes & (self.sizes[: len(self.names)] >= self.settings.page_size)
        return np.append(np.where(broad, NONE, self.subjects.kinds), self.clues.kind.of_product[self.loose])

    @cached_property
    def themes(self) -> Flags:
        """Per item, whether it cuts across kinds. One that is much of the crowd is a department in its own right."""
        return np.pad(self.subjects.themes, (0, len(self) - len(self.names))) & (self.sizes < self.sizes.sum() / 10)

    @cached_property
    def slight(self) -> Flags:
        """Per item, whether it is too small, and too seldom searched for, to stand beside groups."""
        return (self.sizes < self.settings.page_size) & (self.themes | (self.weights < 0.01))

    @cached_property
    def weights(self) -> Floats:
        """Per item, its share of the products and of the demand. They sum to 1."""
        weights = (self.sizes + 0.1) / (self.sizes + 0.1).sum()
        demand = np.sqrt(self.appeal)
        weights[: len(self.names)] += demand / (demand.sum() or 1) * weights[: len(self.names)].sum()
        return weights / weights.sum()

    def best_sorting(self, room: int) -> Sorting | None:
        """By the most telling trait that divides enough of the items. Of rivals, the one that divides them most."""
        counts = np.where(self.is_category, 2 * FEWEST, 1) / (len(self) + (2 * FEWEST - 1) * len(self.names))
        # Subcategories that have room need no group, so where products are loose only those count.
        roomy = len(self.names) <= min(room, 2 * COMFORTABLE) and len(self.loose) > self.settings.page_size
        needy = ~self.is_category / len(self.loose) if roomy else counts
        for rivals, least in self._sortings(room):
            for sorting in sorted(rivals, key=lambda each: each.crowding(needy, room)):
                enough = needy[sorting.grouped & (sorting.nouns | (sorting.values < room))].sum() > least
                lopsided = counts[sorting.values == 0].sum() > NEARLY_ALL and np.count_nonzero(sorting.sound) < 2
                if enough and not lopsided and not self._repeats_name(sorting):
                    return sorting
        return None

    def _repeats_name(self, sorting: Sorting) -> bool:
        """Whether the heaviest group would say nothing new: "Shoes" in "Formal Shoes > Men"."""
        return bool(sorting.sound[0]) and any(wording.implies(name, sorting.name(0)) for name in self.trail)

    def _sortings(self, room: int) -> Iterator[tuple[list[Sorting], float]]:
        """Rival sortings, and the share of the items that the best must group."""
        clues, pages = self.clues, len(self.loose) / self.settings.page_size
        wide = len(self.names) > min(room, 2 * COMFORTABLE)
        if wide or len(self.names) > COMFORTABLE or pages > 1:
            needed = wide or pages > 1
            for facets, fewest, least in ((clues.levels, TINY, 0), (clues.types, FEWEST, 0.4)):
                for facet in filter(self._divides, facets):
                    yield [self._by(facet, fewest, nouns=True)], least if needed else NEARLY_ALL
        shelf = clues.problem.existing is not None and self.name in clues.problem.existing.labels.names
        if wide or pages > (LONG if shelf else 1):
            by_kind = self._by_kind(finer=wide or pages > LONG)
            if by_kind.links(len(self.names)) > COMFORTABLE:
                yield from (([sorting], MOST) for sorting in self._by_shelves())
            yield [by_kind], 0.3
        if wide or pages > LONG:
            for facet in filter(self._divides, clues.audiences):
                yield [self._by(facet, 2 * FEWEST)], NEARLY_ALL
            rivals = [self._by(facet, 2 * FEWEST) for facet in filter(self._divides, (clues.phrase, *clues.attributes))]
            rivals += [] if clues.titled else [self._by(clues.search, 2 * FEWEST, nouns=True)]
            yield rivals + ([self._by_words(room)] if wide else []), 0.25 if pages <= LONG else 0.5

    def _divides(self, facet: Facet) -> bool:
        """Not if it would only say that nine in ten "Watches" are "Accessories"."""
        return len(self.trail) == 1 or facet.describing(self._together, 0.9)[0] < 0

    @cached_property
    def _together(self) -> Rows:
        return Rows(np.array([0, len(self.samples.values)]), self.samples.values)

    def _by(self, facet: Facet, fewest: int, nouns: bool = False) -> Sorting:
        """An item goes with the kind that leads among its products, but a colour must be true of nearly all of them."""
        share = LEADING if nouns else NEARLY_ALL if facet.attribute else MOST
        return self._sorting(self._values(facet, self.samples, share), facet.name, fewest, nouns)

    def _by_shelves(self) -> Iterator[Sorting]:
        """By department, then by an aisle of that department. An item has neither if most of its products have none."""
        samples = self.samples
        for facet in self.clues.shelves:
            values = self._values(facet, samples, 0)
            values[samples.keep(facet.of_product[samples.values] < 0).sizes >= MOST * samples.sizes] = NONE
            if np.bincount(values + 1, self.sizes)[1:].max(initial=0) < SPECIALIST * self.sizes.sum():
                yield self._sorting(values, partial(self._shelf_name, facet, values), FEWEST, nouns=True)
            samples = samples.keep(facet.of_product[samples.values] == values[samples.owners()])

    def _shelf_name(self, facet: Facet, values: Ints, value: int) -> str:
        """Loose products of just one kind are named for that: a few "Posts" are not "Decking & Fencing"."""
        products = self.samples.take(np.flatnonzero(values == value)).values
        together = Rows(np.array([0, len(products)]), products)
        for nouns in () if value in values[: len(self.names)] else (self.clues.phrase, self.clues.kind):
            if (found := nouns.describing(together, 0.9)[0]) >= 0:
                return nouns.name(found)
        return facet.name(value)

    def _values(self, facet: Facet, samples: Rows, share: float) -> Ints:
        """A theme of a page or more joins only what is true of nearly all its products."""
        values = facet.describing(samples, share)
        broad = np.flatnonzero(self.themes & (self.sizes >= self.settings.page_size))
        values[broad] = facet.describing(samples.take(broad), NEARLY_ALL)
        return values

    def _sorting(self, raw: Ints, name: Callable[[int], str], fewest: int, nouns: bool) -> Sorting:
        distinct, values = np.unique(raw, return_inverse=True)
        order = np.argsort(-np.bincount(values, self.weights), kind="stable")
        order = order[distinct[order] >= 0]
        categories = np.bincount(values[: len(self.names)], minlength=len(distinct))
        sound = (categories > 1) | (np.bincount(values) - categories >= fewest)
        sound &= np.bincount(values, self.sizes) >= max(self.settings.min_products, TINY)
        numbers = np.full(len(distinct), NONE, np.int32)
        numbers[order] = np.arange(len(order))
        return Sorting(numbers[values], sound[order], lambda value: name(int(distinct[order[value]])), nouns)

    def _by_kind(self, finer: bool) -> Sorting:
        """A kind takes the name of a phrase that fits nearly all of it here: "Ceiling Fans" for "Fans".

        With `finer`, the kind that the crowd is named after is divided by its phrases.
        """
        kind, phrase, kinds = self.clues.kind, self.clues.phrase, self.kinds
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
        useful = sorted(word for word, count in said.items() if count > 1 and word not in known and words.telling[word])
        pooling = self.pooling(np.arange(len(self)), 1 / self.samples.sizes[self.samples.owners()])
        has = (pooling @ self.clues.terms(self.samples.values))[:, useful].toarray() >= MOST
        has[:, has[: len(self.names)].mean(axis=0) > MOST] = False
        raw = np.full(len(self), NONE, np.int32)
        for _ in range(min(room - 1, 2 * COMFORTABLE) if useful else 0):
            counts = has[: len(self.names)].sum(axis=0)
            column = int(counts.argmax())
            if counts[column] < 2:
                break
            taken = has[:, column].copy()
            raw[taken], has[taken] = useful[column], False
        kind = self.clues.kind.describing(self._together)[0]
        noun = self.clues.kind.name(kind) if kind >= 0 else ""
        return self._sorting(raw, lambda word: words.tidy(f"{words.spellings[word]} {noun}"), FEWEST, nouns=False)

    def pooling(self, parts: Ints | Longs, shares: Floats) -> sparse.csr_array:
        """Parts by sampled products, which have these shares. `parts` has an entry per item."""
        rows = parts[self.samples.owners()]
        return sparse.csr_array((shares.astype(np.float32), (rows, np.arange(len(rows)))), (parts.max() + 1, len(rows)))
