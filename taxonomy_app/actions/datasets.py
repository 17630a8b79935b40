"""Making a project's next dataset from its uploads and cleaning choices.

A change is always saved first, and the dataset follows from it. A draft is installed only if nothing changed while it
was being made; otherwise another is made, so that simultaneous changes all end up in one dataset.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from django.contrib.auth.models import User

from algorithms.attributes.estimate import Estimate
from algorithms.catalog import Catalog
from algorithms.demand.matching import WordIndex
from algorithms.demand.preparation import prepare, relevance_cutoff
from algorithms.problem import Progress
from taxonomy_app.actions.carrying import Carrying, carry_trees
from taxonomy_app.actions.locking import locked
from taxonomy_app.actions.snapshots import forget_unused_snapshots
from taxonomy_app.errors import Stale
from taxonomy_app.files.reading import combine_logs, live_tree, with_popularity
from taxonomy_app.jobs.queue import Commit, enqueue
from taxonomy_app.models import Dataset, Job, Project, Snapshot, Upload
from taxonomy_app.reports.datasets import Recipe, caught_up, uploads_in_use

Kind = Upload.Kind
Contents = dict[str, list[Snapshot]]  # per kind of upload


def start_refresh(
    project: Project, author: User | None, summary: str = "Update to the latest data", url: str = "", **result: Any
) -> Job:
    """Bring the dataset and every tree up to date, then show `url`. That and `result` are the last job's result."""
    return enqueue(project, author, summary, refresh, {"url": url or project.get_absolute_url(), **result}, short=True)


def refresh(job: Job, progress: Progress) -> Commit:
    draft = draft_dataset(job, list(uploads_in_use(job.project)), progress)
    return lambda: draft.install(**job.arguments)


@dataclass(frozen=True)
class DatasetDraft:
    job: Job
    base_id: int | None  # of the project's dataset when drafting began
    recipe: Recipe
    dataset: Dataset | None  # None without a catalog
    trees: list[Carrying]

    def install(self, url: str, **result: Any) -> dict[str, Any]:
        """Make this the project's dataset, and return the job's result. That names a further job if one is needed."""
        project = self.job.project
        with locked(project):
            if project.dataset_id == self.base_id and Recipe.of(project, uploads_in_use(project)) == self.recipe:
                self._save(project)
            forget_unused_snapshots(project)
            if caught_up(project):
                return {"url": url, **result}
            again = start_refresh(project, self.job.author, self.job.title, url, **result)
            return {"url": again.get_absolute_url(), "job": again.pk}

    def _save(self, project: Project) -> None:
        if (dataset := self.dataset) is None:
            project.trees.filter(live=True).delete()
        elif dataset.pk is None:
            for snapshot in (
                dataset.catalog,
                dataset.existing,
                dataset.index,
                dataset.sets,
                dataset.ledger,
                dataset.estimate,
            ):
                if snapshot and snapshot.pk is None:
                    snapshot.save()
            dataset.save()
        project.dataset = dataset
        project.save(update_fields=["dataset"])
        for tree in self.trees:
            with suppress(Stale):  # deleted or edited meanwhile: the next job carries that edit too
                tree.save()


def draft_dataset(job: Job, uploads: list[Upload], progress: Progress) -> DatasetDraft:
    """The dataset that these uploads give, with every tree carried over to it. Writes files, but no row."""
    project = job.project
    recipe, base = Recipe.of(project, uploads), project.dataset
    contents = {kind: [one.content for one in uploads if one.kind == kind and one.content] for kind in Kind.values}
    if not contents[Kind.CATALOG]:
        return DatasetDraft(job, project.dataset_id, recipe, None, [])
    if base and Recipe.used_for(base) == recipe:
        dataset = base
    else:
        dataset = Dataset(project=project, recipe=asdict(recipe), summary=job.title)
        progress("Reading the live tree", 0)
        _add_products(dataset, base, recipe, contents)
        progress("Indexing the products", 0)
        _add_index(dataset, base, recipe)
        progress("Matching the searches", 0)
        _add_searches(dataset, recipe, contents)
    return DatasetDraft(job, project.dataset_id, recipe, dataset, carry_trees(dataset, job.author, job.title, progress))


def _add_products(dataset: Dataset, base: Dataset | None, recipe: Recipe, contents: Contents) -> None:
    if base and Recipe.used_for(base).for_products == recipe.for_products:
        dataset.catalog, dataset.existing = base.catalog, base.existing
        dataset.facts = {name: base.facts[name] for name in ("products", "categories", "notes", "collections")}
        return
    uploaded = contents[Kind.CATALOG][0]
    catalog, notes = uploaded.load(), []
    if popularity := _only(contents[Kind.POPULARITY]):
        catalog, unknown = with_popularity(catalog, popularity)
        notes += [f"The popularity file names {unknown:,} products that the catalog lacks."] if unknown else []
    if live := live_tree(catalog, _only(contents[Kind.TREE]), recipe.set_aside):
        catalog, dataset.existing = live.catalog, Snapshot.write(dataset.project, live.tree)
    unchanged = not recipe.set_aside and _same_numbers(catalog, uploaded.load())
    dataset.catalog = uploaded if unchanged else Snapshot.write(dataset.project, catalog)
    dataset.facts = {
        "products": len(catalog),
        "categories": len(live.tree) - 1 if live else 0,
        "notes": notes + (live.notes if live else []),
        "collections": live.collections if live else [],
    }


def _same_numbers(one: Catalog, other: Catalog) -> bool:
    return np.array_equal(one.popularity, other.popularity) and np.array_equal(one.branch_bounds, other.branch_bounds)


def _add_index(dataset: Dataset, base: Dataset | None, recipe: Recipe) -> None:
    if base and Recipe.used_for(base).for_index == recipe.for_index:
        dataset.index = base.index
        return
    settings, _ = recipe.cleaning
    existing = dataset.existing.load() if dataset.existing else None
    index = WordIndex.of(dataset.catalog.load(), existing, settings.language, settings.titles_only)
    dataset.index = Snapshot.write(dataset.project, index)


def _add_searches(dataset: Dataset, recipe: Recipe, contents: Contents) -> None:
    logs, results = [log.load() for log in contents[Kind.QUERIES]], _only(contents[Kind.RESULTS])
    log = combine_logs(logs) if logs else None
    existing = dataset.existing.load() if dataset.existing else None
    settings, curation = recipe.cleaning
    prepared = prepare(dataset.catalog.load(), log, results, existing, settings, curation, dataset.index.load())
    ledger = prepared.ledger
    dataset.sets, dataset.ledger = (Snapshot.write(dataset.project, part) for part in (prepared.sets, ledger))
    dataset.estimate = Snapshot.write(dataset.project, Estimate.of(dataset.catalog.load(), prepared.sets))
    dataset.facts |= {
        "uploaded_searches": len(ledger.texts),
        "searches": len(prepared.sets),
        "cleaned_away": float(ledger.counts[~ledger.kept].sum() / (ledger.counts.sum() or 1)),
        "with_results": int(np.count_nonzero(prepared.sets.products.sizes)),
        "with_uploaded_results": int(ledger.uploaded[ledger.kept].sum()),
        "unknown_results": int(ledger.unknown.sum()),
        "dated": bool(log and log.daily),
        "relevance_kind": results.relevance_kind if results else "",
        "relevance_cutoff": relevance_cutoff(results, settings) if results else None,
    }


def _only(snapshots: list[Snapshot]) -> Any:
    return snapshots[0].load() if snapshots else None
