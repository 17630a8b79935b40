"""The built-in search engine: a search matches every product that has all of its words.

tantivy turns text into stemmed, accent-free words. The postings are plain arrays, so that an index is stored like any
other bulk data and thousands of whole result sets are read without a Python object per hit.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import chain, count
from operator import itemgetter

import numpy as np
import tantivy

from algorithms.arrays import Flags, Ints, Rows, flags_of, offsets_of
from algorithms.catalog import Attribute, Catalog
from algorithms.texts import Texts
from algorithms.tree import ROOT, Tree

STEMMED = (
    "arabic danish dutch english finnish french german greek hungarian italian norwegian portuguese romanian russian "
    "spanish swedish tamil turkish"
)
LANGUAGES = {language: language.title() for language in STEMMED.split()} | {"none": "Other (exact words)"}
MOST_WORDS_IN_A_VALUE = 6  # a longer attribute value is prose, which mentions things that the product is not
COMMON = 1 / 32  # the share of products from which a word is worth a flag per product
FLAGS = {"yes", "no", "true", "false", "y", "n"}
LIST_OF_THINGS = re.compile(r"[&,/]|\band\b", re.IGNORECASE)
HYPHENED_LETTER = re.compile(r"\b([^\W\d_])-(?=[^\W\d_]{2})")  # makes a word of its own: a T-shirt is no shirt
LOOSE_LETTER = re.compile(r"\b([^\W\d_])[- ](?=[^\W\d_]{2})")

Phrase = tuple[str, ...]
Field = tuple[Sequence[str], Rows]  # distinct texts, and the products that each describes


def words_of(text: str, language: str = "none") -> Phrase:
    """The words under which a text is indexed or searched. Punctuation only separates them.

    >>> words_of("Men's CAFÉ-chairs", "english")
    ('men', 'cafe', 'chair')
    """
    return tuple(_analyzer(language).analyze(_without_apostrophes(unicodedata.normalize("NFC", text))))


def _joined(text: str, letter: re.Pattern[str]) -> str:
    return letter.sub(itemgetter(1), _without_apostrophes(text))


def _without_apostrophes(text: str) -> str:
    return text.replace("'", "").replace("’", "")


def _spellings(text: str, language: str) -> set[Phrase]:
    """“t shirt” and “t-shirt” may each mean one word or two."""
    return {words_of(spelling, language) for spelling in {text, _joined(text, LOOSE_LETTER)}}


@cache
def _analyzer(language: str) -> tantivy.TextAnalyzer:
    steps = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    steps = steps.filter(tantivy.Filter.lowercase()).filter(tantivy.Filter.ascii_fold())
    return (steps if language == "none" else steps.filter(tantivy.Filter.stemmer(language))).build()


@dataclass(frozen=True, eq=False)
class WordIndex:
    language: str
    words: Sequence[str]  # sorted
    products: Rows  # per word

    @classmethod
    def of(
        cls, catalog: Catalog, existing: Tree | None = None, language: str = "english", titles_only: bool = False
    ) -> WordIndex:
        """Index the titles and, unless `titles_only`, short attribute values and the live tree's names."""
        fields = [_title_tokens(catalog.packed_titles)]
        if not titles_only:
            fields += _descriptions(catalog, existing or Tree.flat(len(catalog)))
        phrases = [words_of(_joined(text, HYPHENED_LETTER), language) for texts, _ in fields for text in texts]
        words = sorted(set(chain.from_iterable(phrases)))
        position = dict(zip(words, count()))
        in_text = Rows.from_pairs(
            [position[word] for word in chain.from_iterable(phrases)],
            np.repeat(np.arange(len(phrases)), [len(phrase) for phrase in phrases]),
            len(words),
        )
        of_text = Rows.stack([products for _, products in fields])
        postings = in_text.matrix(len(phrases), bool) @ of_text.matrix(len(catalog), bool)
        return cls(language, words, Rows.from_matrix(postings))

    def match(self, texts: Sequence[str], synonyms: Sequence[Sequence[str]] = ()) -> Rows:
        """Per text, the products that have all its words. Each group of `synonyms` lists phrases that mean the same."""
        alternatives: dict[Phrase, set[Phrase]] = defaultdict(set)
        for group in synonyms:
            phrases = {phrase for text in group for phrase in _spellings(text, self.language)} - {()}
            for phrase in phrases:
                alternatives[phrase] |= phrases
        longest = max(map(len, alternatives), default=1)
        holders = cache(self._with_any)

        def with_all(words: Phrase) -> Ints:
            return _intersection(map(holders, _parts(words, alternatives, longest)))

        found = [reduce(np.union1d, map(with_all, _spellings(text, self.language))) for text in texts]
        return Rows(offsets_of([len(products) for products in found]), np.concatenate([*found, np.empty(0, np.int32)]))

    def _with_any(self, phrases: frozenset[Phrase]) -> _Holders:
        return _Holders(reduce(np.union1d, (_intersection(map(self._with, phrase)) for phrase in phrases)))

    def _with(self, word: str) -> _Holders:
        (row,) = self._packed_words.positions([word])
        return _Holders(self.products[row] if row >= 0 else np.empty(0, np.int32))

    @cached_property
    def _packed_words(self) -> Texts:
        return Texts.of(self.words)


@dataclass(frozen=True, eq=False)
class _Holders:
    """The products that have a word or phrase."""

    products: Ints

    def among(self, candidates: Ints) -> Ints:
        products = self.products
        if COMMON * products[-1] < len(products):
            return candidates[self._flags.take(candidates, mode="clip")]
        return candidates[products.take(products.searchsorted(candidates), mode="clip") == candidates]

    @cached_property
    def _flags(self) -> Flags:
        return flags_of(self.products, self.products[-1] + 2)  # the spare entry answers for all later products


def _parts(words: Phrase, alternatives: dict[Phrase, set[Phrase]], longest: int) -> Iterator[frozenset[Phrase]]:
    """Cut a search into the longest phrases that have synonyms, and single words. Yield the ways to say each."""
    start = 0
    while start < len(words):
        phrases = (words[start : start + length] for length in range(min(longest, len(words) - start), 1, -1))
        phrase = next(filter(alternatives.__contains__, phrases), words[start : start + 1])
        yield frozenset(alternatives.get(phrase, [phrase]))
        start += len(phrase)


def _intersection(postings: Iterable[_Holders]) -> Ints:
    """Looks the shortest list up in the others, so that a common word costs next to nothing."""
    shortest, *longer = sorted(postings, key=lambda holders: len(holders.products)) or [_Holders(np.empty(0, np.int32))]
    shared = shortest.products
    for holders in longer if len(shared) else ():
        shared = holders.among(shared)
    return shared


def _title_tokens(titles: Texts) -> Field:
    """Titles repeat their tokens, so each distinct one is analysed once."""
    distinct, tokens = titles.split()
    return distinct, tokens.transposed(len(distinct))


def _descriptions(catalog: Catalog, tree: Tree) -> list[Field]:
    """Category names and attribute values.

    A name describes all that is beneath it, unless it is a list: a laptop under “Computers & Tablets” is no tablet.
    Such a name is also passed over where an attribute repeats it.
    """
    names, first = tree.labels.names, np.arange(len(tree))
    is_list = np.array([bool(LIST_OF_THINGS.search(name)) for name in names])
    last = np.where(is_list, first + 1, tree.end)
    last[ROOT] = ROOT
    described = Rows.from_lists([np.arange(start, end) for start, end in zip(first, last, strict=True)])
    products = described.matrix(len(tree), bool) @ tree.own.matrix(tree.product_count, bool)
    misleading = FLAGS | {name.casefold() for name in names[is_list & (tree.children.sizes > 0)]}
    named = [attribute for attribute in catalog.attributes if attribute.numbers is None]
    return [(names.tolist(), Rows.from_matrix(products)), *(_values(attribute, misleading) for attribute in named)]


def _values(attribute: Attribute, misleading: set[str]) -> Field:
    texts = [
        value if len(value.split()) <= MOST_WORDS_IN_A_VALUE and value.casefold() not in misleading else ""
        for value in attribute.values
    ]
    return texts, attribute.of_product.transposed(len(texts))
