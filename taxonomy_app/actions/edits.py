"""The edit verbs. The page and the API derive their arguments from these signatures, and go through `edit`."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.template.defaultfilters import pluralize

from algorithms.arrays import Ints
from algorithms.attributes.rebuild import rebuild as rebuild_subtree
from algorithms.attributes.rebuild import split
from algorithms.catalog import Catalog
from algorithms.editing import edits
from algorithms.editing.cover import cover as cheapest_cover
from algorithms.editing.live import Live
from algorithms.editing.raising import winning_weight
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Lock, Tree
from taxonomy_app.actions.history import draft_revision, editable_base, remember
from taxonomy_app.models import Revision, Taxonomy
from taxonomy_app.reports.category import product_positions, products_in
from taxonomy_app.reports.runs import settings_at
from taxonomy_app.reports.searches import found_by
from taxonomy_app.reports.sets import SourceName, asked_set
from taxonomy_app.reports.steering import Adjustment, reweighted
from taxonomy_app.reports.swaps import label_of
from taxonomy_app.reports.trees import state_of


@dataclass(frozen=True)
class Start:
    """What an edit is made on."""

    revision: Revision
    state: Live

    @property
    def tree(self) -> Tree:
        return self.state.tree

    @property
    def catalog(self) -> Catalog:
        return self.state.problem.catalog

    def quoted(self, category: int) -> str:
        return f"“{self.tree.labels.names[self.tree.position(category)]}”"

    def settings(self, category: int) -> BuildSettings:
        return settings_at(self.revision.taxonomy, self.tree, self.tree.position(category))


class Edit(NamedTuple):
    tree: Tree
    summary: str
    category: int  # the one to look at afterwards
    plan: str = ""  # how it is done, where the verb decides that
    raised: Adjustment | None = None  # a weight that the category keeps for re-runs


VERBS: dict[str, Callable[..., Edit]] = {}


def verb(function: Callable[..., Edit]) -> Callable[..., Edit]:
    VERBS[function.__name__] = function
    return function


def edit(
    taxonomy: Taxonomy, base: int, author: User | None, name: str, arguments: Mapping[str, Any]
) -> tuple[Revision, Edit]:
    """Apply a verb to the revision numbered `base`, which must still be the latest."""
    revision = editable_base(taxonomy, base)
    made = attempt(revision, name, arguments)
    draft = draft_revision(revision, made.tree, author=author, summary=made.summary)
    with transaction.atomic():
        saved = draft.save()
        if made.raised:
            earlier = revision.taxonomy.runs.get(str(made.category), {}).get("raised", [])
            remember(revision.taxonomy, made.category, raised=[*earlier, asdict(made.raised)])
    return saved, made


def attempt(revision: Revision, name: str, arguments: Mapping[str, Any]) -> Edit:
    """What a verb would do. Nothing is saved."""
    return VERBS[name](Start(revision, state_of(revision)), **arguments)


@verb
def rename(start: Start, category: int, name: str) -> Edit:
    """Rename a category. Re-runs keep a name that was typed."""
    tree = edits.rename(start.tree, category, name)
    typed = tree.labels.names[tree.position(category)]
    return Edit(tree, f"Renamed {start.quoted(category)} to “{typed}”", category)


@verb
def add(start: Start, category: int, name: str) -> Edit:
    """Add an empty subcategory to a category."""
    new = start.revision.next_id
    tree = edits.add(start.tree, category, name, new)
    return Edit(tree, f"Added “{tree.labels.names[tree.position(new)]}” under {start.quoted(category)}", new)


@verb
def move(start: Start, category: int, target: int, index: int | None = None) -> Edit:
    """Move a category under `target`: to `index` among its new siblings, counted from 0, or else last."""
    if index is not None and start.tree.parent[start.tree.position(category)] == start.tree.position(target):
        return reorder(start, category, index)
    tree = edits.move(start.tree, start.catalog, category, target, index)
    return Edit(tree, f"Moved {start.quoted(category)} under {start.quoted(target)}", category)


@verb
def reorder(start: Start, category: int, index: int) -> Edit:
    """Put a category at `index` among its siblings, counted from 0."""
    tree = edits.reorder(start.tree, category, index)
    siblings = len(tree.children[tree.parent[tree.position(category)]])
    return Edit(tree, f"Moved {start.quoted(category)} to place {min(index + 1, siblings)} of {siblings}", category)


@verb
def merge(start: Start, category: int, target: int) -> Edit:
    """Merge a category into `target`, which takes its products and subcategories."""
    tree = edits.merge(start.tree, start.catalog, category, target)
    return Edit(tree, f"Merged {start.quoted(category)} into {start.quoted(target)}", target)


@verb
def delete(start: Start, category: int) -> Edit:
    """Delete a category. Its products and subcategories go to its parent."""
    tree = edits.delete(start.tree, category)
    parent = int(start.tree.parent_ids[start.tree.position(category)])
    return Edit(tree, f"Deleted {start.quoted(category)}, leaving its contents in {start.quoted(parent)}", parent)


@verb
def lock(start: Start, category: int, scope: Literal["category", "subtree", "none"]) -> Edit:
    """Lock a category or its whole subtree against edits and re-runs. The scope `none` unlocks it."""
    summary = {"category": "Locked {}", "subtree": "Locked {} and everything in it", "none": "Unlocked {}"}[scope]
    return Edit(edits.lock(start.tree, category, Lock[scope.upper()]), summary.format(start.quoted(category)), category)


@verb
def move_products(start: Start, products: list[str], target: int, category: int | None = None) -> Edit:
    """Move products, given by id, to `target`. They keep any homes outside `category`."""
    return _move_products(start, product_positions(start.catalog, products), target, category)


@verb
def move_matching(start: Start, category: int, target: int, words: str = "", direct: bool = False) -> Edit:
    """Move all of a category's products that have these words. `direct` leaves out those in its subcategories."""
    products = products_in(start.state, start.tree.position(category), words, direct)
    return _move_products(start, products, target, category)


@verb
def split_by_search(start: Start, category: int, search: str) -> Edit:
    """Gather the products of a category that a search, or any words, find in a new subcategory."""
    new, found = start.revision.next_id, found_by(start.revision, search)
    name = (search[:1].upper() + search[1:])[: edits.LONGEST_NAME]
    tree = edits.split_by_search(start.tree, category, found, name, new)
    return Edit(tree, f"Split “{name}” out of {start.quoted(category)}", new)


@verb
def split_by_attribute(start: Start, category: int, attribute: str) -> Edit:
    """Sort the products directly in a category into new subcategories, by an attribute."""
    tree = _by_attribute(split, start, category, attribute)
    return Edit(tree, f"Split {start.quoted(category)} by {label_of(start.catalog, attribute)}", category)


@verb
def rebuild(start: Start, category: int, attribute: str) -> Edit:
    """Rebuild(T, v, a): make an attribute the first choice in a category, and keep its structure beneath that."""
    tree = _by_attribute(rebuild_subtree, start, category, attribute)
    return Edit(tree, f"Rebuilt {start.quoted(category)} with {label_of(start.catalog, attribute)} first", category)


@verb
def cover(start: Start, search: str, source: SourceName = "search") -> Edit:
    """Raise the weight of a search, an attribute value or a category of the live tree, and re-run just around it."""
    revision, settings = start.revision, start.settings(int(start.tree.labels.ids[ROOT]))
    asked, weighted = asked_set(revision, search, source), reweighted(revision)
    found = cheapest_cover(start.state, asked, settings, revision.next_id, weighted)
    raised = Adjustment(search, source, weight=winning_weight(start.state, asked, weighted))
    return Edit(found.tree, f"Covered “{search}”", found.category, found.summary, raised)


def _move_products(start: Start, products: Ints, target: int, source: int | None) -> Edit:
    tree = edits.move_products(start.tree, start.catalog, products, target, source)
    summary = f"Moved {len(products):,} product{pluralize(len(products))} to {start.quoted(target)}"
    return Edit(tree, summary, target if source is None else source)


def _by_attribute(change: Callable[..., Tree], start: Start, category: int, attribute: str) -> Tree:
    node = start.tree.position(category)
    return change(start.tree, node, attribute, start.catalog, start.settings(category), start.revision.next_id)
