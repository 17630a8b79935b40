from http import HTTPStatus

from django.http import HttpResponsePermanentRedirect
from django.middleware import common


class RepeatRequest(HttpResponsePermanentRedirect):
    status_code = HTTPStatus.PERMANENT_REDIRECT


class CommonMiddleware(common.CommonMiddleware):
    """Adds a missing slash with a 308. After Django's 301, a script's POST would become a GET that seems to succeed."""

    response_redirect_class = RepeatRequest
