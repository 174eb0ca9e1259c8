"""Server-sent events, for the reply and the proxy."""

import json
from collections.abc import Iterator
from typing import Any

from django.http import StreamingHttpResponse

# For the OpenAPI description, where the shape of a stream is the shape of each of its events.
EVENTS = {"type": "object", "properties": {"data": {"type": "string", "description": "JSON, or `[DONE]` at the end."}}}


def event(data: Any) -> bytes:
    return f"data: {json.dumps(data)}\n\n".encode()


def event_stream(events: Iterator[bytes]) -> StreamingHttpResponse:
    # nginx would otherwise hold the words back until it had a buffer full.
    return StreamingHttpResponse(events, content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
