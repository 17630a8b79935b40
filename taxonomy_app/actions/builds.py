"""Building a new tree, as a job."""

from dataclasses import asdict
from itertools import count
from typing import Any

from django.contrib.auth.models import User

from algorithms.build import build
from algorithms.demand.merging import for_building
from algorithms.demand.preparation import Step
from algorithms.editing.rerun import rerun
from algorithms.errors import Refused
from algorithms.problem import Built, Progress
from algorithms.settings import ALGORITHMS, BuildSettings
from algorithms.tree import ROOT
from taxonomy_app.actions.datasets import start_refresh
from taxonomy_app.actions.history import draft_tree
from taxonomy_app.actions.locking import find_tree, locked
from taxonomy_app.actions.names import checked_name
from taxonomy_app.jobs.queue import Commit, enqueue
from taxonomy_app.models import Dataset, Job, Project, Revision, Taxonomy
from taxonomy_app.reports.datasets import Recipe, up_to_date
from taxonomy_app.reports.problem import dataset_of, problem_of
from taxonomy_app.reports.trees import tree_of


def start_build(
    project: Project, author: User | None, settings: BuildSettings, name: str = "", start: Taxonomy | None = None
) -> Job:
    """Build a tree of its own, afresh or by improving on `start`, which stays as it is."""
    if not up_to_date(project):
        raise Refused("Your latest changes to the data are not applied yet. Build when they are.")
    settings = settings.resolved(has_searches=dataset_of(project).facts["with_results"] > 0)
    arguments = {"settings": asdict(settings), "name": checked_name(name, optional=True), "start": start and start.pk}
    return enqueue(project, author, "Build a tree", build_tree, arguments, stoppable=settings.algorithm == "demand")


def build_tree(job: Job, progress: Progress) -> Commit:
    project, settings = job.project, BuildSettings.pick(job.arguments["settings"])
    start = find_tree(project.trees.all(), job.arguments["start"]).latest if job.arguments["start"] else None
    dataset = start.dataset if start else dataset_of(project)
    progress("Loading the data", 0)
    built = _build(project, dataset, settings, start, progress)
    method = ALGORITHMS[str(settings.algorithm)]
    summary = f"Built: {method}" + (f", starting from “{start.taxonomy}”" if start else "")
    summary += ", proven optimal" if built.optimal else ""
    if progress("Measuring the tree", 0) and job.stoppable:
        summary += ", stopped early"
    draft = draft_tree(
        project, dataset, built.tree, name="", author=job.author, summary=summary, settings=asdict(settings)
    )

    def commit() -> dict[str, Any]:
        with locked(project):
            draft.revision.taxonomy.name = job.arguments["name"] or _unused_name(project, method)
            taxonomy = draft.save().taxonomy
            if project.dataset != dataset:
                start_refresh(project, job.author)
        return {"url": taxonomy.get_absolute_url(), "tree": taxonomy.pk, "optimal": built.optimal}

    return commit


def _build(
    project: Project, dataset: Dataset, settings: BuildSettings, start: Revision | None, progress: Progress
) -> Built:
    problem, (preparation, curation) = problem_of(project, dataset), Recipe.used_for(dataset).cleaning
    merged = for_building(problem, preparation, settings, set(curation.restored.get(Step.MERGED, ())))
    if start:  # a re-run of the whole tree, which keeps locks, typed names and ids under any algorithm
        tree = tree_of(start)
        return Built(rerun(tree, merged, int(tree.labels.ids[ROOT]), settings, start.next_id, progress))
    built = build(merged, settings, progress)
    return built if len(merged.sets) == len(problem.sets) else Built(built.tree)  # any proof was for other searches


def _unused_name(project: Project, stem: str) -> str:
    taken = set(project.trees.values_list("name", flat=True))
    return next(name for number in count(1) if (name := stem + f" {number}" * (number > 1)) not in taken)
