"""What the attribute builders share: from a problem to a table of rows, and from a grown forest back to a tree.

A builder makes a `Run`, grows one or more forests with its own choice of attributes, and asks for the best as a tree.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Floats, Ints, Longs, offsets_of
from algorithms.attributes.categories import attach, link_labels
from algorithms.attributes.cost import LinkCosts, total_costs, traffic_of
from algorithms.attributes.estimate import effective_importance
from algorithms.attributes.growth import Chooser, Forest, Nodes, grow
from algorithms.attributes.importance import Importance
from algorithms.attributes.roles import preferred, usable_attributes
from algorithms.attributes.splits import Tally
from algorithms.attributes.table import Table, branch_room, is_tidy, places, tabulate
from algorithms.attributes.top import open_categories, too_many
from algorithms.catalog import Attribute
from algorithms.errors import Refused
from algorithms.problem import Problem, Progress
from algorithms.rules import names_a_kind
from algorithms.settings import BuildSettings
from algorithms.tree import Tree

_DEEPEST = 1000  # levels, when there is no limit; the search recurses
_UNSOLD = 0.1  # of the least popularity, so that unsold products too end up somewhere sensible
_NODES_PER_REPORT = 2000


class Run:
    """The leaves of `top` that overflow a page, and their products as rows, most popular first in each leaf."""

    def __init__(self, top: Tree, problem: Problem, settings: BuildSettings, progress: Progress) -> None:
        self.top, self.catalog, self.settings, self.progress = top, problem.catalog, settings, progress
        self.importance = _steering(problem, settings)
        self.attributes, self._pinned, self._preferred = self._attributes()
        self.leaves = np.flatnonzero(open_categories(top, settings) & (top.children.sizes == 0))
        self.deepest = settings.max_depth or _DEEPEST
        self.stopped = False

        traffic = traffic_of(self.catalog)
        ranks = top.own.take(self.leaves).renumbered(np.argsort(traffic.products))
        products = traffic.products[ranks.values]
        room = branch_room(top, self.catalog, settings, products)
        source, self._turns = places(self.attributes, products, room)
        self.products = products[source]
        shares = np.maximum(traffic.shares, _UNSOLD * traffic.shares[traffic.shares > 0].min(initial=1))
        self._weights = (shares[ranks.values] / top.homes.sizes[products] / np.bincount(source))[source]
        offsets = offsets_of(np.bincount(source))[ranks.offsets]
        self._roots = Nodes(offsets[:-1], offsets[1:], self.deepest - top.depth[self.leaves].astype(np.int64))

    def _attributes(self) -> tuple[list[Attribute], int, int]:
        """In order of precedence, with how many are pinned, and how many are pinned or preferred."""
        usable = usable_attributes(self.catalog, self.importance)
        if self.top.homes.sizes.max(initial=0) > 1:
            # A product's other categories are no way to split the one that it is in.
            usable = [one for one in usable if not (names_a_kind(one.name) and one.of_product.sizes.max() > 1)]
        first = [one for name in dict.fromkeys(self.importance.pinned) for one in usable if one.name == name]
        pinned = len(first)
        if is_tidy(self.settings) and self.settings.top_levels is None:
            first += [one for one in preferred(usable) if one not in first and one.name not in self.importance.weights]
        return first + [one for one in usable if one not in first], pinned, len(first)

    @property
    def can_split(self) -> bool:
        return bool(self.attributes and len(self.leaves))

    @cached_property
    def table(self) -> Table:
        table = tabulate(self.attributes, self.products, self._turns, self._weights, self.importance, self.settings)
        return table._replace(pinned=self._pinned, preferred=self._preferred)

    @property
    def _weighted(self) -> bool:
        return any(self.importance.weights.get(attribute.name, 1) != 1 for attribute in self.attributes)

    @property
    def is_the_papers_model(self) -> bool:
        """Whether each value has its own link at its true cost, so that the cheapest forest is the best tree."""
        table = self.table
        return bool(
            (np.diff(table.first) - 1 <= table.most_links).all()
            and table.fewest_rows == 1
            and not self.settings.max_categories
            and all(attribute.of_product.sizes.max() <= 1 for attribute in self.attributes)
            and not self._weighted
            and traffic_of(self.catalog).shares.all()
        )

    def grow(self, stage: str, choose: Chooser) -> Forest:
        """Progress is the share of the way, in logarithms, from the leaves' sizes down to a page."""
        way = self._pages(self._roots).sum()

        def reporting(table: Table, tally: Tally, rows: Ints, nodes: Nodes) -> Longs:
            left, chosen = self._pages(nodes).sum(), []
            for batch in np.array_split(np.arange(len(nodes.begins)), len(nodes.begins) // _NODES_PER_REPORT + 1):
                self.stopped |= self.progress(stage, float(1 - left / way))
                chosen.append(choose(table, tally, rows, nodes.take(batch)))
            return np.concatenate(chosen)

        return grow(self.table, self._roots, reporting)

    def _pages(self, nodes: Nodes) -> Floats:
        sizes = nodes.ends - nodes.begins
        return sizes * np.log(sizes / self.settings.page_size)

    def best_tree(self, *forests: Forest) -> Tree:
        """A forest's own cost counts the user's weights, but only nears the metric if rows repeat or share links."""
        if self._weighted or self.is_the_papers_model or len(forests) == 1:
            return self.tree(min(forests, key=lambda forest: forest.cost))
        traffic, costs = traffic_of(self.catalog), LinkCosts(self.catalog, self.importance, self.settings)
        return min(
            map(self.tree, forests), key=lambda tree: total_costs(tree, traffic, costs, self.settings.page_size)[1]
        )

    def tree(self, forest: Forest) -> Tree:
        first_id = self.top.next_id
        labels = link_labels(forest, self.table, self.attributes, self.catalog, first_id)
        tree = attach(self.top, self.leaves, forest, labels, self.products)
        # Rows that repeat a product can split what fits on a page.
        needless = (tree.sizes < self.settings.min_products) | (tree.sizes[tree.parent] <= self.settings.page_size)
        if (dropped := needless & (tree.labels.ids >= first_id)).any():
            tree = tree.without(dropped)
        dropped = too_many(tree, tree.labels.ids >= first_id, self.settings.max_categories)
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
