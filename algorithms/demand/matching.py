"""The built-in search engine: a search matches every product that has all of its words.

tantivy turns text into stemmed, accent-free words. The postings are plain arrays, so that an index is stored like any
other bulk data and thousands of whole result sets are read without a Python object per hit.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import chain, count

import numpy as np
import tantivy

from algorithms.arrays import Ints, Rows, offsets_of
from algorithms.catalog import Attribute, Catalog
from algorithms.tree import ROOT, Tree

STEMMED = (
    "arabic danish dutch english finnish french german greek hungarian italian norwegian portuguese romanian russian "
    "spanish swedish tamil turkish"
)
LANGUAGES = {language: language.title() for language in STEMMED.split()} | {"none": "Other (exact words)"}
MOST_WORDS_IN_A_VALUE = 6  # a longer attribute value is prose, which mentions things that the product is not
FLAGS = {"yes", "no", "true", "false", "y", "n"}
LIST_OF_THINGS = re.compile(r"[&,/]|\band\b", re.IGNORECASE)
APOSTROPHES = str.maketrans("", "", "'’")
HYPHENED_LETTER = re.compile(r"\b([^\W\d_])-(?=[^\W\d_]{2})")  # makes a word of its own: a T-shirt is no shirt
LOOSE_LETTER = re.compile(r"\b([^\W\d_])[- ](?=[^\W\d_]{2})")

Phrase = tuple[str, ...]
Field = tuple[Sequence[str], Rows]  # distinct texts, and the products that each describes


def words_of(text: str, language: str = "none") -> Phrase:
    """The words under which a text is indexed or searched. Punctuation only separates them.

    >>> words_of("Men's CAFÉ-chairs", "english")
    ('men', 'cafe', 'chair')
    """
    return tuple(_analyzer(language).analyze(unicodedata.normalize("NFC", text).translate(APOSTROPHES)))


def _joined(text: str, letter: re.Pattern[str]) -> str:
    return letter.sub(r"\1", text.translate(APOSTROPHES))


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
        fields = [_title_tokens(catalog.titles)]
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

        def with_all(words: Phrase) -> Ints:
            return _intersection([self._with_any(part) for part in _parts(words, alternatives, longest)])

        found = [reduce(np.union1d, map(with_all, _spellings(text, self.language))) for text in texts]
        return Rows(offsets_of([len(products) for products in found]), np.concatenate([*found, np.empty(0, np.int32)]))

    def _with_any(self, phrases: set[Phrase]) -> Ints:
        return reduce(np.union1d, (_intersection([self._with(word) for word in phrase]) for phrase in phrases))

    def _with(self, word: str) -> Ints:
        row = bisect_left(self.words, word)
        return self.products[row] if word in self.words[row : row + 1] else np.empty(0, np.int32)


def _parts(words: Phrase, alternatives: dict[Phrase, set[Phrase]], longest: int) -> Iterator[set[Phrase]]:
    """Cut a search into the longest phrases that have synonyms, and single words. Yield the ways to say each."""
    start = 0
    while start < len(words):
        phrases = (words[start : start + length] for length in range(min(longest, len(words) - start), 1, -1))
        phrase = next(filter(alternatives.__contains__, phrases), words[start : start + 1])
        yield alternatives.get(phrase, {phrase})
        start += len(phrase)


def _intersection(postings: list[Ints]) -> Ints:
    """Looks the shortest list up in the others, so that a common word costs next to nothing."""
    shared, *longer = sorted(postings, key=len) or [np.empty(0, np.int32)]
    for products in longer:
        shared = shared[products.take(products.searchsorted(shared), mode="clip") == shared]
    return shared


def _title_tokens(titles: Sequence[str]) -> Field:
    """Titles repeat their tokens, so each distinct one is analysed once."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(map(str.split, titles))), np.int32)
    products = np.repeat(np.arange(len(titles), dtype=np.int32), [len(title.split()) for title in titles])
    return list(numbers), Rows.from_pairs(tokens, products, len(numbers))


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
