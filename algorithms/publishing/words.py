"""The words of titles or searches: which text has which, and the noun that says what each text is about."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, count

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Ints, Longs, Rows, offsets_of
from algorithms.publishing import wording
from algorithms.publishing.heads import heads_of
from algorithms.publishing.lexicon import lexicon
from algorithms.texts import Texts

_WORD = re.compile(r"[^\W_](?:.*[^\W_])?")  # a token without the punctuation around it


@dataclass(frozen=True, eq=False)
class Words:
    """A token is what stands between spaces. A word is a token without its case, punctuation and plural ending."""

    tokens: Rows  # per text, positions in `forms`. Unlike other rows, these are in reading order and may repeat
    forms: list[str]  # the distinct tokens
    bare: list[str]  # per form, without punctuation
    word_of_form: Ints  # -1 for punctuation and small words
    numbers: dict[str, int]  # of each word, by its stem

    @classmethod
    def of(cls, texts: Sequence[str]) -> Words:
        distinct, tokens = Texts.of(texts).split()
        forms = list(distinct)
        bare = list(map(_bare, forms))
        numbers: dict[str, int] = defaultdict(count().__next__)
        word_of_form = np.array([numbers[stem] if stem else -1 for stem in map(_stem, bare)], np.int32)
        return cls(tokens, forms, bare, word_of_form, dict(numbers))

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def texts(self) -> Ints:
        """Per token, its text."""
        return self.tokens.owners()

    @cached_property
    def in_order(self) -> Rows:
        """Per text, the word of each token, or -1."""
        return Rows(self.tokens.offsets, self.word_of_form[self.tokens.values])

    @cached_property
    def of_text(self) -> Rows:
        words = self.in_order.values
        return Rows.from_pairs(self.texts[words >= 0], words[words >= 0], len(self.tokens))

    @cached_property
    def spellings(self) -> list[str]:
        """Per word, its most common spelling."""
        forms = np.argsort(np.bincount(self.tokens.values, minlength=len(self.forms)), kind="stable")
        commonest = np.zeros(len(self) + 1, np.int64)  # the spare last entry takes the forms without a word
        commonest[self.word_of_form[forms]] = forms
        return [self.bare[form] for form in commonest[:-1].tolist()]

    @cached_property
    def goods(self) -> Flags:
        """Which words the lexicon knows as nouns for products."""
        nouns = {term[-1] for term in lexicon().senses}
        return np.array([stem in nouns for stem in self.numbers], bool)

    @cached_property
    def familiar(self) -> bool:
        """Whether the lexicon knows the nouns of a good part of the texts."""
        heads = self.heads[0]
        return bool(np.count_nonzero(self.goods[heads[heads >= 0]]) > 0.4 * len(heads))

    @cached_property
    def english(self) -> bool:
        common = np.array([form.lower() in ("for", "with", "and", "the") for form in self.forms], bool)
        return bool(200 * np.count_nonzero(common[self.tokens.values]) > len(self.tokens)) or self.familiar

    def find(self, text: str) -> list[int]:
        """The words of any other text, with -1 for each that is unknown here."""
        return [self.numbers.get(stem, -1) for stem in map(_stem_of_token, text.split()) if stem]

    def find_all(self, texts: Iterable[str]) -> Rows:
        """Per text, those of its words that are known here, in reading order."""
        found = list(map(self.find, texts))
        words = np.fromiter(chain.from_iterable(found), np.int32)
        return Rows(offsets_of(list(map(len, found))), words).keep(words >= 0)

    @cached_property
    def telling(self) -> Flags:
        """Which words say much of a product: not "12", "ft" or "black"."""
        lower = map(str.lower, self.spellings)
        return np.array(
            [len(word) > 2 and word[0].isalpha() and word not in wording.DESCRIPTIONS for word in lower], bool
        )

    def evidence(self, texts: Ints | Longs, makers: Ints) -> list[sparse.csr_array]:
        """These texts by their telling words, and by their makers."""
        said = self.of_text.take(texts).among(self.telling).matrix(len(self), np.float32)
        made = Rows(np.arange(len(makers) + 1), makers).keep(makers >= 0)
        return [said, made.matrix(makers.max(initial=0) + 1, np.float32)]

    def tidy(self, text: str) -> str:
        """With capitals as these texts write them: "LG TVs"."""
        return wording.tidy(" ".join([self._respelled(token) or token for token in text.split()]))

    def plural(self, name: str, attested: bool) -> str:
        """The plural, in English; with `attested`, only one that these texts use."""
        many = wording.plural(name)
        return many if self.english and (not attested or many.split()[-1].lower() in self._lower_forms) else name

    @cached_property
    def _lower_forms(self) -> set[str]:
        return set(map(str.lower, self.bare))

    @cached_property
    def _respelled(self) -> Callable[[str], str]:
        shouted = np.array([bare == bare.upper() for bare in self.bare], bool)[self.tokens.values]
        longest = 0 if np.count_nonzero(shouted) > 0.9 * len(shouted) else 4
        return cache(partial(_respelled, numbers=self.numbers, spellings=self.spellings, longest=longest))

    @cached_property
    def heads(self) -> tuple[Ints, Ints]:
        """Per text, the noun that says what it is about and the word before that, or -1."""
        return heads_of(self)


def title_vectors(titles: Sequence[str]) -> sparse.csr_array:
    """Titles by words: tf-idf, in rows of length 1, so that the product of two rows is their cosine."""
    words = Words.of(titles)
    return unit_rows(weighted_by_rarity(words.of_text.matrix(len(words), np.float32)))


def profiles(counts: Sequence[sparse.csr_array]) -> sparse.csr_array:
    """From how often groups of products have each word, and each maker, to rows whose products are cosines."""
    blocks = [unit_rows(weighted_by_rarity(each.sqrt())) * np.float32(0.7**rank) for rank, each in enumerate(counts)]
    return unit_rows(sparse.hstack(blocks, format="csr"))


def weighted_by_rarity(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each column times its inverse document frequency."""
    rarity = np.log((1 + matrix.shape[0]) / np.maximum(np.bincount(matrix.indices), 1)).astype(np.float32)
    return sparse.csr_array((matrix.data * rarity[matrix.indices], matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    sizes = np.diff(matrix.indptr)
    filled = np.flatnonzero(sizes)
    lengths = np.sqrt(np.add.reduceat(matrix.data**2, matrix.indptr[filled])).astype(np.float32).clip(1e-12)
    return sparse.csr_array(
        (matrix.data / np.repeat(lengths, sizes[filled]), matrix.indices, matrix.indptr), shape=matrix.shape
    )


def _respelled(token: str, numbers: dict[str, int], spellings: list[str], longest: int) -> str:
    """Empty for an unknown word. A word in capitals is shouting if it is longer than the `longest` abbreviation."""
    lower = token.lower()
    word = numbers.get(wording.stem(lower))
    if word is None:
        return lower if lower in wording.SMALL_WORDS else ""
    spelling = spellings[word]
    if spelling.isupper() and len(spelling) > longest and spelling.isalpha():
        return lower
    shared = min(len(spelling), len(lower))
    return spelling[:shared] + lower[shared:] if spelling[:shared].lower() == lower[:shared] else token


def _bare(form: str) -> str:
    if form.isalnum():
        return form
    found = _WORD.search(wording.plain(form))
    return found[0] if found else ""


def _stem(bare: str) -> str:
    lower = bare.lower()
    return "" if lower in wording.SMALL_WORDS else wording.stem(lower)


@lru_cache(maxsize=100_000)
def _stem_of_token(token: str) -> str:
    return _stem(_bare(token))
