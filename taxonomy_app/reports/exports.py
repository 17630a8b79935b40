"""A version of a tree, ready to be written in any format."""

from dataclasses import dataclass
from typing import IO

from django.core.files.storage import default_storage
from django.http import Http404
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.text import slugify

from algorithms.errors import Refused
from algorithms.problem import Progress, silent
from taxonomy_app.files.reading import File, Options
from taxonomy_app.files.writing.export import Baseline, Export
from taxonomy_app.files.writing.formats import FORMATS, Format
from taxonomy_app.files.writing.migration import NO_LIVE_TREE
from taxonomy_app.models import Job, Revision, Upload
from taxonomy_app.reports.datasets import Recipe
from taxonomy_app.reports.differences import Comparison, revisions_of
from taxonomy_app.reports.trees import state_of

EARLIER_DATA = "This version was made from an earlier catalog or live tree. Its files describe the shop as it was then."


@dataclass(frozen=True)
class Download:
    """One version in one format."""

    revision: Revision
    key: str

    def __post_init__(self) -> None:
        if self.key not in FORMATS:
            raise Http404

    @property
    def format(self) -> Format:
        return FORMATS[self.key]

    @property
    def filename(self) -> str:
        name = slugify(self.revision.taxonomy.name, allow_unicode=True)[:60] or "tree"
        return f"{name}-v{self.revision.number}{self.format.suffix}"

    @property
    def obstacle(self) -> str:
        """Why it cannot be had, if it cannot."""
        if self.format.needs == "live tree" and not _live_beside(self.revision):
            return NO_LIVE_TREE
        if self.format.needs == "searches" and not len(state_of(self.revision).problem.sets):
            return "This version has no searches. Upload some first."
        return ""

    @property
    def large(self) -> bool:
        return state_of(self.revision).tree.product_count > self.format.quick_up_to

    def warnings(self) -> list[str]:
        """What the format cannot hold of this version."""
        if self.obstacle:
            return []
        now, then = self.revision.taxonomy.project.dataset, self.revision.dataset
        outdated = now and (now.catalog_id, now.existing_id) != (then.catalog_id, then.existing_id)
        return [EARLIER_DATA] * bool(outdated) + self.format.warnings(_export(self.revision))

    def write(self, file: IO[bytes], progress: Progress = silent) -> None:
        if obstacle := self.obstacle:
            raise Refused(obstacle)
        self.format.write(file, _export(self.revision, progress))

    def url(self, name: str, *route: object) -> str:
        tree = self.revision.taxonomy
        return reverse(name, args=[tree.project_id, tree.pk, *route], query={"version": self.revision.number})

    @property
    def page_url(self) -> str:
        return f"{self.url('export')}&format={self.key}"


def prepared_file(job: Job) -> tuple[IO[bytes], str]:
    """What an export job wrote, and its name."""
    if "stored" not in job.result:
        raise Http404
    if not default_storage.exists(job.result["stored"]):
        raise Refused("Prepared files are kept for a day. Export the version again.")
    return default_storage.open(job.result["stored"]), job.result["filename"]


def _export(revision: Revision, progress: Progress = silent) -> Export:
    state = state_of(revision)
    return Export(
        state.tree,
        state.problem.catalog,
        state.problem.sets,
        state.coverage,
        state.metrics,
        render_report=lambda figures: render_to_string("exports/report.html", figures | {"about": _about(revision)}),
        compare=lambda: _baseline(revision),
        catalog_file=lambda: _catalog_file(revision),
        progress=progress,
    )


def _about(revision: Revision) -> dict[str, str]:
    project = revision.taxonomy.project
    approved = revision.approved_at and formats.date_format(timezone.localtime(revision.approved_at))
    return {
        "Shop": project.name + " (synthetic data)" * project.synthetic,
        "Tree": revision.taxonomy.name,
        "Version": f"{revision.number}, “{revision.name}”" if revision.name else str(revision.number),
        "Made": formats.date_format(timezone.localtime(revision.created)),
        "Approved": f"{approved}, by {revision.approved_by or 'a former member'}" if approved else "Not yet",
    }


def _live_beside(revision: Revision) -> Revision | None:
    """The live tree as it was in the data that this version was made from."""
    dataset = revision.dataset
    live = revisions_of(revision.taxonomy.project).filter(taxonomy__live=True, dataset__catalog=dataset.catalog_id)
    return live.filter(dataset__existing=dataset.existing_id).order_by("number").last()


def _baseline(revision: Revision) -> Baseline | None:
    if not (live := _live_beside(revision)):
        return None
    comparison = Comparison(live, revision)
    gained, lost = (comparison.after.problem.sets.texts[comparison.positions(kind)] for kind in ("gained", "lost"))
    return Baseline(comparison.diff, comparison.before.metrics, gained.tolist(), lost.tolist())


def _catalog_file(revision: Revision) -> tuple[File, Options] | None:
    keys = Recipe.used_for(revision.dataset).uploads[Upload.Kind.CATALOG]
    if not (upload := revision.taxonomy.project.uploads.filter(key__in=keys).last()):
        return None
    with upload.file.open("rb") as file:
        return File(upload.name, file.read()), Options.from_json(upload.options)
