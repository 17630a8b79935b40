"""From what shoppers typed to what a shop would call it: "cooktop" to "Cooktops", and "hello" to "Hello Kitty"."""

import re
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise

import numpy as np

from algorithms.arrays import Ints, Objects, Rows, objects
from algorithms.publishing import wording
from algorithms.publishing.clues import MOST, NEARLY_ALL, SOME, Clues

FEWEST = 3  # titles that can show a habit
_PARTICLES = wording.SMALL_WORDS | wording.UNITS
_INCHES = re.compile(r"(?<=\d) in\b\.?(?! (?:1|one)\b)")
_SEPARATORS = re.compile(r"[\W_]+")


def search_names(texts: Objects, samples: Rows, clues: Clues) -> Objects:
    """Per search, a name for the category that `samples` stands for. The value of an attribute is right as it is."""
    values = [(facet, facet.describing(samples).tolist()) for facet in clues.attributes]
    names = []
    for row, text in enumerate(texts):
        key, shown = wording.name_key(text), _Shown(clues, samples[row])
        said = _INCHES.sub(" inch", wording.tidy(text).lower()).split()
        of = [facet for facet, found in values if found[row] >= 0 and wording.name_key(facet.name(found[row])) == key]
        if clues.titled and said and not of:
            said = shown.with_noun_last(shown.completed(shown.once(shown.respelled(said))))
        names.append(shown.inflected(said) if said and clues.brand not in of else clues.words.tidy(text))
    return objects(names)


@dataclass(frozen=True, eq=False)
class _Shown:
    """A few products of one category, and the steps that mend a search's words by their titles.

    A word that the catalog has is never dropped: "bathroom" says something of faucets whose titles say "lavatory".
    """

    clues: Clues
    products: Ints

    def respelled(self, said: list[str]) -> list[str]:
        """Slips corrected. Those past mending are dropped, where a noun for the products remains."""
        mended = list(map(self._mended, said))
        if any(word and self._is_noun(word) for word in mended):
            return wording.trimmed(list(filter(None, mended))) or said
        return [word or typed for word, typed in zip(mended, said, strict=True)]

    def once(self, said: list[str]) -> list[str]:
        """Each word where it first stands, unless the titles repeat it too, as in "Duran Duran"."""
        stems = list(map(wording.stem, said))
        kept = [
            word
            for place, word in enumerate(said)
            if stems[place] not in stems[:place] or not word.isalpha() or word in _PARTICLES
        ]
        return said if kept != said and self._is_written(" ".join(said)) else kept

    def completed(self, said: list[str]) -> list[str]:
        """Half a name, with the word that nearly always stands beside it."""
        words, word = self.clues.words, self._word(said[0])
        whole = len(said) > 1 or (self._is_noun(said[0]) and wording.stem(said[0]) not in wording.VAGUE_NOUNS)
        if whole or word < 0 or len(self.products) < FEWEST:
            return said
        pairs = Counter(pair for title in self._titles for pair in set(pairwise(title)) if pair.count(word) == 1)
        for pair in sorted(pairs, key=lambda pair: pair[0] != word):
            if pairs[pair] >= NEARLY_ALL * len(self.products) and min(pair) >= 0 and words.telling[list(pair)].all():
                both = [words.spellings[each].lower() for each in pair]
                return said if set(both) & set(wording.POSSESSIVES) else both
        return said

    def with_noun_last(self, said: list[str]) -> list[str]:
        """Turns "ranges electric" round, and adds to "4 quart" what its products are."""
        noun, count = max(self._nouns.items(), key=lambda each: each[1], default=(-1, 0))
        found = list(map(self._word, said))
        if noun < 0 or noun == found[-1]:
            return said
        if noun in found:
            return self._turned(said, found.index(noun) + 1)
        words = self.clues.words
        sure = count >= len(self.products) * (1 if found[-1] >= 0 and words.goods[found[-1]] else NEARLY_ALL)
        open_ended = len(said) < 4 and not any(wording.is_plural(word) or word in wording.PREPOSITIONS for word in said)
        if not (sure and open_ended and self._is_common(found[-1]) and (words.goods[noun] or not words.familiar)):
            return said
        kinds = self.clues.kind.of_product[self.products][self.clues.nouns[self.products] == noun]
        kind = self.clues.kind.name(int(kinds[0])).lower().split() if np.ptp(kinds) == 0 else []
        return said + [word for word in kind if wording.stem(word) not in "".join(said)]

    def inflected(self, said: list[str]) -> str:
        words = self.clues.words
        name = words.tidy(" ".join(said))
        if not self._is_noun(said[-1]) or wording.PREPOSITIONS.intersection(said[1:]):
            return name
        return wording.possessive(words.plural(name, attested=not self.clues.titled))

    def _turned(self, said: list[str], cut: int) -> list[str]:
        """What follows the noun goes first, if it describes it: "electric" does, and the "ladder" of a bed does not."""
        words, noun, rest = self.clues.words, said[cut - 1], said[cut:]
        last, spelling = self._word(rest[-1]), words.spellings[self._word(noun)]
        if wording.SMALL_WORDS.intersection(said) or not spelling[1:].islower():  # "iPhone 16GB"
            return said
        if last >= 0 and (words.heads[1][self.products] == last).mean() >= MOST:
            rest = [*rest[:-1], words.spellings[last].lower()]
        elif wording.is_plural(rest[-1]) or not (wording.is_plural(noun) or rest[-1] in wording.QUALITIES):
            return said
        return rest + said[:cut]

    def _mended(self, word: str) -> str:
        """The word that these titles have for it: "faucet" for "fauet". Empty if nobody knows it."""
        words, found = self.clues.words, self._word(word)
        if len(word) < 4 or not word.isalpha() or word in _PARTICLES:
            return word
        if found >= 0 and (words.goods[found] or found in self._counts):
            return word
        rivals = [words.spellings[each].lower() for each in self._counts if found < 0 or self._is_common(each)]
        rivals = [rival for rival in rivals if rival.isalpha() and len(rival) > 3]
        close = get_close_matches(word, [rival for rival in rivals if abs(len(rival) - len(word)) < 3], 1, 0.8)
        if (close or found < 0) and self._is_written(word):
            return word
        return close[0] if close else word if found >= 0 else ""

    def _is_noun(self, word: str) -> bool:
        return self._nouns[self._word(word)] >= max(SOME * len(self.products), 1)

    def _is_common(self, word: int) -> bool:
        return self._counts[word] >= MOST * len(self.products)

    def _is_written(self, text: str) -> bool:
        """In a title, an attribute or a live category of any of them, however it is spaced: "wifi", "Wi-Fi"."""
        catalog, live = self.clues.problem.catalog, self.clues.problem.existing
        texts = [catalog.titles[product] for product in self.products.tolist()]
        for attribute in catalog.attributes:
            texts += [attribute.values[value] for value in np.unique(attribute.of_product.take(self.products).values)]
        if live is not None:
            for home in np.unique(live.homes.take(self.products).values):
                texts += live.labels.names[live.path(home)].tolist()
        return _SEPARATORS.sub("", text) in _SEPARATORS.sub("", "".join(texts).lower())

    def _word(self, token: str) -> int:
        return next(iter(self.clues.words.find(token)), -1)

    @cached_property
    def _titles(self) -> list[list[int]]:
        return [self.clues.words.in_order[product].tolist() for product in self.products.tolist()]

    @cached_property
    def _counts(self) -> Counter[int]:
        """How many of the titles have each word."""
        return Counter(self.clues.words.of_text.take(self.products).values.tolist())

    @cached_property
    def _nouns(self) -> Counter[int]:
        return Counter(noun for noun in self.clues.nouns[self.products].tolist() if noun >= 0)
