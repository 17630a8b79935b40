"""Any two versions of any trees of a project, side by side."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import F, Q, QuerySet

from algorithms.diff import Diff, Positions, diff, product_numbers
from algorithms.editing.live import change_between
from algorithms.tree import ROOT, Tree
from taxonomy_app.caching import Cache
from taxonomy_app.models import Project, Revision
from taxonomy_app.reports.trees import TREE_BYTES, live_revision, state_of, tree_of
from taxonomy_app.reports.versions import MARKED

KINDS = {
    "added": "Added",
    "removed": "Removed",
    "moved": "Moved",
    "renamed": "Renamed",
    "merged": "Merged",
    "split": "Split off",
    "products": "Products moved",
    "sorted": "Sorted into subcategories",
    "gained": "Searches gained",
    "lost": "Searches lost",
}
diffs: Cache[Diff] = Cache(400, lambda change: 3 * TREE_BYTES * change.new.product_count)


@dataclass(frozen=True)
class Difference:
    """One category, product or search that fares differently."""

    subject: str
    before: str  # where it was, came from or was covered; empty if nowhere
    after: str  # where it is, leads or is covered
    amount: float  # a category's products, a product's popularity or a search's weight
    category: int  # the id of the place to look in the second tree


class Comparison:
    """Both sides are measured by the current yardstick, on the second one's searches where they share a catalog."""

    def __init__(self, old: Revision, new: Revision) -> None:
        self.old, self.new = old, new
        self.same_catalog = old.dataset.catalog_id == new.dataset.catalog_id
        self.after = state_of(new)
        other_searches = self.same_catalog and old.dataset_id != new.dataset_id
        self.before = self.after.step(tree_of(old)) if other_searches else state_of(old)
        self.change = change_between(self.before.metrics, self.after.metrics)

    @cached_property
    def diff(self) -> Diff:
        related = self.old.taxonomy_id == self.new.taxonomy_id  # each tree hands out its own ids
        return diffs.fetch((self.old.state, self.new.state, related), lambda: self._diff(related))

    @cached_property
    def counts(self) -> dict[str, int]:
        return {kind: len(self._found(kind)[0]) for kind in KINDS}

    def positions(self, kind: str) -> Positions:
        """The categories, products or searches that changed in this way, largest first."""
        found, amounts = self._found(kind)
        return found[np.argsort(-amounts[found], kind="stable")]

    def describe(self, kind: str, positions: Iterable[int]) -> list[Difference]:
        if kind in ("products", "sorted"):
            return [self._product(product) for product in positions]
        if kind in ("gained", "lost"):
            return [self._search(row) for row in positions]
        if kind in ("removed", "merged"):
            return [self._old_category(node) for node in positions]
        return [self._new_category(node, kind) for node in positions]

    def _diff(self, related: bool) -> Diff:
        catalogs = self.before.problem.catalog, self.after.problem.catalog
        return diff(self.before.tree, self.after.tree, related=related, numbers=product_numbers(*catalogs))

    def _found(self, kind: str) -> tuple[Positions, np.ndarray]:
        change, coverage = self.diff, self.after.coverage
        match kind:
            case "products":
                return change.moved_products, self.after.problem.catalog.popularity
            case "sorted":
                return change.sorted_products, self.after.problem.catalog.popularity
            case "gained" | "lost":
                known = np.flatnonzero(self._old_rows >= 0)
                was, now = self.before.coverage.covered[self._old_rows[known]], coverage.covered[known]
                return known[now & ~was if kind == "gained" else was & ~now], self.after.problem.sets.weights
            case "removed":
                return np.setdiff1d(change.removed, change.merged, assume_unique=True), change.old.sizes
            case "merged":
                return change.merged, change.old.sizes
            case "added":
                return np.setdiff1d(change.added, change.split, assume_unique=True), change.new.sizes
        return getattr(change, kind), change.new.sizes

    @cached_property
    def _old_rows(self) -> Positions:
        """Per search of the second side, its row on the first, or -1."""
        row_of = {text: row for row, text in enumerate(self.before.problem.sets.texts)}
        return np.array([row_of.get(text, -1) for text in self.after.problem.sets.texts], np.int64)

    def _old_category(self, node: int) -> Difference:
        old, new, heir = self.diff.old, self.diff.new, self.diff.destination[node]
        return self._row(old.labels.names[node], _path(old, node), _path(new, heir), old.sizes[node], heir)

    def _new_category(self, node: int, kind: str) -> Difference:
        old, new = self.diff.old, self.diff.new
        before = "" if kind == "added" else _path(old, self.diff.origin[node])
        return self._row(new.labels.names[node], before, _path(new, node), new.sizes[node], node)

    def _product(self, product: int) -> Difference:
        old, new, catalog = self.diff.old, self.diff.new, self.after.problem.catalog
        before = "; ".join(_path(old, home) for home in old.homes[self.diff.old_numbers[product]])
        after = "; ".join(_path(new, home) for home in new.homes[product])
        title = catalog.titles[product] or catalog.ids[product]
        return self._row(title, before, after, catalog.popularity[product], new.homes[product][0])

    def _search(self, row: int) -> Difference:
        before, after = (
            _path(side.tree, side.coverage.category[at]) if side.coverage.covered[at] else ""
            for side, at in ((self.before, self._old_rows[row]), (self.after, row))
        )
        sets = self.after.problem.sets
        return self._row(sets.texts[row], before, after, sets.weights[row], self.after.coverage.category[row])

    def _row(self, subject: str, before: str, after: str, amount: float, node: int) -> Difference:
        return Difference(subject, before, after, float(amount), int(self.after.tree.labels.ids[node]))


def revisions_of(project: Project) -> QuerySet[Revision]:
    revisions = Revision.objects.filter(taxonomy__project=project)
    return revisions.select_related("taxonomy__project", "dataset").defer("patch")


def comparable_versions(project: Project, also: Iterable[Revision] = ()) -> list[Revision]:
    """What is worth offering: each tree's first and latest version, and its named or approved ones."""
    offered = MARKED | Q(number=1) | Q(pk=F("taxonomy__head")) | Q(pk__in=[revision.pk for revision in also])
    return list(revisions_of(project).filter(offered).order_by("-taxonomy__live", "-taxonomy", "-number"))


def default_pair(project: Project, old: Revision | None, new: Revision | None) -> tuple[Revision, Revision] | None:
    """Fill in what was not chosen: the newest tree, against the live one, another tree or its own first version."""
    heads = list(revisions_of(project).filter(pk=F("taxonomy__head")).order_by("taxonomy__live", "-taxonomy"))
    new = new or next((head for head in heads if head != old), None)
    if new is None:
        return None
    first = revisions_of(project).filter(taxonomy=new.taxonomy, taxonomy__live=False, number=1)
    old = old or next((other for other in (live_revision(project), *heads, *first) if other and other != new), None)
    return (old, new) if old else None


def _path(tree: Tree, node: int) -> str:
    return " › ".join(tree.labels.names[tree.path(node)[1:] or [ROOT]])
