"""Every change to a tree ends here, as one more revision.

Drafting does the slow part and writes no row, so that a job can draft at leisure and save in a short transaction.
"""

from dataclasses import asdict, dataclass
from typing import Any

from django.contrib.auth.models import User

from algorithms.editing.patches import Patch
from algorithms.errors import Refused
from algorithms.tree import ROOT, Tree
from taxonomy_app.actions.locking import find_tree, locked, locked_tree
from taxonomy_app.errors import Stale
from taxonomy_app.files.arrays import pack
from taxonomy_app.models import Dataset, Job, Project, Revision, Snapshot, Taxonomy, Upload
from taxonomy_app.reports.datasets import uploads_in_use
from taxonomy_app.reports.problem import problem_key
from taxonomy_app.reports.trees import measure_new, tree_of, undo_and_redo

# Reading one patch takes about as long as reading this many entries of a snapshot.
PATCH_COST = 1000
SMALLEST_BACKLOG = 100 * PATCH_COST


@dataclass(frozen=True)
class Draft:
    revision: Revision
    base: Revision | None  # None starts a new taxonomy

    def save(self) -> Revision:
        taxonomy = self.revision.taxonomy
        if self.base is None:
            with locked(taxonomy.project):
                if not uploads_in_use(taxonomy.project).filter(kind=Upload.Kind.CATALOG).exists():
                    raise Refused("The catalog has been removed, and a tree needs one.")
                taxonomy.save()
                return self._become_head()
        with locked_tree(taxonomy) as current:
            if current.head_id != self.base.pk:
                raise _stale(current)
            return self._become_head()

    def _become_head(self) -> Revision:
        revision, taxonomy = self.revision, self.revision.taxonomy
        if revision.snapshot:
            revision.snapshot.save()
        revision.save()
        taxonomy.head = revision
        taxonomy.save(update_fields=["head"])
        return revision


def draft_tree(
    project: Project,
    dataset: Dataset,
    tree: Tree,
    *,
    name: str,
    author: User | None,
    summary: str,
    live: bool = False,
    settings: dict[str, Any] | None = None,
) -> Draft:
    """The first revision of a new taxonomy. `settings` are those that built it."""
    runs = {str(tree.labels.ids[ROOT]): {"settings": settings}} if settings else {}
    taxonomy = Taxonomy(project=project, name=name, live=live, runs=runs)
    revision = Revision(taxonomy=taxonomy, number=1, dataset=dataset, author=author, summary=summary)
    return _draft(revision, tree, None)


def draft_revision(
    base: Revision, tree: Tree, *, author: User | None, summary: str, dataset: Dataset | None = None
) -> Draft:
    """The revision after `base`, optionally on other data. New categories must take ids from `base.next_id`."""
    revision = _following(base, author, summary, dataset or base.dataset)
    if _same_catalog(base, revision):
        only_data_changed = revision.dataset != base.dataset and tree is tree_of(base)
        revision.undo_to, revision.redo_to = (base.undo_to, base.redo_to) if only_data_changed else (base.number, None)
    return _draft(revision, tree, base)


def append(
    base: Revision, tree: Tree, *, author: User | None, summary: str, dataset: Dataset | None = None
) -> Revision:
    return draft_revision(base, tree, author=author, summary=summary, dataset=dataset).save()


def remember(taxonomy: Taxonomy, category: int, **entries: Any) -> None:
    """Keep these for later re-runs. Call it in the transaction that saves a revision, as only one of those succeeds."""
    taxonomy.runs[str(category)] = taxonomy.runs.get(str(category), {}) | entries
    taxonomy.save(update_fields=["runs"])


def copy_tree(source: Revision, *, name: str, author: User | None) -> Taxonomy:
    """A tree of its own, which starts as this revision and can be edited."""
    original = source.taxonomy
    # The copy gives out the later ids again, to other categories.
    runs = {category: run for category, run in original.runs.items() if int(category) < source.next_id}
    taxonomy = Taxonomy(project=original.project, name=name, runs=runs)
    revision = Revision(
        taxonomy=taxonomy,
        number=1,
        dataset=source.dataset,
        author=author,
        summary=f"Copied from “{original}”, version {source.number}",
        state=source.state,
        next_id=source.next_id,
    )
    return _draft(revision, tree_of(source), None).save().taxonomy


def editable_base(taxonomy: Taxonomy, number: int) -> Revision:
    """The head, provided that it is the revision on which the user made their edit."""
    if taxonomy.live:
        raise Refused("The live tree mirrors your shop, so it cannot be edited. Copy it to edit.")
    if taxonomy.latest.number != number:
        raise _stale(taxonomy)
    return taxonomy.latest


def revision_for(job: Job) -> Revision:
    """The one that the job's arguments name, as `tree` and `number`."""
    return find_tree(job.project.trees.all(), job.arguments["tree"]).revisions.get(number=job.arguments["number"])


def undo(base: Revision, author: User | None) -> Revision:
    """Take back the last edit that still stands. That adds a version."""
    if base.undo_to is None:
        raise Refused("There is nothing to undo.")
    target = base.taxonomy.revisions.get(number=base.undo_to)
    undone, _ = undo_and_redo(base)
    return _return_to(target, base, author, f"Undid: {undone}", redo_to=base.number)


def redo(base: Revision, author: User | None) -> Revision:
    """Make the edit that was last undone again. That adds a version."""
    if base.redo_to is None:
        raise Refused("There is nothing to redo.")
    target = base.taxonomy.revisions.get(number=base.redo_to)
    _, redone = undo_and_redo(base)
    return _return_to(target, base, author, f"Redid: {redone}", redo_to=target.redo_to)


def _return_to(target: Revision, base: Revision, author: User | None, summary: str, redo_to: int | None) -> Revision:
    revision = _following(base, author, summary, base.dataset)
    revision.state, revision.undo_to, revision.redo_to = target.state, target.undo_to, redo_to
    return _draft(revision, tree_of(target), base).save()


def _following(base: Revision, author: User | None, summary: str, dataset: Dataset) -> Revision:
    return Revision(
        taxonomy=base.taxonomy,
        number=base.number + 1,
        dataset=dataset,
        author=author,
        summary=summary,
        next_id=base.next_id,
    )


def _draft(revision: Revision, tree: Tree, base: Revision | None) -> Draft:
    revision.next_id = max(revision.next_id, int(tree.labels.ids.max()) + 1)
    revision.metrics = asdict(measure_new(revision, tree, base).metrics)
    revision.measured_by = problem_key(revision.taxonomy.project, revision.dataset)
    if base and _same_catalog(base, revision):
        patch = Patch.between(tree_of(base), tree)
        backlog = base.backlog + PATCH_COST + patch.size
        if backlog < max(len(tree.own.values) + len(tree), SMALLEST_BACKLOG):
            revision.patch, revision.backlog = pack(patch), backlog
            return Draft(revision, base)
    revision.snapshot = Snapshot.write(revision.taxonomy.project, tree)
    return Draft(revision, base)


def _same_catalog(one: Revision, other: Revision) -> bool:
    return one.dataset.catalog_id == other.dataset.catalog_id


def _stale(taxonomy: Taxonomy) -> Stale:
    latest = taxonomy.revisions.select_related("author").latest("number")
    return Stale(
        f"This tree changed in the meantime ({latest.author or 'Taxonomist'}: {latest.summary}), so your change was "
        f"not saved. Check it against version {latest.number}, and try again."
    )
