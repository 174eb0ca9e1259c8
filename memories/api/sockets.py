"""Two things that WSGI leaves out, done with the client's socket where gunicorn offers it."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress

from django.http import HttpResponseBase
from rest_framework.request import Request

DISCARD_SECONDS = 5


def departure_of(request: Request) -> Callable[[], bool]:
    """A way to ask whether the client has hung up. WSGI alone tells only when a write fails."""
    connection = request.META.get("gunicorn.socket")

    def has_left() -> bool:
        try:
            return connection is not None and not connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except BlockingIOError:
            return False
        except OSError:
            return True

    return has_left


def discard_body_after(response: HttpResponseBase, request: Request) -> None:
    """Many clients send all of a body before they listen. Hung up on, they report a broken pipe and not the refusal."""
    connection, close = request.META.get("gunicorn.socket"), response.close
    if connection is None:
        return

    def close_and_discard() -> None:
        close()
        deadline = time.monotonic() + DISCARD_SECONDS
        with suppress(Exception):  # The answer has gone. gunicorn drops a connection whose body is broken or late.
            connection.settimeout(DISCARD_SECONDS)
            while time.monotonic() < deadline and request.META["wsgi.input"].read(2**16):
                pass

    response.close = close_and_discard  # type: ignore[method-assign]
