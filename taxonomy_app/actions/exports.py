"""Writing a large export in the background."""

from tempfile import TemporaryFile

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.urls import reverse

from algorithms.errors import Refused
from algorithms.problem import Progress
from taxonomy_app.jobs.queue import Commit, enqueue
from taxonomy_app.models import Job
from taxonomy_app.reports.differences import revisions_of
from taxonomy_app.reports.exports import Download
from taxonomy_app.storage import new_name


def start_export(download: Download, author: User) -> Job:
    """A job that writes the file, or the one that is at it already."""
    if obstacle := download.obstacle:
        raise Refused(obstacle)
    tree = download.revision.taxonomy
    arguments = {"revision": download.revision.pk, "format": download.key}
    running = next((job for job in tree.project.jobs.active() if job.arguments == arguments), None)
    return running or enqueue(tree.project, author, f"Export “{tree.name}”: {download.format.label}", _write, arguments)


def _write(job: Job, progress: Progress) -> Commit:
    revision = revisions_of(job.project).filter(pk=job.arguments["revision"]).first()
    if revision is None:
        raise Refused("The tree has been deleted.")
    download = Download(revision, job.arguments["format"])
    progress("Loading the tree", 0)
    with TemporaryFile() as file:
        download.write(file, progress)
        # No row refers to the file, so it is swept away after a day.
        stored = default_storage.save(new_name(job.project_id), File(file))
    return lambda: {
        "url": f"{download.page_url}&ready={job.pk}",
        "file": reverse("api-job-file", args=[job.project_id, job.pk]),
        "filename": download.filename,
        "stored": stored,
    }
