"""Finding the noun that says what a title is about: "Sony - Leather *Case* for iPad - Black"."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Flags, Ints, Longs, Rows
from algorithms.publishing import wording

if TYPE_CHECKING:
    from algorithms.publishing.words import Words

SELDOM = 0.05  # a word that is the noun in a smaller share of its uses is none: "Class", "Touch"
FEW_MAKERS = 3  # a noun that no more use may be the name of a model


def heads_of(words: Words) -> tuple[Ints, Ints]:
    """Per text, that noun and the word before it, or -1."""
    parse = _Parse(words)
    found = parse.past_models(parse.clause_ends())
    qualified = parse.qualified(found)
    heads, before = np.full((2, len(words.tokens)), -1, np.int32)
    heads[words.texts[found]] = words.in_order.values[found]
    before[words.texts[qualified]] = words.in_order.values[qualified - 1]
    return heads, before


@dataclass(frozen=True, eq=False)
class _Parse:
    """Flags have an entry per token of all the texts, and `found` are positions of tokens, at most one per text."""

    words: Words

    def clause_ends(self) -> Longs:
        """The noun ends a clause that no preposition or bracket opens.

        Of several such words a known one wins, and then the one that most often comes last in other texts.
        """
        words, said = self.words, self.words.in_order.values
        clauses, aside, _ = self._clauses
        codes = self._flags([bare.isupper() and (len(bare) < 5 or not bare.isalpha()) for bare in words.bare])  # "LTE"
        found = np.flatnonzero(self._nouns & ~aside & (self._known | ~codes))
        found = found[_last_of_runs(clauses[found])]
        votes = (self._tally(found[_last_of_runs(words.texts[found])]) + 1) * np.where(words.goods, 30.0, 1.0)
        opening = np.diff(words.texts[found], prepend=-1) > 0  # often a brand or the name of a work
        found = self._best(found, votes[said[found]] * np.where(opening, 0.3, 1))
        return found[(words.goods | (self._tally(found) >= SELDOM * self._uses))[said[found]]]

    def past_models(self, found: Longs) -> Longs:
        """What may be the name of a model yields to a known noun after it: "Xperia with 32GB Memory Cell *Phone*"."""
        words, said = self.words, self.words.in_order.values
        _, aside, purpose = self._clauses
        makers = Rows.from_pairs(said[found], words.tokens.firsts()[words.texts[found]], len(words)).sizes
        doubtful = ~words.goods & ((makers <= FEW_MAKERS) | (self._tally(found) < 2 * SELDOM * self._uses))
        after = np.full(len(words.tokens), -1)
        after[words.texts[found]] = np.where(doubtful[said[found]], found, len(said))
        known = np.flatnonzero(self._nouns & self._known & ~purpose)
        known = known[known > after[words.texts[known]]]
        return self._best(np.append(found, known), np.append(np.zeros(len(found)), np.where(aside[known], 1.0, 2.0)))

    def qualified(self, found: Longs) -> Longs:
        """Those that follow another noun which is no unit, as it is in "3/4 HP Disposer"."""
        clauses = self._clauses[0]
        found = found[(found > 0) & (clauses[found - 1] == clauses[found]) & self._nouns[found - 1]]
        short = np.array([len(bare) < 3 for bare in self.words.bare], bool)[self.words.tokens.values[found - 1]]
        return found[~(short & self._numeric[np.maximum(found - 2, 0)])]

    def _best(self, places: Longs, scores: NDArray[np.number]) -> Longs:
        """Per text, the one of these tokens with the highest score, and the last of equals."""
        places = places[np.lexsort((scores, self.words.texts[places]))]
        return places[_last_of_runs(self.words.texts[places])]

    def _tally(self, places: Longs) -> Longs:
        return np.bincount(self.words.in_order.values[places], minlength=len(self.words))

    @cached_property
    def _uses(self) -> Longs:
        return np.bincount(self.words.in_order.values + 1, minlength=len(self.words) + 1)[1:]

    @cached_property
    def _nouns(self) -> Flags:
        return self._flags(list(map(_may_be_noun, self.words.bare))) & (self.words.in_order.values >= 0)

    @cached_property
    def _known(self) -> Flags:
        return np.append(self.words.goods, False)[self.words.in_order.values]

    @cached_property
    def _numeric(self) -> Flags:
        return self._flags([form[0].isdigit() for form in self.words.forms])

    @cached_property
    def _clauses(self) -> tuple[Ints, Flags, Flags]:
        """Per token, the number of its clause; whether it is an aside, which lasts until a dash or bracket; and
        whether that says what the product is for.
        """
        first, numeric = np.roll(_last_of_runs(self.words.texts), 1), self._numeric
        dashed = np.roll(self._flags([form[-1] in "-–—|/" and form != "w/" for form in self.words.forms]), 1) & ~first
        dashes = np.cumsum(dashed, dtype=np.int32)
        specifications = dashed & numeric & (dashes > np.maximum.accumulate(dashes * first) + 1)  # "- 4GB Memory"
        inches = self._flags([form == "in" for form in self.words.forms]) & np.roll(numeric, 1)
        idiom = np.roll(self.words.tokens.values, 1) == np.roll(self.words.tokens.values, -1)  # "Side by Side"
        opens_aside = (
            self._flags(list(map(_opens_aside, self.words.forms))) & ~inches & ~idiom & ~first | specifications
        )
        opens = opens_aside | first | dashed | np.roll(self._flags([form[-1] in ")]" for form in self.words.forms]), 1)
        stretches = np.cumsum(opens, dtype=np.int32) - 1
        slashes = self._flags([form == "/" for form in self.words.forms])
        between_slashes = np.roll(slashes, 1)[opens] & slashes[_last_of_runs(stretches)]
        aside = (opens_aside[opens] | between_slashes)[stretches] | self._in_brackets(first)
        purpose = self._flags([form.lower() == "for" for form in self.words.forms])[opens][stretches]
        opens |= np.roll(self._flags([form[-1] in ",;:" for form in self.words.forms]), 1)
        return np.cumsum(opens, dtype=np.int32), aside, purpose

    def _in_brackets(self, first: Flags) -> Flags:
        opened = self._flags([form[0] == "(" for form in self.words.forms]) & ~first
        turns = opened | first | np.roll(self._flags([")" in form for form in self.words.forms]), 1)
        return opened[turns][np.cumsum(turns, dtype=np.int32) - 1]

    def _flags(self, per_form: list[bool]) -> Flags:
        return np.array(per_form, bool)[self.words.tokens.values]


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
