"""Reading a request's body. Django refuses one over `DATA_UPLOAD_MAX_MEMORY_SIZE` before it gets here."""

import json
import math
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from django.core.handlers.wsgi import LimitedStream
from django.http import HttpRequest
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

MAX_DEPTH = 100


class BoundedJSONParser(JSONParser):
    """One JSON object, of a kind that can safely be written out again."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        try:
            body = json.loads(stream.read() or b"{}", parse_float=_finite, parse_constant=_finite)
        except ValueError as error:
            raise ParseError(f"The body is not valid JSON: {error}") from None
        except RecursionError:
            raise _too_deep() from None
        if not isinstance(body, dict):
            raise ParseError("The body must be a JSON object.")
        _check_depth(body)
        return body


def accept_chunked(request: HttpRequest) -> None:
    """Django and DRF take a body with no Content-Length for an empty one, and a PATCH would silently do nothing."""
    if "HTTP_TRANSFER_ENCODING" not in request.META or request.META.get("CONTENT_LENGTH"):
        return
    if request.content_type != "application/json":
        raise ParseError("Send a Content-Length header. Only application/json may be chunked.")
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    request.META["CONTENT_LENGTH"] = str(limit)
    request._stream = LimitedStream(request.META["wsgi.input"], limit + 1)  # type: ignore[assignment]


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError("a number is not finite")
    return number


def _check_depth(body: dict[str, Any]) -> None:
    level: list[Any] = [body]
    for _ in range(MAX_DEPTH):
        contents = (outer.values() if isinstance(outer, dict) else outer for outer in level)
        if not (level := [inner for values in contents for inner in values if isinstance(inner, dict | list)]):
            return
    raise _too_deep()


def _too_deep() -> ParseError:
    return ParseError(f"The JSON is nested more than {MAX_DEPTH} deep.")
