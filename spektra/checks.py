"""Settings that must stop a start, each with its remedy. All problems are reported together."""

import os
from collections.abc import Iterator
from urllib.parse import urlsplit

from spektra import environment
from spektra.launcher import LaunchError

SCHEMES = {
    "DATABASE_URL": ("postgresql", "postgres"),
    "REDIS_URL": ("redis", "rediss", "unix"),
    "SPEKTRA_URL": ("https", "http"),
    "SPEKTRA_EMAIL_URL": ("smtp", "smtps"),
    "OPENAI_BASE_URL": ("https", "http"),
}
MAKE_A_KEY = "python3 -c 'import secrets; print(secrets.token_urlsafe(48))'"


def require_safe_settings() -> None:
    _refuse([*_malformed()] or [*_unsafe()])


def require_production_settings(*, listening_on: str = "127.0.0.1") -> None:
    _refuse([*_malformed()] or [*_missing(), *_unsafe(), *_exposed(listening_on)])


def _refuse(problems: list[str]) -> None:
    if problems:
        raise LaunchError("\n".join(problems))


def _malformed() -> Iterator[str]:
    for name, schemes in SCHEMES.items():
        if (value := os.environ.get(name)) and not _is_url(value, schemes):
            # The value is not shown: it may hold a password.
            yield f"{name} is not a URL that starts with {' or '.join(f'{scheme}://' for scheme in schemes)}."


def _missing() -> Iterator[str]:
    for name, what in [("DATABASE_URL", "PostgreSQL database"), ("REDIS_URL", "Redis or Valkey server")]:
        if not environment.find(name):
            yield f"{name} is not set. Set it to your {what}, or use `spektra up`, which brings its own."
    # Processes beside a running `spektra up` share its data folder, and so its generated key.
    if not os.environ.get("SPEKTRA_SECRET_KEY") and not environment.recorded():
        yield f"SPEKTRA_SECRET_KEY is not set. Give every process the same one, made with: {MAKE_A_KEY}"


def _unsafe() -> Iterator[str]:
    key = os.environ.get("SPEKTRA_SECRET_KEY")
    if key and (len(key) < 50 or len(set(key)) < 5):
        yield f"SPEKTRA_SECRET_KEY must be 50 or more random characters. Make one with: {MAKE_A_KEY}"

    url = urlsplit(environment.public_url())
    if not url.hostname or url.path or url.query:
        yield "SPEKTRA_URL must be a site's address with no path, such as https://spektra.example.org."
    elif not environment.is_loopback(url.hostname):
        if url.scheme != "https":
            yield "SPEKTRA_URL must start with https:// unless it is on loopback. Put a TLS proxy in front of Spektra."
        if not os.environ.get("SPEKTRA_EMAIL_URL"):
            yield "SPEKTRA_EMAIL_URL is not set, so nobody could reset a password. Set it to smtp://USER:PASSWORD@HOST."

    server = os.environ.get("OPENAI_BASE_URL")
    if environment.find("SPEKTRA_MODEL") and not (os.environ.get("OPENAI_API_KEY") or server):
        yield "SPEKTRA_MODEL needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own."


def _exposed(host: str) -> Iterator[str]:
    # A loopback address turns off secure cookies and the staff's second factor.
    if not environment.is_loopback(host) and environment.is_loopback(urlsplit(environment.public_url()).hostname):
        yield f"Other machines can reach --host {host}. Set SPEKTRA_URL to the site's public https:// address."


def _is_url(text: str, schemes: tuple[str, ...]) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in schemes and url.port != 0  # Reading the port raises if it is not a number.
    except ValueError:
        return False
