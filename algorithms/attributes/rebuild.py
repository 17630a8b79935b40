"""Rebuild(T, v, a) of section III-A, for any tree, and the plain split of one category."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, Rows
from algorithms.attributes.categories import link_labels
from algorithms.attributes.growth import Nodes, grow
from algorithms.attributes.importance import Importance
from algorithms.attributes.table import branch_room, places, tabulate
from algorithms.branch import Branch
from algorithms.catalog import Catalog
from algorithms.compiled import kernel
from algorithms.demand.coverage import overlaps
from algorithms.editing.locks import require_unlocked, require_unsealed
from algorithms.errors import Refused
from algorithms.rules import attribute_label
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Labels, Tree


def rebuild(
    tree: Tree, category: int, attribute: str, catalog: Catalog, settings: BuildSettings, first_id: int = 0
) -> Tree:
    """Split a category by an attribute first, and keep inside each group the structure that its products had."""
    branch = Branch(tree, category)
    return branch.replaced_by(Rebuilder(branch, catalog, settings).rebuilt(attribute, max(tree.next_id, first_id)))


def split(
    tree: Tree, category: int, attribute: str, catalog: Catalog, settings: BuildSettings, first_id: int = 0
) -> Tree:
    """Move a category's own products into new subcategories, by an attribute. Those that it has already stay."""
    require_unsealed(tree, category)
    settings, name = settings.resolved(has_searches=False), tree.labels.names[category]
    products, taken = tree.own[category], len(tree.children[category])
    if not len(products):
        raise Refused(f"All products of “{name}” are in its subcategories. Rebuild it by the attribute instead.")
    if settings.max_children:
        if settings.max_children - taken < 2:
            raise Refused(f"“{name}” has no room for more subcategories: the limit is {settings.max_children}.")
        settings = replace(settings, max_children=settings.max_children - taken)
    room = branch_room(tree, catalog, settings, products)
    groups, labels = _links(catalog, attribute, products, room, settings, max(tree.next_id, first_id))
    own = Rows.stack([tree.own.keep(tree.own.owners() != category), Rows(groups.offsets, products[groups.values])])
    parent = np.concatenate((tree.parent, np.full(len(groups), category)))
    return Tree.assemble(parent, own, tree.product_count, tree.labels + labels)


def _links(
    catalog: Catalog, name: str, products: Ints, room: Longs, settings: BuildSettings, first_id: int
) -> tuple[Rows, Labels]:
    """The links that an attribute makes, in display order: per link, its positions in `products` and its labels."""
    attribute = catalog.attribute(name)
    source, turns = places([attribute], products, room)
    weights = catalog.popularity[products[source]] + 1e-9
    table = tabulate([attribute], products[source], turns, weights, Importance(), settings)
    everything = Nodes(np.array([0]), np.array([len(source)]), np.array([1]))
    # The user asked for this split, so it is made even where a builder would find the category or its parts too small.
    table = table._replace(page_size=min(table.page_size, max(len(source) - 1, 1)))
    tidy = table.fewest_rows > 1 and len(source) > settings.page_size
    for fewest_rows in (table.fewest_rows, 1) if tidy else (1,):
        forest = grow(table._replace(fewest_rows=fewest_rows), everything, lambda *_: np.array([0]))
        if len(forest.parent) > 2:
            order = np.argsort(forest.leaders[1:])
            labels = link_labels(forest, table, [attribute], catalog, first_id)
            return Rows.from_pairs(forest.homes - 1, source, len(order)).take(order), labels.take(order)
    raise Refused(f"“{attribute_label(name)}” does not tell these products apart.")


class Rebuilder:
    """Rebuild at one category, prepared once for any number of attributes."""

    def __init__(self, branch: Branch, catalog: Catalog, settings: BuildSettings) -> None:
        whole, beneath = branch.whole, branch.span[1:]
        require_unsealed(whole, branch.category)
        for locked in beneath[whole.labels.locks[beneath] > 0]:
            require_unlocked(whole, locked)
        self.branch, self.catalog, self.settings = branch, catalog, settings.resolved(has_searches=False)
        self._room = branch_room(whole, catalog, settings, branch.products)
        # Categories that no attribute made, or that the user named, are copied and never dropped.
        self._by_hand = ~branch.tree.labels.rules.astype(bool) | branch.tree.labels.typed

    def rebuilt(self, attribute: str, first_id: int) -> Tree:
        """The branch's own tree after Rebuild. Takes time linear in the products and in the copies of categories."""
        old, products = self.branch.tree, self.branch.products
        groups, links = _links(self.catalog, attribute, products, self._room, self.settings, first_id)
        copies = _Copies(old, groups)
        tops = np.flatnonzero(copies.original == ROOT)
        only_child = copies.branches()[copies.parent] == 1
        # A child that already stands for a group's rule becomes that group, so it keeps its id and name.
        twins = np.flatnonzero(only_child & (old.depth[copies.original] == 1))
        twins = twins[old.labels.rules[copies.original[twins]] == links.rules[copies.group[twins]]]
        rule_made = old.subtree_sums(self._by_hand) == self._by_hand  # everything beneath it
        fits = rule_made[copies.original] & (copies.sizes <= self.settings.page_size)
        kept = ~(fits[copies.parent] | (only_child & ~self._by_hand[copies.original]))
        kept[twins], kept[tops] = False, True

        source = copies.original.astype(np.int64)
        source[tops] = len(old) + np.arange(len(tops))
        source[tops[copies.group[twins]]] = copies.original[twins]
        claim = copies.sizes + (copies.original == ROOT) * old.product_count
        labels = _copied(old.labels + links, np.append(ROOT, source[kept]), np.append(0, claim[kept]))
        return copies.tree(kept, labels)


class _Copies:
    """One copy of a category for each group that has products in it. They stand in preorder, group after group."""

    def __init__(self, old: Tree, groups: Rows) -> None:
        met = overlaps(old, groups)
        met.sort_indices()
        self.original, self.sizes = met.indices, met.data.astype(np.int64)
        self.group = np.repeat(np.arange(len(groups)), np.diff(met.indptr))
        keys = self.group * len(old) + self.original
        self.parent = np.searchsorted(keys, self.group * len(old) + np.maximum(old.parent[self.original], ROOT))
        self.product_count = old.product_count
        self.homes, self.products = _homes_in_copies(
            groups.offsets,
            groups.values,
            met.indptr.astype(np.int64),
            self.original.astype(np.int32),
            old.homes.offsets,
            old.homes.values,
            len(old),
            int(old.homes.sizes[groups.values].sum()),
        )

    def branches(self) -> Longs:
        """Per copy, its children and its own products."""
        below = np.concatenate((self.parent[self.original != ROOT], self.homes))
        return np.bincount(below, minlength=len(self.parent))

    def tree(self, kept: Flags, labels: Labels) -> Tree:
        """The kept copies under a new root. The others pass their products and children up."""
        heir = np.where(kept, np.arange(len(kept)), self.parent)
        while not kept[heir].all():
            heir = heir[heir]
        position = np.cumsum(kept, dtype=np.int32)[heir]
        parent = np.append(-1, np.where(self.original == ROOT, ROOT, position[self.parent])[kept]).astype(np.int32)
        return Tree(
            parent, Rows.from_pairs(position[self.homes], self.products, len(parent)), labels, self.product_count
        )


def _copied(labels: Labels, source: Longs, claim: Longs) -> Labels:
    """The copy with the largest claim keeps a category's id and code. The others take ids above all of these."""
    order = np.lexsort((-claim, source))
    later = np.sort(order[np.diff(source[order], prepend=-1) == 0])
    copied = labels.take(source)
    copied.ids[later] = labels.ids.max() + 1 + np.arange(len(later))
    copied.codes[later] = ""
    return copied


@kernel
def _homes_in_copies(
    offsets: Longs,
    products: Ints,
    copy_offsets: Longs,
    originals: Ints,
    home_offsets: Longs,
    homes: Ints,
    categories: int,
    total: int,
) -> tuple[Ints, Ints]:
    """Each product of each group, with that group's copy of each of its homes."""
    copy_of, copies, held = np.empty(categories, np.int32), np.empty(total, np.int32), np.empty(total, np.int32)
    count = 0
    for group in range(len(offsets) - 1):
        for copy in range(copy_offsets[group], copy_offsets[group + 1]):
            copy_of[originals[copy]] = copy
        for product in products[offsets[group] : offsets[group + 1]]:
            for entry in range(home_offsets[product], home_offsets[product + 1]):
                copies[count], held[count] = copy_of[homes[entry]], product
                count += 1
    return copies, held
