from django.db import models

from taxonomy_app.models.data import Snapshot
from taxonomy_app.models.trees import Revision


class Turnover(models.Model):
    """The products that a newer catalog brought to a tree and took from it."""

    revision = models.OneToOneField(Revision, on_delete=models.CASCADE, related_name="turnover")
    products = models.ForeignKey(Snapshot, on_delete=models.RESTRICT, related_name="+")  # a ProductChanges
    reviewed = models.JSONField(default=list)  # ids of the new products whose place the user has settled

    def __str__(self) -> str:
        return f"Turnover in “{self.revision}”"
