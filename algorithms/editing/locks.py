"""What a lock forbids."""

import numpy as np

from algorithms.errors import Refused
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


def sealed(tree: Tree, category: int) -> bool:
    """Whether nothing beneath a category may change."""
    return bool((tree.labels.locks[tree.path(category)] == Lock.SUBTREE).any())


def require_unsealed(tree: Tree, category: int) -> None:
    if sealed(tree, category):
        raise locked_refusal(tree, category)


def require_locks_kept(before: Tree, after: Tree) -> None:
    """Refuse unless every locked category still has its parent and its products."""
    frozen = np.flatnonzero(before.frozen)
    if not len(frozen):
        return
    now = after.positions(before.labels.ids[frozen])
    broken = (now < 0) | (before.parent_ids[frozen] != after.parent_ids[now])
    broken |= before.fingerprints[frozen] != after.fingerprints[now]
    broken |= (before.labels.locks[frozen] == Lock.SUBTREE) & (before.end[frozen] - frozen != after.end[now] - now)
    if broken.any():
        raise locked_refusal(before, int(frozen[broken][0]))
