"""What a category is about: a kind of product ("Guitars"), a brand ("Apple"), or a theme across kinds ("Orange")."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, Objects, Rows
from algorithms.publishing import wording
from algorithms.publishing.clues import NEARLY_ALL, SOME, Clues, commonest
from algorithms.rules import attribute_label, names_a_kind
from algorithms.tree import Tree

SHOP_BY_BRAND = "Shop by Brand"


@dataclass(frozen=True, eq=False)
class Subjects:
    """Parallel arrays, one entry per category."""

    kinds: Ints  # of `clues.kind`, or -1 where none stands out
    themes: Flags  # a search that names no kind of product, and finds several
    lists: Objects  # such as "Shop by Colour", where it is named after a value of that attribute; else empty

    @classmethod
    def of(cls, tree: Tree, searched: Flags, samples: Rows, clues: Clues) -> Subjects:
        """Only the `searched` can be themes: whoever names a category "Clothing" means a department."""
        names = tree.labels.names
        named = _named_kinds(clues.words.find_all(names), samples, clues)
        pure = clues.kind.describing(samples, NEARLY_ALL)
        themes = searched & (named < 0) & (pure < 0) & clues.titled
        if clues.problem.existing is not None:
            parts = re.split("[,&]", ",".join(clues.problem.existing.labels.names))
            shelves = set(map(wording.name_key, [*parts, *clues.problem.existing.labels.names]))
            themes[themes] = [wording.name_key(name) not in shelves for name in names[themes]]
        lists = np.where(searched, _lists(names, tree.sizes, clues), "")
        if not clues.brand:
            unlisted = np.flatnonzero(themes & (lists == ""))
            lists[unlisted[_open_titles(names[unlisted], samples.take(unlisted), clues)]] = SHOP_BY_BRAND
        themes |= lists == SHOP_BY_BRAND
        kinds = np.where(named >= 0, named, clues.kind.describing(samples, 0.4))
        return cls(np.where(lists == SHOP_BY_BRAND, -1, kinds), themes, lists)

    def take(self, categories: Ints) -> Subjects:
        return Subjects(self.kinds[categories], self.themes[categories], self.lists[categories])


def _named_kinds(said: Rows, samples: Rows, clues: Clues) -> Ints:
    """Per category, the kind whose noun is among the words `said` in its name, if many of its products are that."""
    owners, width = samples.owners().astype(np.int64), len(clues.words) + 1
    nouns = owners * width + clues.nouns[samples.values]
    matching = np.isin(nouns, said.owners().astype(np.int64) * width + said.values, kind="sort")
    kinds = clues.kind.of_product[samples.values]
    named = np.where(matching, kinds, np.int32(-1))
    leading = commonest(samples, named, SOME)
    return np.where(leading == commonest(samples, kinds, SOME), leading, commonest(samples, named, 2 * SOME))


def _lists(names: Objects, sizes: Longs, clues: Clues) -> Objects:
    """A value names a category if it has products to speak of. A brand's search also finds what is made for it."""
    lists = np.full(len(names), "", object)
    facets = [facet for facet in clues.attributes if not names_a_kind(facet.attribute)]
    facets.sort(key=lambda facet: facet is clues.brand)
    keys = list(map(wording.name_key, names)) if facets else []
    for facet in facets:
        counts: Counter[str] = Counter()
        for value, count in enumerate(np.bincount(facet.of_product + 1)[1:].tolist()):
            counts[wording.name_key(facet.name(value))] += count
        label = SHOP_BY_BRAND if facet is clues.brand else f"Shop by {wording.tidy(attribute_label(facet.attribute))}"
        lists[np.array([counts[key] for key in keys]) > sizes / 10] = label
    return lists


def _open_titles(names: Objects, samples: Rows, clues: Clues) -> list[bool]:
    """Which names start nearly all of their products' titles, as brands do."""
    titles = clues.problem.catalog.titles
    return [
        name.lower() not in wording.DESCRIPTIONS
        and sum(titles[product].lower().startswith(f"{name.lower()} ") for product in sample.tolist())
        >= NEARLY_ALL * len(sample)
        for name, sample in zip(names, samples, strict=True)
    ]
