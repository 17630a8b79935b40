"""Ways to sort the contents of one crowded category into named groups."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Floats, Ints, Longs, Objects, Rows
from algorithms.publishing import wording
from algorithms.publishing.clues import NEARLY_ALL, Clues, Facet
from algorithms.publishing.clustering import cluster
from algorithms.publishing.words import unit_rows, weighted_by_rarity
from algorithms.rules import attribute_label
from algorithms.settings import BuildSettings

ALONE = -1
COMFORTABLE = 12  # subcategories that a shopper takes in at a glance
FEWEST = 5  # loose products that make a category of their own
LONG = 8  # pages of one kind of product that are worth splitting further


@dataclass(frozen=True, eq=False)
class Split:
    groups: Ints  # per item, its position in `names`, or ALONE where it stays as it is
    names: list[str]  # empty where it is still to be found
    ordered: bool = False  # the groups must be shown in this order


@dataclass(frozen=True, eq=False)
class Crowd:
    """The items of a category: first its subcategories, then its loose products, which are samples of one."""

    clues: Clues
    settings: BuildSettings
    name: str
    names: Objects  # per subcategory
    samples: Rows  # per item
    sizes: Longs  # per item

    @cached_property
    def is_category(self) -> Flags:
        return np.arange(len(self.sizes)) < len(self.names)

    def links(self, split: Split) -> int:
        """How many subcategories the split leaves."""
        used = np.count_nonzero(np.bincount(split.groups + 1)[1:])
        return int(used + np.count_nonzero(split.groups[: len(self.names)] == ALONE))

    def splits(self, room: int) -> Iterator[Split]:
        """The best first. Any may have more links than there is room for."""
        facet, split = self._by_best_facet(room)
        split = self._with_value_lists(split)
        if self.links(split) <= room or (len(split.names) < room and facet in self.clues.levels):
            yield self._with_rest(split, room)
        if room > 1 and self.links(split) > 1:
            count = min(room, max(self.links(split) // 3, 2), 2 * COMFORTABLE)
            yield self._merged(split, count, room)
            yield self._merged(split, max(count // 2, 2), room)
        if len(self.names) > room > 1:
            yield self._by_alphabet(room)

    def _by_best_facet(self, room: int) -> tuple[Facet | None, Split]:
        clues, page = self.clues, self.settings.page_size
        loose = len(self.sizes) - len(self.names)
        wide = len(self.names) > min(room, 2 * COMFORTABLE)
        choices: list[tuple[list[Facet], int, float]] = []  # rival facets, fewest loose products, least share sorted
        if wide or len(self.names) > COMFORTABLE or loose > page:
            choices += [([level], 1, 0.0) for level in clues.levels] + [([clues.kind], FEWEST, 0.4)]
        if wide or loose > LONG * page:
            finer = [clues.phrase, *clues.attributes, *([] if clues.titled else [clues.search])]
            choices += [([clues.phrase], 2 * FEWEST, 0.5), (finer, 2 * FEWEST, 0.2)]
        for rivals, fewest, least in choices:
            found = [(facet, *self._by_facet(facet, fewest)) for facet in rivals]
            facet, groups, values = max(found, key=lambda each: self._share_sorted(each[1], room))
            share = self._share_sorted(groups, len(values))
            if share > least and (len(values) > 1 or share < 0.8 * (facet not in clues.levels)):
                return facet, Split(groups, self._names(facet, values, groups))
        return None, Split(np.full(len(self.sizes), ALONE, np.int32), [])

    def _by_facet(self, facet: Facet, fewest: int) -> tuple[Ints, Ints]:
        """Per item its group, and per group its value, the largest group first."""
        values, groups = np.unique(facet.describing(self.samples), return_inverse=True)
        categories = np.bincount(groups[: len(self.names)], minlength=len(values))
        loose = np.bincount(groups) - categories
        sizes = np.bincount(groups, self.sizes)
        sound = (values >= 0) & ((categories > 1) | (loose >= fewest)) & (sizes >= self.settings.min_products)
        kept = np.flatnonzero(sound)[np.argsort(-(loose + FEWEST * categories)[sound], kind="stable")]
        numbers = np.full(len(values), ALONE, np.int32)
        numbers[kept] = np.arange(len(kept))
        return numbers[groups], values[kept]

    def _names(self, facet: Facet, values: Ints, groups: Ints) -> list[str]:
        """A kind takes the name of a phrase that fits nearly all of it here: "Ceiling Fans" for "Fans"."""
        phrases = [-1] * len(values)
        if facet is self.clues.kind:
            pooled = Rows.from_pairs(groups[self.samples.owners()] + 1, self.samples.values, len(values) + 1)
            phrases = self.clues.phrase.describing(pooled, NEARLY_ALL)[1:].tolist()
        return [
            facet.name(value) if phrase < 0 else self.clues.phrase.name(phrase)
            for value, phrase in zip(values.tolist(), phrases, strict=True)
        ]

    def _share_sorted(self, groups: Ints, count: int) -> float:
        """Of the items, in the first `count` groups. A subcategory counts as several products."""
        weights = np.where(self.is_category, 2 * FEWEST, 1)
        return float(weights[(groups >= 0) & (groups < count)].sum() / weights.sum())

    def _with_value_lists(self, split: Split) -> Split:
        """Subcategories named after values of one attribute, such as brands, go under "Shop by Brand"."""
        groups, names = split.groups.copy(), list(split.names)
        for facet in self.clues.attributes:
            alone = np.flatnonzero(groups[: len(self.names)] == ALONE)
            if len(alone) <= COMFORTABLE:
                break
            values = facet.describing(self.samples.take(alone)).tolist()
            listed = [
                item
                for item, value in zip(alone.tolist(), values, strict=True)
                if value >= 0 and wording.name_key(facet.name(value)).startswith(wording.name_key(self.names[item]))
            ]
            if 3 <= len(listed) < len(self.names):
                groups[listed] = len(names)
                names.append(f"Shop by {wording.tidy(attribute_label(facet.attribute))}")
        return Split(groups, names)

    def _with_rest(self, split: Split, room: int) -> Split:
        """One more group for what is left alone, where that is too much to stay."""
        rest = split.groups == ALONE
        if self.links(split) <= room:
            rest &= ~self.is_category
            if self.links(split) == room or np.count_nonzero(rest) <= self.settings.page_size:
                return split
        if rest.all() or not split.names or self.sizes[rest].sum() < self.settings.min_products:
            return split
        return Split(np.where(rest, len(split.names), split.groups), [*split.names, wording.more(self.name)])

    def _merged(self, split: Split, count: int, room: int) -> Split:
        """Cluster the groups and the items left alone by their words, and name each cluster after its largest."""
        alone = np.flatnonzero(split.groups == ALONE)
        parts = split.groups.copy()
        parts[alone] = len(split.names) + np.arange(len(alone))
        names = [*split.names, *self.names[alone[alone < len(self.names)]]]
        weights = np.bincount(parts, np.sqrt(self.sizes.clip(1)) * np.where(self.is_category, 2, 1))
        clusters = cluster(self._vectors(parts), weights**0.7, min(count, room - 1) if room > 2 else count)
        members: dict[int, list[int]] = {}
        for part in np.argsort(-weights[: len(names)], kind="stable").tolist():
            members.setdefault(int(clusters[part]), []).append(part)
        numbers = np.full(count + 1, ALONE, np.int32)  # the spare last entry is for what is like nothing else
        merged = []
        for number, held in members.items():
            if number >= 0 and (len(held) > 1 or held[0] < len(split.names)):
                numbers[number] = len(merged)
                merged.append(self._name_of(held, names, weights))
        return self._with_rest(Split(numbers[clusters[parts]], merged), room)

    @staticmethod
    def _name_of(parts: list[int], names: list[str], weights: Floats) -> str:
        shown = [names[part] for part in parts[:6] if names[part] and weights[part] * 10 >= weights[parts[0]]]
        return wording.listed(shown) if shown else ""

    def _vectors(self, parts: Ints) -> sparse.csr_array:
        samples = self.samples
        shares = np.repeat(np.sqrt(self.sizes) / np.maximum(samples.sizes, 1), samples.sizes).astype(np.float32)
        shape = (parts.max() + 1, len(shares))
        pooling = sparse.csr_array((shares, (parts[samples.owners()], np.arange(len(shares)))), shape=shape)
        vectors = pooling @ self.clues.terms(samples.values)
        vectors.data = np.sqrt(vectors.data)
        vectors.data[np.bincount(vectors.indices)[vectors.indices] < 2] = 0  # a word of one part links it to none
        vectors.eliminate_zeros()
        return unit_rows(weighted_by_rarity(vectors))

    def _by_alphabet(self, room: int) -> Split:
        keys = [name.casefold() for name in self.names]
        order = np.array(sorted(range(len(keys)), key=keys.__getitem__))
        runs = np.array_split(order, min(room, -(-len(order) // min(room, 2 * COMFORTABLE))))
        groups = np.full(len(self.sizes), ALONE, np.int32)
        for number, run in enumerate(runs):
            groups[run] = number
        spans = [(keys[run[0]][:2].title(), keys[run[-1]][:2].title()) for run in runs]
        return Split(groups, [f"{first} to {last}" if first else "" for first, last in spans], ordered=True)
