"""Django settings. Everything that differs between installs comes from the environment: see docs/deployment.md."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from platformdirs import user_data_path

from taxonomy_app.assets import fingerprint
from taxonomy_app.secret import stored_secret

env = environ.Env()
PACKAGE_DIR = Path(__file__).parent
# The wheel moves templates, static and fixtures into the package.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = Path(env.str("TAXONOMIST_DATA_DIR", default="") or user_data_path("taxonomist")).absolute()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
if not os.access(PACKAGE_DIR, os.W_OK):
    os.environ.setdefault("NUMBA_CACHE_DIR", str(DATA_DIR / "compiled"))

DEBUG = env.bool("TAXONOMIST_DEBUG", default=False)
SECRET_KEY = env.str("TAXONOMIST_SECRET_KEY", default="") or stored_secret(DATA_DIR / "secret-key")
TIME_ZONE = env.str("TAXONOMIST_TIME_ZONE", default="UTC")
USE_I18N = False
LANGUAGE_CODE = "en-gb"  # dates as in “2 Jan 2027”

# Addresses

PUBLIC_URL = env.str("TAXONOMIST_URL", default="").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_TLS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# The application

INSTALLED_APPS = [
    "taxonomy_app",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "template_partials",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "taxonomy_app.assets.StaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "taxonomy_app.middleware.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "taxonomy_app.views.feedback.FeedbackMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "taxonomy_app.urls"
WSGI_APPLICATION = "taxonomy_app.wsgi.application"
FORM_RENDERER = "taxonomy_app.views.forms.BootstrapRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "taxonomy_app.views.base.access_context",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "taxonomy_app.templatetags.display",
                "taxonomy_app.templatetags.layout",
            ],
        },
    }
]
STATIC_URL = "/static/" if DEBUG else f"/static/{fingerprint(ASSETS_DIR / 'static')}/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder", "taxonomy_app.assets.LibraryFinder"]
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a column mapping or a table of part-worths has a field per row

# State

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "taxonomist.sqlite3"}
if env.str("DATABASE_URL", default=""):
    database = env.db("DATABASE_URL")
DATABASES: dict[str, dict[str, Any]] = {"default": {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True, **database}}
if database["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["OPTIONS"] = {
        # Writers queue at BEGIN instead of failing halfway, and a commit survives a power cut.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }

MEDIA_ROOT = env.str("TAXONOMIST_STORAGE_DIR", default=str(DATA_DIR / "storage"))
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "taxonomy_app.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("TAXONOMIST_S3_BUCKET", default=""):
    STORAGES["default"] = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": bucket}}

# Signing in

LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"
# Cookies ignore the port, so Django's default names would collide with other local sites.
SESSION_COOKIE_NAME = "taxonomist_session"
CSRF_COOKIE_NAME = "taxonomist_csrf"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "taxonomy_app.access.client_address"
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_SENSITIVE_PARAMETERS = ["username"]  # may be a misplaced password; the log keeps the address
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # Plotly and Swagger UI set styles from script
        "img-src": ["'self'", "data:", "blob:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "taxonomy_app.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],  # a form would turn a missing flag into false
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "taxonomy_app.api.schema.Schema",
    "EXCEPTION_HANDLER": "taxonomy_app.api.errors.handle_exception",
    "URL_FORMAT_OVERRIDE": None,  # leaves ?format= to the exports
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Taxonomist API",
    "DESCRIPTION": "Everything that the pages do. Create a token on your account page.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,  # a PATCH has a serializer of its own, which says what is required
    "POSTPROCESSING_HOOKS": [],  # choices stay in place: many unrelated fields share a name such as "kind"
    "SORT_OPERATIONS": False,  # the order of urls.py, which follows the work
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} [{process}] {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "taxonomy_app": {"level": env.str("TAXONOMIST_LOG_LEVEL", default="INFO")},
        "waitress.queue": {"level": "ERROR"},
    },
}
