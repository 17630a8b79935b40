"""Taking in a file: storing it, importing it as a job, and removing it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.files import File

from algorithms.errors import Refused
from algorithms.problem import Progress
from algorithms.settings import BuildSettings
from taxonomy_app.actions.builds import start_build
from taxonomy_app.actions.datasets import draft_dataset, start_refresh
from taxonomy_app.actions.locking import locked
from taxonomy_app.actions.snapshots import forget_unused_snapshots
from taxonomy_app.files.reading import MAX_BYTES, Options, Reading, read
from taxonomy_app.jobs.queue import Commit, enqueue
from taxonomy_app.models import Job, Project, Snapshot, Upload
from taxonomy_app.reports.datasets import uploads_in_use
from taxonomy_app.reports.uploads import account_of, file_of, suggested_kinds

Kind, State = Upload.Kind, Upload.State


def store_upload(project: Project, author: User | None, kind: str, file: File) -> Upload:
    """Keep a file for its preview, to be read as the last one of its kind was. The project's data stays as it is."""
    if not file.size:
        raise Refused(f"{file.name} is empty. Export it again.")
    if file.size > MAX_BYTES:
        raise Refused(f"{file.name} is larger than the limit of {MAX_BYTES // 2**20:,} MB.")
    options = _remembered(project, kind)
    return project.uploads.create(kind=kind, name=str(file.name), file=file, author=author, options=options)


def change_kind(upload: Upload, kind: str) -> Upload:
    """Put right a file that was uploaded as the wrong kind of data."""
    waiting = upload.project.uploads.filter(pk=upload.pk, state=State.PENDING)
    if not waiting.update(kind=kind, options=_remembered(upload.project, kind)):
        raise Refused(f"{upload} has been imported. Upload it again to use it as another kind of data.")
    return _find(upload.project, upload.pk)


def start_import(
    upload: Upload,
    author: User | None,
    options: Options | None = None,
    *,
    combine: bool = False,
    also: Sequence[str] | None = None,
) -> Job:
    """Import a file in place of those of its kind or, for searches with `combine`, beside them.

    `also` lists the other kinds of data to take from the same file. By default it is those that the project lacks.
    """
    if combine and upload.kind != Kind.QUERIES:
        raise Refused("Only files of searches can be combined.")
    if unknown := set(also or ()) - set(Kind.values):
        raise Refused(f"“{min(unknown)}” is not a kind of data.")
    request = {"upload": upload.pk, "options": options.to_json() if options else upload.options, "also": also}
    arguments = {"files": [request], "combine": combine}
    return enqueue(upload.project, author, f"Import {upload}", import_files, arguments, short=True)


def start_import_and_build(project: Project, author: User | None, title: str, uploads: Sequence[Upload]) -> Job:
    files = [{"upload": upload.pk, "options": upload.options, "also": None} for upload in uploads]
    return enqueue(project, author, title, import_files, {"files": files, "combine": False, "build": True}, short=True)


def import_files(job: Job, progress: Progress) -> Commit:
    project = job.project
    imported = [upload for request in job.arguments["files"] for upload in _read(project, progress, **request)]
    replaced = {upload.kind for upload in imported} - ({Kind.QUERIES} if job.arguments["combine"] else set())
    others = uploads_in_use(project).exclude(pk__in=[upload.pk for upload in imported if upload.pk])
    uploads = [*others.exclude(kind__in=replaced), *imported]
    _check_ids(project, imported, uploads)
    draft = draft_dataset(job, uploads, progress)

    def commit() -> dict[str, Any]:
        with locked(project):
            _find(project, imported[0].pk)
            others.filter(kind__in=replaced).update(state=State.REPLACED)
            for row in filter(None, [*(upload.content for upload in imported), *imported]):
                row.save()
            result = draft.install(imported[0].get_absolute_url())
            if job.arguments.get("build") and "job" not in result:
                building = start_build(project, job.author, BuildSettings.pick(project.yardstick))
                return {"url": building.get_absolute_url(), "job": building.pk}
            return result

    return commit


def remove_upload(upload: Upload, author: User | None, url: str = "") -> Job | None:
    """Forget a file. If it was in use, a job makes the data anew without it; earlier versions of trees keep theirs."""
    project = upload.project
    with locked(project):
        upload = _find(project, upload.pk)
        in_use = upload.state == State.IN_USE
        if in_use and upload.kind == Kind.CATALOG and project.trees.filter(live=False).exists():
            raise Refused("Your trees need a catalog. Import another in place of this one, or delete the trees first.")
        upload.delete()
        forget_unused_snapshots(project)
        return start_refresh(project, author, f"Remove {upload}", url) if in_use else None


def set_aside(project: Project, author: User | None, paths: Sequence[str], url: str = "") -> Job:
    """Leave these collections, such as “Sale”, out of the live tree."""
    with locked(project):
        project.set_aside = list(dict.fromkeys(filter(None, map(str.strip, paths))))
        project.save(update_fields=["set_aside"])
        return start_refresh(project, author, "Change which collections are set aside", url)


def _remembered(project: Project, kind: str) -> dict[str, Any]:
    last = project.uploads.filter(kind=kind).exclude(state=State.PENDING).order_by("pk").last()
    return (Options.from_json(last.options).remembered() if last else Options()).to_json()


def _find(project: Project, upload_id: int) -> Upload:
    if upload := project.uploads.filter(pk=upload_id).first():
        return upload
    raise Refused("This file has been removed.")


def _read(
    project: Project, progress: Progress, upload: int, options: dict[str, Any], also: Sequence[str] | None
) -> list[Upload]:
    """The upload with its content, and a twin for each other kind of data taken from its file. None is saved."""
    main, chosen = _find(project, upload), Options.from_json(options)
    file = file_of(main)
    reading = read(main.kind, file, chosen, progress)
    uploads = [_filled(main, chosen, reading)]
    for kind in suggested_kinds(main, reading.also) if also is None else dict.fromkeys(also):
        if kind not in reading.also:
            raise Refused(f"{main} does not also hold: {Kind(kind).label.lower()}.")
        twin = project.uploads.filter(kind=kind, file=main.file.name).first()
        twin = twin or Upload(project=project, kind=kind, name=main.name, file=main.file.name, author=main.author)
        its_options = replace(chosen, columns=Options.from_json(twin.options).columns)
        uploads.append(_filled(twin, its_options, read(kind, file, its_options, progress)))
    return uploads


def _filled(upload: Upload, options: Options, reading: Reading) -> Upload:
    upload.key, upload.state, upload.options = uuid4(), State.IN_USE, options.to_json()
    upload.account = account_of(reading)
    upload.content = Snapshot.write(upload.project, reading.value)
    return upload


def _check_ids(project: Project, imported: list[Upload], uploads: list[Upload]) -> None:
    """Refuse a file that shares no product id with the catalog, which nearly always means a wrong column."""
    catalog = next((upload.load() for upload in uploads if upload.kind == Kind.CATALOG), None)
    if catalog is None:
        return
    for upload in imported:
        if upload.kind == Kind.RESULTS:
            ids = upload.load().product_ids
        elif upload.kind == Kind.POPULARITY:
            ids = upload.load().ids
        elif upload.kind == Kind.CATALOG and project.dataset and project.trees.filter(live=False).exists():
            ids = project.dataset.catalog.load().ids
        else:
            continue
        if (catalog.positions(ids) < 0).all():
            raise Refused(
                f"{upload} shares no product id with the project’s catalog. Check which column holds the ids, or start "
                "a new project for another shop."
            )
