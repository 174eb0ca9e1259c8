"""Django's settings. `docs/operations.md` lists the variables that an operator can set."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from celery.schedules import crontab
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from spektra import environment, logs

PACKAGE = Path(__file__).parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent  # a wheel holds them inside the package
DATA_FOLDER = environment.home()


def number(name: str, default: float) -> float:
    text = environment.find(name) or str(default)
    if not text.replace(".", "", 1).isdecimal():
        raise ImproperlyConfigured(f"{name} must be a number, zero or more, not {text!r}.")
    return float(text)


# The model

MODEL = environment.find("SPEKTRA_MODEL") or ""
MODEL_URL = environment.find("OPENAI_BASE_URL") or "https://api.openai.com/v1"
MODEL_KEY = os.environ.get("OPENAI_API_KEY", "")
MODEL_HOST = (urlsplit(MODEL_URL).hostname or MODEL_URL) if MODEL else ""  # what parents are told
MODEL_TIMEOUT = number("SPEKTRA_MODEL_TIMEOUT", 60)
EXTRACTOR = environment.find("SPEKTRA_EXTRACTOR") or ("model" if MODEL else "builtin")
if EXTRACTOR not in ("builtin", "model" if MODEL else "builtin"):
    raise ImproperlyConfigured("SPEKTRA_EXTRACTOR must be 'builtin', or be left unset to use SPEKTRA_MODEL.")
COOLDOWN_SECONDS = number("SPEKTRA_COOLDOWN_SECONDS", 60 if EXTRACTOR == "model" else 0)
ACCOUNT_DAILY_MODEL_CALLS = number("SPEKTRA_ACCOUNT_DAILY_MODEL_CALLS", 200)
SITE_DAILY_MODEL_CALLS = number("SPEKTRA_SITE_DAILY_MODEL_CALLS", 5_000)
ERASURE_JOURNAL = DATA_FOLDER / environment.JOURNAL

# Django

DEBUG = False
SECRET_KEY = environment.secret_key()
ROOT_URLCONF = "spektra.urls"
LANGUAGE_CODE = "en-gb"
TIME_ZONE = "Europe/London"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGGING = logs.LOGGING

INSTALLED_APPS = [
    "spektra",
    "children",
    "memories",
    "dashboard",
    "dashboard.apps.StaffAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "spektra.middleware.never_store",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS: list[Any] = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# Servers

DATABASES = {"default": dj_database_url.parse(environment.database_url())}
if os.environ.get("SPEKTRA_ROLE") in ("web", "worker"):
    # The pool's waits between tries at reconnecting double. Giving up early starts them afresh with the next request.
    _pool = {"min_size": 0, "max_size": 8, "timeout": 10, "reconnect_timeout": 3}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = _pool
    DATABASES["default"]["ENGINE"] = "spektra.postgres"

# Short timeouts, and failures ignored: with Redis down or frozen, the chat goes on.
REDIS_TIMEOUT = 0.5
CACHES = {
    "default": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": environment.redis_url(),
        "OPTIONS": {
            "IGNORE_EXCEPTIONS": True,
            "SERIALIZER": "django_redis.serializers.json.JSONSerializer",
            "SOCKET_CONNECT_TIMEOUT": REDIS_TIMEOUT,
            "SOCKET_TIMEOUT": REDIS_TIMEOUT,
        },
    }
}

CELERY_BROKER_URL = environment.broker_url()
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = {"socket_timeout": 5, "socket_connect_timeout": 5}
if os.environ.get("SPEKTRA_ROLE") not in ("worker", "beat"):
    # A request must not wait for the broker. A worker must, however long it takes.
    CELERY_BROKER_TRANSPORT_OPTIONS = dict.fromkeys(CELERY_BROKER_TRANSPORT_OPTIONS, REDIS_TIMEOUT) | {"max_retries": 0}
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "live"
CELERY_TIMEZONE = TIME_ZONE
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "memories.tasks.sweep", "schedule": 60, "options": {"expires": 60}},
    "purge": {"task": "memories.tasks.purge", "schedule": crontab(hour=3, minute=15), "options": {"queue": "bulk"}},
    "fold": {"task": "dashboard.tasks.fold_tallies", "schedule": 60, "options": {"expires": 60}},
    "remind": {"task": "dashboard.tasks.send_reminders", "schedule": 60, "options": {"expires": 60, "queue": "bulk"}},
}

# Security

PUBLIC_URL = environment.public_url()
_site = urlsplit(PUBLIC_URL)
LOOPBACK_ONLY = environment.is_loopback(_site.hostname)
ALLOWED_HOSTS = [_site.hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc}"]
if _site.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    ALLAUTH_TRUSTED_PROXY_COUNT = 1

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024

# Accounts

AUTH_USER_MODEL = "children.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
SESSION_ENGINE = "children.sessions"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"

_mail = urlsplit(os.environ.get("SPEKTRA_EMAIL_URL", ""))
HAS_MAIL_SERVER = bool(_mail.hostname)
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if HAS_MAIL_SERVER else 'filebased'}.EmailBackend"
EMAIL_FILE_PATH = DATA_FOLDER / "mail"
EMAIL_USE_SSL = _mail.scheme == "smtps"
EMAIL_USE_TLS = not EMAIL_USE_SSL and not environment.is_loopback(_mail.hostname)
EMAIL_HOST, EMAIL_PORT = _mail.hostname, _mail.port or (465 if EMAIL_USE_SSL else 587)
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(_mail.username or ""), unquote(_mail.password or "")
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("SPEKTRA_EMAIL_FROM") or f"Spektra <no-reply@{_site.hostname}>"

ACCOUNT_ADAPTER = "children.accounts.AccountAdapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_USER_DISPLAY = "children.accounts.display_name"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
# Without a mail server the link would never arrive.
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if HAS_MAIL_SERVER else "optional"
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Spektra: "
ACCOUNT_DEFAULT_HTTP_PROTOCOL = _site.scheme
MFA_ALLOW_UNVERIFIED_EMAIL = not HAS_MAIL_SERVER
MFA_TOTP_ISSUER = "Spektra"

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "memories.api.authentication.KeyAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["memories.api.parsers.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "memories.api.pagination.Pagination",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_THROTTLE_CLASSES": ["memories.api.throttling.Throttle"],
    "DEFAULT_SCHEMA_CLASS": "memories.api.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "memories.api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}
KEY_REQUESTS_PER_MINUTE = number("SPEKTRA_KEY_REQUESTS_PER_MINUTE", 60_000)
PARENT_REQUESTS_PER_MINUTE = number("SPEKTRA_PARENT_REQUESTS_PER_MINUTE", 600)

SPECTACULAR_SETTINGS = {
    "TITLE": "Spektra API",
    "DESCRIPTION": "Memory for an assistant that helps parents of children with special educational needs.",
    "VERSION": "1",
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["memories.api.schema.finish"],
}
