"""Server-sent events, for the reply and the proxy."""

import json
from collections.abc import Iterator
from typing import Any

from django.http import StreamingHttpResponse


def event(data: Any) -> bytes:
    return f"data: {json.dumps(data)}\n\n".encode()


def event_stream(events: Iterator[bytes]) -> StreamingHttpResponse:
    # nginx would otherwise hold the words back until it had a buffer full.
    return StreamingHttpResponse(events, content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
