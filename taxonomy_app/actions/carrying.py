"""Carrying a project's trees over to its next dataset."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.template.defaultfilters import pluralize

from algorithms.arrays import objects
from algorithms.diff import adopt, product_numbers
from algorithms.problem import Progress
from algorithms.publishing.carry import carry_over
from algorithms.turnover import ProductChanges
from taxonomy_app.actions.history import Draft, draft_revision, draft_tree
from taxonomy_app.models import Dataset, Revision, Snapshot, Turnover
from taxonomy_app.reports.problem import problem_of, yardstick_of
from taxonomy_app.reports.trees import tree_of

LIVE_TREE, FORMER_LIVE_TREE = "Live tree", "Former live tree"


@dataclass(frozen=True)
class Carrying:
    """One tree's next revision."""

    draft: Draft
    products: Snapshot | None = None  # the ProductChanges, if any
    orphaned: bool = False  # it was the live tree, and the new data has none

    @transaction.atomic
    def save(self) -> None:
        revision = self.draft.save()
        if self.products:
            self.products.save()
            Turnover.objects.create(revision=revision, products=self.products)
        if self.orphaned:
            revision.taxonomy.live, revision.taxonomy.name = False, FORMER_LIVE_TREE
            revision.taxonomy.save(update_fields=["live", "name"])


def carry_trees(dataset: Dataset, author: User | None, summary: str, progress: Progress) -> list[Carrying]:
    """A revision on `dataset` for every tree that has none yet, and the live tree if it is new."""
    project, carried = dataset.project, []
    trees = list(project.trees.select_related("head__dataset"))
    for done, taxonomy in enumerate(trees):
        progress("Updating the trees", done / len(trees))
        if taxonomy.latest.dataset != dataset:
            carry = _mirror if taxonomy.live and dataset.existing else carry_tree
            carried.append(carry(taxonomy.latest, dataset, author, summary))
    if dataset.existing and not any(taxonomy.live for taxonomy in trees):
        progress("Scoring the live tree", 0)
        live = dataset.existing.load()
        draft = draft_tree(project, dataset, live, name=LIVE_TREE, author=author, summary=summary, live=True)
        carried.append(Carrying(draft))
    return carried


def _mirror(head: Revision, dataset: Dataset, author: User | None, summary: str) -> Carrying:
    """The live tree becomes what was uploaded, and the categories that survive keep their ids."""
    tree = tree_of(head)
    if dataset.existing and dataset.existing != head.dataset.existing:
        uploaded = dataset.existing.load()
        numbers = product_numbers(head.dataset.catalog.load(), dataset.catalog.load())
        tree = uploaded.relabelled(ids=adopt(tree, uploaded, head.next_id, numbers).labels.ids)
    return Carrying(draft_revision(head, tree, author=author, summary=summary, dataset=dataset))


def carry_tree(
    head: Revision, dataset: Dataset, author: User | None, summary: str, source: Revision | None = None
) -> Carrying:
    """The revision after `head`: its tree, or that of an earlier `source`, on `dataset`."""
    source = source or head
    project, tree, products = dataset.project, tree_of(source), None
    if dataset.catalog != source.dataset.catalog:
        old, problem = source.dataset.catalog.load(), problem_of(project, dataset)
        carried = carry_over(tree, old.ids, problem.catalog, problem.sets, yardstick_of(project))
        tree, new = carried.tree, problem.catalog.take(carried.products)
        if len(new) or carried.retired:
            summary += f": {len(new):,} new product{pluralize(len(new))} placed, {len(carried.retired):,} retired"
            changes = ProductChanges(
                objects(new.ids),
                objects(new.titles),
                carried.categories,
                carried.confidence,
                carried.reasons,
                carried.doubtful,
                objects(carried.retired),
                objects(old.packed_titles.take(old.positions(carried.retired))),
            )
            products = Snapshot.write(project, changes)
    draft = draft_revision(head, tree, author=author, summary=summary, dataset=dataset)
    return Carrying(draft, products, orphaned=head.taxonomy.live)
