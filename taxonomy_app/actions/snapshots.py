"""Letting go of bulk data."""

from django.db.models import Exists, OuterRef

from taxonomy_app.models import Project, Snapshot
from taxonomy_app.models.contents import content_models, foreign_keys


def forget_unused_snapshots(project: Project) -> None:
    """Delete the rows of those that nothing refers to. Their files are left to the sweep: a job may be reading them."""
    unused = project.snapshots.all()
    for model in content_models():
        for key in foreign_keys(model):
            if key.related_model is Snapshot:
                unused = unused.exclude(Exists(model._default_manager.filter(**{key.name: OuterRef("pk")})))
    unused.delete()
