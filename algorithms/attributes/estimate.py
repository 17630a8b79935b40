"""Part-worths estimated from how often searches name each value."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from algorithms.arrays import Floats
from algorithms.attributes.importance import Importance, PartWorths
from algorithms.attributes.roles import unfitness
from algorithms.catalog import Catalog
from algorithms.demand.sets import Sets, Source
from algorithms.remembered import remembered
from algorithms.rules import speaks_for_itself

TOP_WORTH = 5  # of the value named most
_LONGEST_PHRASE = 5  # words

Phrase = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Estimate:
    """The part-worths that searches suggest, as parallel columns, which are quick to store and to load."""

    attributes: Sequence[str]
    values: Sequence[str]
    worths: Floats

    @classmethod
    def of(cls, catalog: Catalog, sets: Sets) -> "Estimate":
        found = effective_importance(Importance(), catalog, sets).part_worths
        return cls(
            [name for name, worths in found.items() for _ in worths],
            [value for worths in found.values() for value in worths],
            np.array([worth for worths in found.values() for worth in worths.values()], np.float64),
        )

    def complete(self, importance: Importance) -> Importance:
        """As `effective_importance` would."""
        worths: dict[str, dict[str, float]] = {}
        for name, value, worth in zip(self.attributes, self.values, self.worths.tolist(), strict=True):
            worths.setdefault(name, {})[value] = worth
        return importance if importance.measured else _estimated(importance, worths)


def effective_importance(importance: Importance, catalog: Catalog, sets: Sets) -> Importance:
    """With the user's part-worths where there are any, else with those that the searches suggest."""
    if importance.measured or not len(sets) or not catalog.attributes:
        return importance
    searches = sets.sources == Source.SEARCH
    return _estimated(importance, _estimator(catalog)(tuple(sets.texts[searches]), sets.weights[searches].tobytes()))


def _estimated(importance: Importance, worths: PartWorths) -> Importance:
    return replace(importance, part_worths=worths, origin="searches") if worths else importance


@remembered
def _estimator(catalog: Catalog) -> Callable[[tuple[str, ...], bytes], PartWorths]:
    values = _values_by_phrase(catalog)

    @lru_cache(maxsize=4)
    def estimate(texts: tuple[str, ...], weights: bytes) -> PartWorths:
        mentions: Counter[Phrase] = Counter()
        for text, weight in zip(texts, np.frombuffer(weights).tolist(), strict=True):
            if weight > 0:
                for phrase in _named(_words(text), values):
                    mentions[phrase] += weight
        most = max(mentions.values(), default=0)
        worths: dict[str, dict[str, float]] = defaultdict(dict)
        for phrase, weight in mentions.items():
            for attribute, value in values[phrase]:
                # Search counts are so skewed that on a linear scale all but a few values would be worth nothing.
                worths[attribute][value] = round(TOP_WORTH * (weight / most) ** 0.5, 2)
        return dict(worths)

    return estimate


def _values_by_phrase(catalog: Catalog) -> dict[Phrase, list[tuple[str, str]]]:
    """A search for "4" or "no" names no value, but one for "64gb" does."""
    values = defaultdict(list)
    for attribute in catalog.attributes:
        if not unfitness(attribute):
            for value in attribute.values:
                if speaks_for_itself(value) or (value[:1].isdigit() and value[-1].isalpha()):
                    values[_words(value)].append((attribute.name, value))
    return dict(values)


def _words(text: str) -> Phrase:
    return tuple(word.removesuffix("s") or word for word in re.findall(r"\w+", text.casefold()))


def _named(words: Phrase, values: dict[Phrase, list[tuple[str, str]]]) -> list[Phrase]:
    """The values in a search, longest first at each word, so that "navy blue" does not also name "blue"."""
    found, start = [], 0
    while start < len(words):
        ends = range(min(len(words), start + _LONGEST_PHRASE), start, -1)
        phrase = next((words[start:end] for end in ends if words[start:end] in values), ())
        if phrase and phrase not in found:
            found.append(phrase)
        start += len(phrase) or 1
    return found
