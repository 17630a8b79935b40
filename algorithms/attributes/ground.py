"""What every attribute builder starts from and ends with."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, offsets_of
from algorithms.attributes.cost import shoppers_of
from algorithms.attributes.estimate import effective_importance
from algorithms.attributes.growth import Chooser, Grown, Nodes, grow
from algorithms.attributes.importance import Importance
from algorithms.attributes.roles import usable_attributes
from algorithms.attributes.splits import Tally
from algorithms.attributes.sprouts import attach, link_labels, next_id
from algorithms.attributes.table import Table, branch_room, places, tabulate
from algorithms.attributes.top import open_categories
from algorithms.catalog import Attribute
from algorithms.errors import Refused
from algorithms.problem import Problem, Progress
from algorithms.rules import names_a_kind
from algorithms.settings import BuildSettings
from algorithms.tree import Tree

_DEEPEST = 1000  # levels, when there is no limit; the search recurses
_UNSOLD = 0.1  # of the least popularity, so that unsold products too end up somewhere sensible
_NODES_PER_REPORT = 2000


class Ground:
    """The leaves of `top` that overflow a page, and their products as rows, most popular first in each leaf."""

    def __init__(self, top: Tree, problem: Problem, settings: BuildSettings, progress: Progress) -> None:
        self.top, self.catalog, self.settings, self.progress = top, problem.catalog, settings, progress
        self.importance = _steering(problem, settings)
        self.attributes = self._attributes()
        self.leaves = np.flatnonzero(open_categories(top, settings) & (top.children.sizes == 0))
        self.deepest = settings.max_depth or _DEEPEST
        self.stopped = False

        shoppers = shoppers_of(self.catalog)
        ranks = top.own.take(self.leaves).renumbered(np.argsort(shoppers.products))
        products = shoppers.products[ranks.values]
        room = branch_room(top, self.catalog, settings, products)
        source, self._turns = places(self.attributes, products, room)
        self.products = products[source]
        shares = np.maximum(shoppers.shares, _UNSOLD * shoppers.shares[shoppers.shares > 0].min(initial=1))
        self._weights = (shares[ranks.values] / top.homes.sizes[products] / np.bincount(source))[source]
        offsets = offsets_of(np.bincount(source))[ranks.offsets]
        self._roots = Nodes(offsets[:-1], offsets[1:], self.deepest - top.depth[self.leaves].astype(np.int64))

    def _attributes(self) -> list[Attribute]:
        """The pinned ones first. Under fixed categories, a product's other categories are no way to split it."""
        pinned = list(self.importance.pinned)
        usable = usable_attributes(self.catalog, self.importance)
        if self.top.homes.sizes.max(initial=0) > 1:
            usable = [one for one in usable if not (names_a_kind(one.name) and one.of_product.sizes.max() > 1)]
        return sorted(usable, key=lambda attribute: [*pinned, attribute.name].index(attribute.name))

    @property
    def is_bare(self) -> bool:
        return not (self.attributes and len(self.leaves))

    @cached_property
    def table(self) -> Table:
        return tabulate(self.attributes, self.products, self._turns, self._weights, self.importance, self.settings)

    @property
    def is_the_papers_model(self) -> bool:
        """Whether each value has its own link at its true cost, so that the cheapest forest is the best tree."""
        table = self.table
        return bool(
            (np.diff(table.first) - 1 <= table.most_links).all()
            and table.fewest_rows == 1
            and not self.settings.max_categories
            and all(attribute.of_product.sizes.max() <= 1 for attribute in self.attributes)
            and all(self.importance.weights.get(attribute.name, 1) == 1 for attribute in self.attributes)
        )

    def grow(self, stage: str, choose: Chooser) -> Grown:
        """Progress is the share of the way, in logarithms, from the leaves' sizes down to a page."""
        way = self._pages(self._roots).sum()

        def reporting(table: Table, tally: Tally, rows: Ints, nodes: Nodes) -> Longs:
            left, chosen = self._pages(nodes).sum(), []
            for batch in np.array_split(np.arange(len(nodes.begins)), len(nodes.begins) // _NODES_PER_REPORT + 1):
                self.stopped |= self.progress(stage, float(1 - left / way))
                chosen.append(choose(table, tally, rows, nodes.take(batch)))
            return np.concatenate(chosen)

        return grow(self.table, self._roots, reporting)

    def _pages(self, nodes: Nodes) -> np.ndarray:
        sizes = nodes.ends - nodes.begins
        return sizes * np.log(sizes / self.settings.page_size)

    def tree(self, grown: Grown) -> Tree:
        first_id = next_id(self.top)
        labels = link_labels(grown, self.table, self.attributes, self.catalog, first_id)
        tree = attach(self.top, self.leaves, grown, labels, self.products)
        dropped = _unwanted(tree, tree.labels.ids >= first_id, self.settings)
        return tree.without(dropped) if dropped.any() else tree


def _steering(problem: Problem, settings: BuildSettings) -> Importance:
    """The importance that splits minimise: without part-worths when the metric is clicks."""
    importance = effective_importance(problem.importance, problem.catalog, problem.sets)
    if settings.metric == "clicks":
        return replace(importance, part_worths={})
    if settings.metric and not importance.measured:
        raise Refused(
            "Unimportance needs part-worths. Add them, or searches to estimate them from, or minimise clicks."
        )
    if importance.measured and settings.m is not None and settings.m <= importance.largest:
        raise Refused(f"The cost of an unimportant click (m) must exceed every part-worth, so {importance.largest:g}.")
    return importance


def _unwanted(tree: Tree, new: Flags, settings: BuildSettings) -> Flags:
    """New categories that are too small or too many, or that split what fits on a page because rows repeat products."""
    above = tree.sizes[tree.parent]
    dropped = new & ((tree.sizes < settings.min_products) | (above <= settings.page_size))
    if settings.max_categories:
        # Whole splits are kept, of the largest categories first. That order has every parent before its children.
        widths = np.bincount(tree.parent[new & ~dropped], minlength=len(tree))
        order = np.argsort(-tree.sizes, kind="stable")
        too_many = np.empty(len(tree), bool)
        too_many[order] = np.cumsum(widths[order]) > settings.max_categories - np.count_nonzero(~new)
        dropped |= new & too_many[tree.parent]
    return dropped
