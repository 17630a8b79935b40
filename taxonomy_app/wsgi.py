"""The entry point for gunicorn and other WSGI servers."""

import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "taxonomy_app.settings")
application = get_wsgi_application()
reverse("projects")  # imports every view now, so that the first request does not wait for that
