"""Re-running a subtree, and winning back searches: a job makes a proposal, which someone accepts or discards."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from algorithms.arrays import flags_of
from algorithms.editing.locks import require_unsealed
from algorithms.editing.mending import mended
from algorithms.editing.patches import Patch
from algorithms.editing.rerun import rerun, with_standing_covers
from algorithms.errors import Refused
from algorithms.problem import Progress
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree
from taxonomy_app.actions.history import draft_revision, editable_base, remember, revision_for
from taxonomy_app.actions.locking import locked_tree
from taxonomy_app.errors import Stale
from taxonomy_app.files.arrays import pack
from taxonomy_app.jobs.queue import Commit, enqueue
from taxonomy_app.models import Dataset, Job, Proposal, Revision
from taxonomy_app.reports.problem import problem_of
from taxonomy_app.reports.proposals import proposed_tree
from taxonomy_app.reports.runs import proposals_of, rerun_defaults, run_sets
from taxonomy_app.reports.sets import SourceName, asked_set
from taxonomy_app.reports.steering import Adjustment, reweighted, still_counted
from taxonomy_app.reports.trees import state_of, tree_of
from taxonomy_app.reports.uncovered import case_of
from taxonomy_app.reports.updates import newly_uncovered_rows

SHORT_RUN = 150_000  # products: up to this many, a re-run does not queue behind builds


def start_rerun(
    base: Revision, author: User | None, category: int, settings: BuildSettings, searches: Sequence[Adjustment] = ()
) -> Job:
    base = editable_base(base.taxonomy, base.number)
    tree = tree_of(base)
    node = tree.position(category)
    require_unsealed(tree, node)
    for adjustment in searches:
        if adjustment.search is not None:
            asked_set(base, adjustment.search, adjustment.source)
    arguments = {
        "tree": base.taxonomy_id,
        "number": base.number,
        "category": category,
        "settings": asdict(settings),
        "searches": [asdict(adjustment) for adjustment in searches],
    }
    short = int(tree.sizes[node]) <= SHORT_RUN and settings.effort != "thorough"
    title = f"Re-run “{tree.labels.names[node]}”"
    return enqueue(base.taxonomy.project, author, title, propose, arguments, short=short, stoppable=True)


def raise_and_rerun(base: Revision, author: User | None, search: str, source: SourceName = "search") -> Job:
    """Re-run the smallest subtree that could cover a search or a candidate, with a weight that outbids its rivals."""
    _, steps = case_of(base, search, source)
    settings, searches = rerun_defaults(base, steps.rerun.id)
    others = [known for known in searches if (known.search, known.source) != (search, source)]
    raised = Adjustment(search=search, source=source, weight=steps.raised_weight)
    return start_rerun(base, author, steps.rerun.id, replace(settings, algorithm="demand"), [*others, raised])


def propose(job: Job, progress: Progress) -> Commit:
    category, settings, searches = (job.arguments[name] for name in ("category", "settings", "searches"))
    base = revision_for(job)
    tree, problem = tree_of(base), problem_of(job.project, base.dataset)
    settings_of_run = BuildSettings(**settings)
    sets = run_sets(base, category, still_counted(base, searches))
    sets = with_standing_covers(sets, state_of(base), settings_of_run)
    proposed = rerun(tree, replace(problem, sets=sets), category, settings_of_run, base.next_id, progress)
    return _offer(base, proposed, category, settings, searches)


def start_winning_back(base: Revision, author: User | None, earlier: Dataset) -> Job:
    """Propose to move a few products, so that the searches which are uncovered since `earlier` are covered."""
    base = editable_base(base.taxonomy, base.number)
    if not len(newly_uncovered_rows(base, earlier)):
        raise Refused("This tree has lost no searches since then.")
    arguments = {"tree": base.taxonomy_id, "number": base.number, "since": earlier.pk}
    return enqueue(base.taxonomy.project, author, "Win back lost searches", win_back, arguments, short=True)


def win_back(job: Job, progress: Progress) -> Commit:
    base = revision_for(job)
    state = state_of(base)
    sets = reweighted(base) or state.problem.sets  # so that the user's earlier choices are not undone
    lost = flags_of(newly_uncovered_rows(base, job.project.datasets.get(pk=job.arguments["since"])), len(sets))
    proposed = mended(state.tree, replace(state.problem, sets=sets), lost, state.yardstick, progress)
    return _offer(base, proposed, int(state.tree.labels.ids[ROOT]), {}, [])


def _offer(base: Revision, proposed: Tree, category: int, settings: dict[str, Any], searches: list[Any]) -> Commit:
    patch = pack(Patch.between(tree_of(base), proposed))

    def commit() -> dict[str, Any]:
        with locked_tree(base.taxonomy):
            others = proposals_of(base.taxonomy).filter(category=category)
            if others.filter(base__number__gt=base.number).exists():
                raise Stale("A re-run of a newer version has finished first, so its proposal is kept.")
            others.delete()
            proposal = base.proposals.create(category=category, patch=patch, settings=settings, searches=searches)
        return {"proposal": proposal.pk, "url": f"{base.taxonomy.get_absolute_url()}?category={category}&tab=rerun"}

    return commit


def accept(proposal: Proposal, base: Revision, author: User | None) -> Revision:
    """Apply it to the latest revision, as one edit. Its subtree remembers the settings of a re-run."""
    base = editable_base(base.taxonomy, base.number)
    tree = proposed_tree(proposal, base)
    name = tree.labels.names[tree.position(proposal.category)]
    summary = f"Re-ran “{name}”" if proposal.is_rerun else "Moved products to win back lost searches"
    draft = draft_revision(base, tree, author=author, summary=summary)
    with transaction.atomic():
        revision = draft.save()
        if proposal.is_rerun:
            remember(base.taxonomy, proposal.category, settings=proposal.settings, searches=proposal.searches)
        proposal.delete()
    return revision


def discard(proposal: Proposal) -> None:
    proposal.delete()
