"""Comparing algorithms, as a job."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.urls import reverse

from algorithms.errors import Refused
from algorithms.evaluation import Plan, evaluate
from algorithms.problem import Progress
from algorithms.settings import BuildSettings
from taxonomy_app.jobs.queue import Commit, enqueue
from taxonomy_app.models import Evaluation, Job, Project
from taxonomy_app.reports.evaluations import can_evaluate
from taxonomy_app.reports.problem import problem_key, problem_of, yardstick_of


def start_evaluation(
    project: Project,
    author: User | None,
    algorithms: Sequence[str],
    thresholds: Sequence[float],
    splits: int,
    effort: str,
) -> Job:
    """Under the project's yardstick. The project's trees stay as they are."""
    if not can_evaluate(project):
        raise Refused("Algorithms are compared on searches that have results. Upload a catalog and searches first.")
    plan = Plan(list(dict.fromkeys(algorithms)), sorted(set(thresholds)), splits)
    return enqueue(project, author, "Compare algorithms", run_evaluation, {"plan": asdict(plan), "effort": effort})


def run_evaluation(job: Job, progress: Progress) -> Commit:
    project, plan = job.project, job.arguments["plan"]
    settings = BuildSettings(**asdict(yardstick_of(project)), effort=job.arguments["effort"])
    if settings.similarity == "exact":  # which has no threshold to vary
        plan["thresholds"] = []
    progress("Loading the data", 0)
    outcomes = evaluate(problem_of(project), settings, Plan(**plan), progress)

    def commit() -> dict[str, Any]:
        evaluation = Evaluation.objects.create(
            project=project,
            author=job.author,
            problem_key=problem_key(project),
            build_settings=asdict(settings),
            plan=plan,
            outcomes=list(map(asdict, outcomes)),
        )
        return {"url": reverse("evaluation", args=[project.pk]), "evaluation": evaluation.pk}

    return commit
