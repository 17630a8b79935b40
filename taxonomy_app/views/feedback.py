"""Tells the user what happened, on a whole page or through htmx alike."""

from collections.abc import Callable
from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import trigger_client_event

from algorithms.errors import Refused
from taxonomy_app.access import READING
from taxonomy_app.errors import explain
from taxonomy_app.views.base import Request

NAVIGATING = ("Location", "HX-Redirect", "HX-Refresh")


class FeedbackMiddleware:
    """Turns refusals into messages, and messages into toasts where no new page will show them."""

    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        response = self.get_response(request)
        if not request.htmx:
            return response
        if response.status_code == HTTPStatus.FOUND and not request.user.is_authenticated:
            return HttpResponse(headers={"HX-Refresh": "true"})  # or the sign-in page would land in a fragment
        if not any(header in response for header in NAVIGATING):
            toasts = [{"text": str(note), "kind": note.level_tag} for note in messages.get_messages(request)]
            if toasts:
                trigger_client_event(response, "toasts", {"toasts": toasts})
        return response

    def process_exception(self, request: Request, error: Exception) -> HttpResponse | None:
        explained = (HTTPStatus.FORBIDDEN, str(error)) if isinstance(error, PermissionDenied) else explain(error)
        if explained is None:
            return None
        status, sentence = explained
        if request.htmx:
            messages.error(request, sentence)
            if status == HTTPStatus.CONFLICT:
                return trigger_client_event(HttpResponse(status=status), "stale")
            return HttpResponse(status=HTTPStatus.UNPROCESSABLE_ENTITY if status == HTTPStatus.BAD_REQUEST else status)
        back = request.headers.get("Referer", "")
        came_from_a_form = request.method not in READING and url_has_allowed_host_and_scheme(back, request.get_host())
        if came_from_a_form and (status == HTTPStatus.BAD_REQUEST or isinstance(error, Refused)):
            messages.error(request, sentence)
            return redirect(back)
        return error_page(request, status, "That cannot be done", sentence)


def error_page(request: HttpRequest, status: HTTPStatus, title: str, text: str) -> HttpResponse:
    return render(request, "error.html", {"title": title, "text": text}, status=status)
