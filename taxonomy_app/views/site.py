"""Routes that belong to no project: health, the API reference and the error pages."""

from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.generic import TemplateView

from taxonomy_app.errors import error_body
from taxonomy_app.models import Job
from taxonomy_app.views.feedback import error_page


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """For a load balancer: whether this process can read the database."""
    try:
        Job.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return JsonResponse({"status": "ok"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "The request is malformed or too large, or names an address other than the server’s TAXONOMIST_URL."
    return _bare_error(request, HTTPStatus.BAD_REQUEST, "That request cannot be read", text)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "It may have been deleted, or belong to a project whose team you are not on."
    respond = _bare_error if request.path.startswith("/api/") else error_page
    return respond(request, HTTPStatus.NOT_FOUND, "There is nothing at this address", text)


def server_error(request: HttpRequest) -> HttpResponse:
    text = "Your saved work is safe. The server’s log has the details."
    return _bare_error(request, HTTPStatus.INTERNAL_SERVER_ERROR, "Something went wrong", text)


def _bare_error(request: HttpRequest, status: HTTPStatus, title: str, text: str) -> HttpResponse:
    """Rendered without the session or the database, either of which may be what failed."""
    if request.path.startswith("/api/"):
        return JsonResponse(error_body(status.name.lower(), f"{title}. {text}"), status=status)
    return HttpResponse(render_to_string("error.html", {"title": title, "text": text}), status=status)


urlpatterns = [
    path("health/", health, name="health"),
    path("api/", TemplateView.as_view(template_name="api.html"), name="api-docs"),
]
