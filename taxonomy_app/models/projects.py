from django.conf import settings
from django.db import models
from django.urls import reverse


class Role(models.IntegerChoices):
    """Each role can do all that a lower one can."""

    VIEWER = 1
    EDITOR = 2
    OWNER = 3


class Project(models.Model):
    """One shop. What the user decided lives here, keyed by text and ids so that it outlives any upload."""

    name = models.CharField(max_length=200)
    synthetic = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    dataset = models.ForeignKey("Dataset", null=True, on_delete=models.SET_NULL, related_name="+")
    yardstick = models.JSONField(default=dict)  # the fields of Yardstick
    importance = models.JSONField(default=dict)  # the fields of Importance
    conjoint_fit = models.JSONField(default=dict)  # how well fitted part-worths explain their ratings
    search_overrides = models.JSONField(default=dict)  # folded search -> {"weight", "threshold", "ignored"}
    candidate_overrides = models.JSONField(default=dict)  # source -> candidate -> {"threshold", "ignored"}
    preparation = models.JSONField(default=dict)  # the fields of Preparation
    curation = models.JSONField(default=dict)  # the fields of Curation
    set_aside = models.JSONField(default=list)  # paths of the live tree's collections, such as "Sale"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])


class Membership(models.Model):
    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user}: {self.get_role_display()}"
