"""The tree of any revision, and how it measures up.

Both are cached in each process, under keys that name their content. Another process's edit makes a new key, so nothing
is ever invalidated, and nothing can be stale.
"""

from typing import cast

from algorithms.editing.live import Live
from algorithms.editing.patches import patched
from algorithms.tree import Tree
from taxonomy_app.caching import Cache
from taxonomy_app.files.arrays import unpack
from taxonomy_app.models import Project, Revision, Snapshot
from taxonomy_app.reports.problem import problem_key, problem_of, yardstick_of

TREE_BYTES = 32  # per product: a tree lists them by category, and their homes by product

trees: Cache[Tree] = Cache(400, lambda tree: TREE_BYTES * tree.product_count)
# A state may be the last to hold its result sets, which are copied whenever a search is ignored.
states: Cache[Live] = Cache(
    800, lambda state: TREE_BYTES * state.tree.product_count + state.problem.sets.products.values.nbytes
)


def tree_of(revision: Revision) -> Tree:
    return trees.fetch(revision.state, lambda: _replay(revision))


def state_of(revision: Revision) -> Live:
    """The revision's tree, measured on its own data by the project's current yardstick."""
    key = problem_key(revision.taxonomy.project, revision.dataset)
    return states.get((revision.state, key)) or _measure(revision, tree_of(revision), key, None)


def measure_new(revision: Revision, tree: Tree, base: Revision | None) -> Live:
    """`state_of` a revision that is not stored yet. Stepping from the state of `base` saves what work it can."""
    key = problem_key(revision.taxonomy.project, revision.dataset)
    trees.put(revision.state, tree)
    near = states.get((base.state, key)) if base else None
    return states.get((revision.state, key)) or _measure(revision, tree, key, near)


def live_revision(project: Project) -> Revision | None:
    live = project.trees.filter(live=True).select_related("head__dataset").defer("head__patch").last()
    if live is None or live.head is None:
        return None
    live.head.taxonomy = live
    return live.head


def undo_and_redo(revision: Revision) -> tuple[str | None, str | None]:
    """The summaries of the edits that Undo and Redo stand for, where there are any."""
    revisions = revision.taxonomy.revisions

    def edit_after(number: int | None) -> str | None:
        return None if number is None else revisions.values_list("summary", flat=True).get(number=number + 1)

    redone = revision.redo_to and revisions.values_list("undo_to", flat=True).get(number=revision.redo_to)
    return edit_after(revision.undo_to), edit_after(redone)


def _measure(revision: Revision, tree: Tree, key: str, near: Live | None) -> Live:
    project = revision.taxonomy.project
    state = near.step(tree) if near else Live.of(tree, problem_of(project, revision.dataset), yardstick_of(project))
    return states.put((revision.state, key), state)


def _replay(revision: Revision) -> Tree:
    """Apply the patches since the nearest tree at hand: one in the cache, or else the last snapshot."""
    history = revision.taxonomy.revisions.filter(number__lte=revision.number).order_by("-number")
    stored = history.filter(snapshot__isnull=False).select_related("snapshot")[0]
    patches = []
    for state, patch in history.filter(number__gt=stored.number).values_list("state", "patch"):
        if tree := trees.get(state):
            break
        patches.append(unpack(patch))
    else:
        tree = trees.get(stored.state) or cast(Snapshot, stored.snapshot).load()
    return patched(tree, patches[::-1])
