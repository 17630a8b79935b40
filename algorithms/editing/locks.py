"""What a lock forbids."""

import numpy as np

from algorithms.arrays import Longs
from algorithms.errors import Refused
from algorithms.remembered import remembered
from algorithms.tree import Lock, Tree


def locked_refusal(tree: Tree, category: int) -> Refused:
    """Names the lock to open: the outermost one that holds this category."""
    names, locks = tree.labels.names, tree.labels.locks
    holder = next((node for node in tree.path(category) if locks[node] == Lock.SUBTREE), category)
    if holder == category:
        return Refused(f"That would change “{names[category]}”, which is locked. Unlock it first.")
    return Refused(f"That would change “{names[category]}”, which is locked with “{names[holder]}”. Unlock that first.")


def require_unlocked(tree: Tree, category: int) -> None:
    if tree.frozen[category]:
        raise locked_refusal(tree, category)


def require_unsealed(tree: Tree, category: int) -> None:
    if tree.sealed[category]:
        raise locked_refusal(tree, category)


def locks_broken(before: Tree, after: Tree) -> Longs:
    """The locked categories that no longer have their parent and their products."""
    frozen = np.flatnonzero(before.frozen)
    if not len(frozen):
        return frozen
    now = after.positions(before.labels.ids[frozen])
    broken = (now < 0) | (before.parent_ids[frozen] != after.parent_ids[now])
    broken |= fingerprints(before)[frozen] != fingerprints(after)[now]
    broken |= (before.labels.locks[frozen] == Lock.SUBTREE) & (before.end[frozen] - frozen != after.end[now] - now)
    return frozen[broken]


def require_locks_kept(before: Tree, after: Tree) -> None:
    if len(broken := locks_broken(before, after)):
        raise locked_refusal(before, int(broken[0]))


@remembered
def fingerprints(tree: Tree) -> Longs:
    """Per category, a hash of the products at or beneath it: equal for equal sets, in any tree of this catalog."""
    # Whole numbers small enough for floats to add exactly.
    keys = np.random.default_rng(0).integers(1, 2**53 // (8 * tree.product_count + 1), tree.product_count)
    counted = np.bincount(tree.own.owners(), keys[tree.own.values], len(tree))
    repeated = np.bincount(tree.forks.values, keys[tree.forks.owners()], len(tree))
    return tree.subtree_sums(counted - repeated).astype(np.int64)
