"""Where a product could live without going against a rule or into a locked category."""

import numpy as np

from algorithms.arrays import Flags, Ints, Rows, offsets_of
from algorithms.catalog import Catalog
from algorithms.rules import satisfied
from algorithms.tree import ROOT, Tree, beneath


def possible_homes(
    tree: Tree, catalog: Catalog, products: Ints, preferred: list[Ints], covers: Rows, settled: Flags
) -> Rows:
    """Per product, best first: the `preferred` ones, the categories of its searches, and those above its home.

    The first of `preferred` is that home, and the only one for a `settled` product. The root is never an alternative.
    """
    above = [preferred[0]]
    while above[-1].any():
        above.append(tree.parent[above[-1]].clip(ROOT))
    each = np.arange(len(products))
    owners = np.concatenate([*[each] * len(preferred), covers.owners(), *[each] * len(above)])
    options = np.concatenate([*preferred, covers.values, *above])
    free = (options != ROOT) & ~settled[owners]
    free[: len(products)] = True
    owners, options = owners[free], options[free]
    distinct = np.sort(np.unique(owners.astype(np.int64) * len(tree) + options, return_index=True)[1])
    distinct = distinct[np.argsort(owners[distinct], kind="stable")]
    owners, options, other = owners[distinct], options[distinct], distinct >= len(products)
    options[other] = by_rules(tree, catalog, products[owners[other]], options[other])
    return Rows(offsets_of(np.bincount(owners)), options).keep(~other | (options != ROOT))


def by_rules(tree: Tree, catalog: Catalog, products: Ints, proposed: Ints) -> Ints:
    """Walk each product toward its proposed home. Where that way is barred or ends, it follows the rules it meets."""
    if not (tree.frozen.any() or tree.labels.rules.astype(bool).any()):
        return proposed
    homes = np.zeros(len(products), np.int32)
    pending = [(ROOT, np.arange(len(products)))]
    while pending:
        node, here = pending.pop()
        homes[here] = node
        children = tree.children[node]
        for heading in (True, False):
            for child in children[~tree.frozen[children]].tolist():
                rule = tree.labels.rules[child]
                if not len(here) or not (heading or rule):
                    continue
                enters = beneath(tree, proposed[here], child) | (not heading)
                if rule and enters.any():
                    enters[enters] = satisfied(rule, catalog, products[here[enters]])
                if enters.any():
                    pending.append((child, here[enters]))
                    here = here[~enters]
    return homes
