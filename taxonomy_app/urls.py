"""Each module of pages or API routes lists its own URLs."""

from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

PAGES = [
    "projects",
    "uploads",
    "searches",
    "importance",
    "updates",
    "workbench",
    "versions",
    "compare",
    "checks",
    "coverage",
    "evaluations",
    "exports",
    "site",
    "accounts",
    "team",
    "archive",
    "jobs",
]
API = [
    "projects",
    "uploads",
    "searches",
    "importance",
    "updates",
    "trees",
    "categories",
    "comments",
    "edits",
    "reruns",
    "uncovered",
    "versions",
    "compare",
    "checks",
    "coverage",
    "evaluations",
    "exports",
    "tokens",
    "team",
    "archive",
    "jobs",
]

urlpatterns = [
    *(path("", include(f"taxonomy_app.views.{name}")) for name in PAGES),
    *(path("api/", include(f"taxonomy_app.api.{name}")) for name in API),
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
]

handler400 = "taxonomy_app.views.site.bad_request"
handler404 = "taxonomy_app.views.site.not_found"
handler500 = "taxonomy_app.views.site.server_error"
