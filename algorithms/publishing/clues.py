"""What is known about each product, in the one form that grouping, placing and naming all read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Ints, Longs, Rows, offsets_of
from algorithms.attributes.roles import preferred, usable_attributes
from algorithms.catalog import Attribute, Catalog
from algorithms.compiled import kernel
from algorithms.problem import Problem
from algorithms.publishing import wording
from algorithms.publishing.lexicon import lexicon
from algorithms.publishing.shelving import aisles_of
from algorithms.publishing.vectors import side_by_side, trait_vectors
from algorithms.publishing.words import Words
from algorithms.remembered import remembered
from algorithms.rules import Rule, attribute_label, names_a_kind, names_an_audience, rule_name
from algorithms.tree import Tree

SAMPLE_SIZE = 32  # products that stand for a category
MOST = 0.6  # the share of a category that a value must describe, to describe the category
NEARLY_ALL = 0.8
SOME = 0.15  # the share of a category that must be of a kind, for a name that says that kind to be right
_BRAND_COLUMN = re.compile(r"(brand|make|manufacturer|vendor)( name)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Facet:
    """One way to tell products apart, such as their brand."""

    of_product: Ints  # -1 where it says nothing
    name: Callable[[int], str]  # of a value, fit for a category
    attribute: str = ""  # its name, where it is one

    def describing(self, samples: Rows, share: float = MOST) -> Ints:
        """Per row of products, the commonest value if at least this share of them have it, else -1."""
        return commonest(samples, self.of_product[samples.values], share)


def commonest(rows: Rows, values: Ints, share: float) -> Ints:
    """Per row, the commonest of the values that stand in for its entries, if this share of them have it, else -1."""
    return _commonest(rows.offsets, values, share)


@kernel
def _commonest(offsets: Longs, values: Ints, share: float) -> Ints:
    found = np.full(len(offsets) - 1, -1, np.int32)
    top = 0
    for value in values:
        top = max(top, value)
    counts = np.zeros(top + 1, np.int32)
    for row in range(len(found)):
        held = values[offsets[row] : offsets[row + 1]]
        most = share * len(held) - 1e-9
        for value in held:
            if value >= 0:
                counts[value] += 1
                if counts[value] > most:
                    most, found[row] = counts[value], value
        for value in held:
            counts[value] = 0
    return found


def singly(values: Ints | Longs) -> Rows:
    """Rows of one value each, and of none where it is negative."""
    return Rows(offsets_of(values >= 0), values[values >= 0].astype(np.int32, copy=False))


def samples_of(tree: Tree) -> Rows:
    """Per category, up to SAMPLE_SIZE products spread evenly over its subtree, in no order."""
    starts = tree.own.offsets[:-1]
    listed = tree.own.offsets[tree.end] - starts
    sizes = np.minimum(listed, SAMPLE_SIZE)
    offsets = offsets_of(sizes)
    rows = np.repeat(np.arange(len(tree)), sizes)
    steps = (np.arange(len(rows)) - offsets[rows]) * listed[rows] // sizes[rows]
    return Rows(offsets, tree.own.values[starts[rows] + steps])


@dataclass(frozen=True, eq=False)
class Clues:
    """Where the catalog has no titles, the searches that find a product stand in for its title."""

    problem: Problem

    @cached_property
    def titled(self) -> bool:
        return any(self.problem.catalog.titles)

    @cached_property
    def words(self) -> Words:
        return _title_words(self.problem.catalog) if self.titled else Words.of(self.problem.sets.texts.tolist())

    @cached_property
    def searches(self) -> Rows:
        """Per product, the sets that hold it."""
        return self.problem.sets.products.transposed(len(self.problem.catalog))

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """Products by their title words, kind, attribute values and searches, in rows of length 1."""
        blocks = [(self.searches, 0.4)]
        if self.attributes:
            blocks.append((side_by_side([facet.of_product for facet in self.attributes]), 0.6))
        if self.titled:
            blocks += [(self.words.of_text, 1), (singly(self.kind.of_product), 0.6)]
        return trait_vectors(blocks)

    def terms(self, products: Ints) -> sparse.csr_array:
        """These products by their words and, where there are no titles, by the searches that they share."""
        if self.titled:
            return self.words.of_text.take(products).matrix(len(self.words), np.float32)
        return self.searches.take(products).matrix(len(self.problem.sets), np.float32) @ self._terms_of_searches

    def makers(self, products: Ints) -> Ints:
        """Their brands or, failing those, the first words of their titles."""
        return self.brand.of_product[products] if self.brand else self.words.in_order.take(products).firsts()

    @cached_property
    def _terms_of_searches(self) -> sparse.csr_array:
        words = self.words.of_text.matrix(len(self.words), np.float32)
        return sparse.hstack([words, sparse.eye_array(words.shape[0], dtype=np.float32)], format="csr")

    @cached_property
    def levels(self) -> list[Facet]:
        """The live tree, level by level from the top, without categories such as "Miscellaneous"."""
        tree = self.problem.existing
        if tree is None:
            return []
        levels = []
        telling = _telling(tree.labels.names)
        ancestors = tree.homes.firsts()
        for depth in range(tree.depth.max(), 0, -1):
            here = tree.depth[ancestors] == depth
            levels.append(
                Facet(np.where(here & telling[ancestors], ancestors, np.int32(-1)), tree.labels.names.__getitem__)
            )
            ancestors = np.where(here, tree.parent[ancestors], ancestors)
        return levels[::-1]

    @cached_property
    def shelves(self) -> list[Facet]:
        """The department and the aisle where a shop would keep a product. None, if too few of the nouns are known."""
        if not self.words.familiar:
            return []
        texts = np.arange(len(self.words.tokens), dtype=np.int32)
        aisles = self._per_product(
            aisles_of(self.words, self.makers(texts) if self.titled else np.full_like(texts, -1))
        )
        known = lexicon()
        departments = np.append(known.department_of, np.int32(-1))[aisles]
        return [Facet(departments, known.departments.__getitem__), Facet(aisles, known.aisles.__getitem__)]

    @cached_property
    def nouns(self) -> Ints:
        """Per product, the word that says what it is, or -1."""
        return self._per_product(self.words.heads[0])

    @cached_property
    def kind(self) -> Facet:
        """What a product is, by the head noun of its title: "Faucets"."""
        heads, before = self.words.heads
        vague = [self.words.numbers.get(wording.stem(noun), -1) for noun in wording.VAGUE_NOUNS]
        return self._nouns(heads, np.where(np.isin(heads, vague), before, -1))

    @cached_property
    def phrase(self) -> Facet:
        """The head noun with the word before it: "Kitchen Faucets"."""
        heads, before = self.words.heads
        return self._nouns(np.where(before >= 0, heads, -1), before)

    @cached_property
    def search(self) -> Facet:
        """The heaviest search that finds a product."""
        sets = self.problem.sets
        order = np.argsort(-sets.weights, kind="stable")
        ranks = sets.products.take(order).transposed(len(self.problem.catalog)).firsts()
        return Facet(np.append(order, -1)[ranks].astype(np.int32), lambda search: self.words.tidy(sets.texts[search]))

    @cached_property
    def attributes(self) -> list[Facet]:
        return list(map(self._attribute, self._usable))

    @cached_property
    def brand(self) -> Facet | None:
        return next(
            (each for each in self.attributes if _BRAND_COLUMN.fullmatch(attribute_label(each.attribute))), None
        )

    @cached_property
    def audiences(self) -> list[Facet]:
        return [facet for facet in self.attributes if names_an_audience(facet.attribute)]

    @cached_property
    def types(self) -> list[Facet]:
        """The attributes that say what a product is, the coarsest first."""
        facets = {facet.attribute: facet for facet in self.attributes}
        return [facets[each.name] for each in preferred(self._usable) if names_a_kind(each.name)]

    @cached_property
    def _usable(self) -> list[Attribute]:
        usable = usable_attributes(self.problem.catalog, self.problem.importance)
        return [attribute for attribute in usable if attribute.numbers is None]

    def _attribute(self, attribute: Attribute) -> Facet:
        @cache
        def name(value: int) -> str:
            return wording.tidy(
                rule_name(Rule(attribute.name, values=(attribute.values[value],)), self.problem.catalog)
            )

        told = attribute.of_product.keep(_telling(attribute.values)[attribute.of_product.values])
        return Facet(told.firsts(), name, attribute.name)

    def _nouns(self, heads: Ints, before: Ints) -> Facet:
        pairs: Longs
        pairs, values = np.unique(heads.astype(np.int64) << 32 | (before + 1), return_inverse=True)
        of_text = np.where(heads >= 0, values, -1).astype(np.int32)

        @cache
        def name(value: int) -> str:
            head, modifier = divmod(int(pairs[value]), 1 << 32)
            text = self.words.tidy(" ".join(self.words.spellings[word] for word in (modifier - 1, head) if word >= 0))
            return self.words.plural(text, attested=not self.titled)

        return Facet(self._per_product(of_text), name)

    def _per_product(self, of_text: Ints) -> Ints:
        return of_text if self.titled else np.append(of_text, np.int32(-1))[self.search.of_product]


@remembered
def _title_words(catalog: Catalog) -> Words:
    return Words.of(catalog.packed_titles)


def _telling(names: Iterable[str]) -> Flags:
    return np.array([name.lower() not in wording.CATCH_ALLS for name in names], bool)
