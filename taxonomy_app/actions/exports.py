"""Writing a large export in the background."""

from tempfile import TemporaryFile

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.urls import reverse

from algorithms.errors import Refused
from algorithms.problem import Progress
from taxonomy_app.actions.history import revision_for
from taxonomy_app.jobs.queue import Commit, enqueue_once
from taxonomy_app.models import Job
from taxonomy_app.reports.exports import Download
from taxonomy_app.storage import new_name


def start_export(download: Download, author: User | None) -> Job:
    """A job that writes the file, or the one that is at it already."""
    if obstacle := download.obstacle:
        raise Refused(obstacle)
    tree = download.revision.taxonomy
    arguments = {"tree": tree.pk, "number": download.revision.number, "format": download.key}
    return enqueue_once(tree.project, author, f"Export “{tree.name}”: {download.format.label}", write_export, arguments)


def write_export(job: Job, progress: Progress) -> Commit:
    download = Download(revision_for(job), job.arguments["format"])
    progress("Loading the tree", 0)
    with TemporaryFile(buffering=2**20) as file:  # a row at a time, up to half a gigabyte
        download.write(file, progress)
        # No row refers to the file, so it is swept away after a day.
        stored = default_storage.save(new_name(job.project_id), File(file))
    return lambda: {
        "url": f"{download.page_url}&ready={job.pk}",
        "file": reverse("api-job-file", args=[job.project_id, job.pk]),
        "filename": download.filename,
        "stored": stored,
    }
