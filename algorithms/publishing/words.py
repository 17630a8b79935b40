"""The words of titles or searches: which text has which, and the noun that says what each text is about."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, count

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Ints, Rows, offsets_of
from algorithms.publishing import wording
from algorithms.texts import Texts

_WORD = re.compile(r"[^\W_](?:.*[^\W_])?")  # a token without the punctuation around it
SELDOM = 0.05  # a word that is the noun in a smaller share of its uses is none: "Class", "Touch"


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
    def english(self) -> bool:
        common = np.array([form.lower() in ("for", "with", "and", "the") for form in self.forms], bool)
        return bool(200 * np.count_nonzero(common[self.tokens.values]) > len(self.tokens))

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

    def tidy(self, text: str, near: Ints | None = None) -> str:
        """With capitals as these texts write them ("LG TVs"), and slips corrected to words of the texts `near`."""
        return wording.tidy(
            " ".join([self._respelled(token) or self._corrected(token, near) for token in text.split()])
        )

    def plural(self, name: str, attested: bool) -> str:
        """The plural, in English; with `attested`, only one that these texts use."""
        many = wording.plural(name)
        return many if self.english and (not attested or many.split()[-1].lower() in self._lower_forms) else name

    @cached_property
    def _lower_forms(self) -> set[str]:
        return set(map(str.lower, self.bare))

    @cached_property
    def _respelled(self) -> Callable[[str], str]:
        return cache(partial(_respelled, numbers=self.numbers, spellings=self.spellings))

    def _corrected(self, token: str, near: Ints | None) -> str:
        if near is None or len(token) < 4 or not token.isalpha():
            return token
        lower = token.lower()
        known = (self.spellings[word] for word in set(self.of_text.take(near).values.tolist()))
        rivals = {spelling.lower(): spelling for spelling in known if spelling[0].lower() == lower[0]}
        closest = get_close_matches(lower, [each for each in rivals if abs(len(each) - len(lower)) < 2], 1, 0.8)
        return rivals[closest[0]] if closest else token

    @cached_property
    def heads(self) -> tuple[Ints, Ints]:
        """Per text, the noun that says what it is about and the word before that, or -1.

        The noun ends a clause that no preposition or bracket opens: "Sony - Leather *Case* for iPad - Black". Of
        several such words, the one that most often comes last in other texts wins.
        """
        words = self.in_order.values
        clauses, aside = self._clauses()
        nouns = self._flags([_may_be_noun(bare) for bare in self.bare]) & (words >= 0)
        found = np.flatnonzero(nouns & ~aside)
        found = found[_last_of_runs(clauses[found])]
        votes = np.bincount(words[found[_last_of_runs(self.texts[found])]], minlength=len(self))
        opening = np.diff(self.texts[found], prepend=-1) > 0  # often a brand or the name of a work
        found = found[np.lexsort((votes[words[found]] * np.where(opening, 0.3, 1), self.texts[found]))]
        found = found[_last_of_runs(self.texts[found])]
        uses = np.bincount(words + 1, minlength=len(self) + 1)[1:]
        found = found[(np.bincount(words[found], minlength=len(self)) >= SELDOM * uses)[words[found]]]
        heads, before = np.full((2, len(self.tokens)), -1, np.int32)
        heads[self.texts[found]] = words[found]
        found = found[(found > 0) & (clauses[found - 1] == clauses[found]) & nouns[found - 1]]
        short = np.array([len(bare) < 3 for bare in self.bare], bool)[self.tokens.values[found - 1]]
        found = found[~(short & self._numeric[np.maximum(found - 2, 0)])]  # a unit: "3/4 HP Disposer"
        before[self.texts[found]] = words[found - 1]
        return heads, before

    @cached_property
    def _numeric(self) -> Flags:
        return self._flags([form[0].isdigit() for form in self.forms])

    def _clauses(self) -> tuple[Ints, Flags]:
        """Per token, the number of its clause, and whether it is an aside, which lasts until a dash or bracket."""
        first, numeric = np.roll(_last_of_runs(self.texts), 1), self._numeric
        dashed = np.roll(self._flags([form[-1] in "-–—|/" and form != "w/" for form in self.forms]), 1) & ~first
        dashes = np.cumsum(dashed, dtype=np.int32)
        specifications = dashed & numeric & (dashes > np.maximum.accumulate(dashes * first) + 1)  # "- 4GB Memory"
        inches = self._flags([form == "in" for form in self.forms]) & np.roll(numeric, 1)
        opens_aside = self._flags(list(map(_opens_aside, self.forms))) & ~inches & ~first | specifications
        opens = opens_aside | first | dashed | np.roll(self._flags([form[-1] in ")]" for form in self.forms]), 1)
        stretches = np.cumsum(opens, dtype=np.int32) - 1
        slashes = self._flags([form == "/" for form in self.forms])
        between_slashes = np.roll(slashes, 1)[opens] & slashes[_last_of_runs(stretches)]
        aside = (opens_aside[opens] | between_slashes)[stretches] | self._in_brackets(first)
        opens |= np.roll(self._flags([form[-1] in ",;:" for form in self.forms]), 1)
        return np.cumsum(opens, dtype=np.int32), aside

    def _in_brackets(self, first: Flags) -> Flags:
        opened = self._flags([form[0] == "(" for form in self.forms]) & ~first
        turns = opened | first | np.roll(self._flags([")" in form for form in self.forms]), 1)
        return opened[turns][np.cumsum(turns, dtype=np.int32) - 1]

    def _flags(self, per_form: list[bool]) -> Flags:
        return np.array(per_form, bool)[self.tokens.values]


def title_vectors(titles: Sequence[str]) -> sparse.csr_array:
    """Titles by words: tf-idf, in rows of length 1, so that the product of two rows is their cosine."""
    words = Words.of(titles)
    return unit_rows(weighted_by_rarity(words.of_text.matrix(len(words), np.float32)))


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


def _respelled(token: str, numbers: dict[str, int], spellings: list[str]) -> str:
    """Empty for an unknown word. A long word in capitals is taken for shouting."""
    lower = token.lower()
    word = numbers.get(wording.stem(lower))
    if word is None:
        return lower if lower in wording.SMALL_WORDS else ""
    spelling = spellings[word]
    if spelling.isupper() and len(spelling) > 4 and spelling.isalpha():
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


def _opens_aside(form: str) -> bool:
    return form[0] in "([" or form.lower() in wording.PREPOSITIONS or form == "w/"


def _may_be_noun(bare: str) -> bool:
    word = bare.lower().rpartition("/")[2]
    participle = (
        len(word) > 3 and word.endswith("ed") and not word.endswith(("eed", "bed")) and word not in ("shed", "sled")
    )
    return (
        len(word) > 1 and bare[0].isalpha() and "." not in word and not participle and word not in wording.DESCRIPTIONS
    )


def _last_of_runs(values: Ints) -> Flags:
    return np.append(values[1:] != values[:-1], True)[: len(values)]
