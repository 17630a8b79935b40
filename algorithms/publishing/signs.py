"""What the names on the way to a category promise a shopper."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from algorithms.arrays import Rows
from algorithms.publishing.clues import SOME, Clues
from algorithms.rules import satisfied
from algorithms.tree import Tree, beneath


def way_apart(tree: Tree, category: int, other: int) -> list[int]:
    """The path to a category, from where it parts from the path to another."""
    return [node for node in tree.path(category) if not beneath(tree, other, node)]


@dataclass(frozen=True)
class Signs:
    """The products asked about have one kind and one `home`. Those most like them are in `alike`, off that branch."""

    tree: Tree
    clues: Clues
    samples: Rows  # per category

    def unpromised(self, products: list[int], home: int, alike: int) -> list[int]:
        """Those that nothing on the way home promises, from where it parts from the way to `alike`.

        A name that says a new kind admits only that kind. One that repeats a kind admits every sort of it, as
        "Heels > Red Heels" does wedges. Where no kind is named, a product's maker or colour is promise enough.
        """
        way = way_apart(self.tree, home, alike)
        if named := self._kinds_named(way):
            new = named - self._kinds_named(self.tree.path(home)[1 : -len(way)])
            return [product for product in products if new and self.clues.nouns[product] not in new]
        return [each for each in products if not (self._made_by(way, each) or self._describes(home, each))]

    def shelf(self, products: list[int], home: int, alike: int) -> int | None:
        """As far toward `alike` as no category turns them away. None if their kind is not to be found there."""
        way = list(takewhile(lambda node: not self._turns_away(node, products), way_apart(self.tree, alike, home)))
        return way[-1] if way and (way[-1] == alike or self._has_kind(way[-1], self.clues.nouns[products[0]])) else None

    def _name(self, category: int) -> list[int]:
        return self.clues.words.find(self.tree.labels.names[category])

    def _has_kind(self, category: int, noun: int) -> bool:
        nouns = self.clues.nouns[self.samples[category]]
        return bool(noun >= 0 and np.count_nonzero(nouns == noun) > SOME * len(nouns))

    def _kinds_named(self, categories: list[int]) -> set[int]:
        return {word for node in categories for word in self._name(node) if self._has_kind(node, word)}

    def _made_by(self, categories: list[int], product: int) -> bool:
        title = self.clues.words.find(self.clues.problem.catalog.titles[product])
        return any(name and name == title[: len(name)] for name in map(self._name, categories))

    def _describes(self, category: int, product: int) -> bool:
        name = set(self._name(category))
        return bool(name) and name.issubset(self.clues.words.of_text[product].tolist())

    def _turns_away(self, category: int, products: list[int]) -> bool:
        """By its rule, or by a word of its name, such as "Women", that most of its titles have and theirs lack."""
        rule = self.tree.labels.rules[category]
        if rule and not satisfied(rule, self.clues.problem.catalog, np.array(products, np.int32)).all():
            return True
        titles = self.clues.words.of_text
        its, theirs = titles.take(self.samples[category]), titles.take(products)
        return any(
            2 * np.count_nonzero(its.values == word) > len(its)
            and 2 * np.count_nonzero(theirs.values == word) < len(theirs)
            for word in self._name(category)
        )
