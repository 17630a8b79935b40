from django.conf import settings
from django.db import models

from taxonomy_app.models.projects import Project


class Evaluation(models.Model):
    """One comparison of algorithms. Only the figures are kept: the same settings build any of its trees again."""

    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="evaluations")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    problem_key = models.CharField(max_length=64)  # of the data and the yardstick that it ran on
    build_settings = models.JSONField()  # the fields of BuildSettings
    plan = models.JSONField()  # the fields of Plan
    outcomes = models.JSONField()  # per algorithm, the fields of Outcome

    def __str__(self) -> str:
        return f"Comparison of {self.created:%Y-%m-%d}"
