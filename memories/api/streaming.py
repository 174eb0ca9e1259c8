"""Server-sent events, for the reply and the proxy."""

import json
import socket
from collections.abc import Callable, Iterator
from typing import Any

from django.http import StreamingHttpResponse
from rest_framework.request import Request


def event(data: Any) -> bytes:
    return f"data: {json.dumps(data)}\n\n".encode()


def event_stream(events: Iterator[bytes]) -> StreamingHttpResponse:
    # nginx would otherwise hold the words back until it had a buffer full.
    return StreamingHttpResponse(events, content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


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
