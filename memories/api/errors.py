"""The API's one error shape, `{"code", "detail", "fields"}`. Under /v1/ it is put into OpenAI's."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, UnreadablePostError
from django.views import defaults
from rest_framework import exceptions
from rest_framework.response import Response

from children.errors import BadValueError, WrongStateError
from memories.api.sockets import discard_body_after

API, PROXY = "/api/", "/v1/"
MAX_FIELDS = 50
OPENAI_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class Conflict(exceptions.APIException):
    status_code = 409
    default_code = "conflict"


class TooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"
    default_detail = "The body is too large."


class Unavailable(exceptions.APIException):
    status_code = 503
    default_code = "unavailable"
    default_detail = "The service is unavailable. Try again in a moment."


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # DRF's views import this module through the settings

    error = _in_api_terms(error)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        response.data = _shaped_for(context["request"].path, error)
        discard_body_after(response, context["request"])
    return response


def body_of(error: exceptions.APIException) -> dict[str, Any]:
    if not isinstance(error, exceptions.ValidationError):
        return {"code": error.default_code, "detail": _printable(str(error.detail)), "fields": {}}
    fields: dict[str, list[str]] = {}
    for path, message in islice(_flatten(error.detail), MAX_FIELDS):
        fields.setdefault(_printable(path or "body"), []).append(_printable(message))
    name, messages = next(iter(fields.items()))
    return {"code": "invalid", "detail": f"{name}: {messages[0]}", "fields": fields}


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _as_json(request, exceptions.ParseError()) or defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _as_json(request, exceptions.NotFound()) or defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    return _as_json(request, exceptions.APIException()) or defaults.server_error(request)


def _as_json(request: HttpRequest, error: exceptions.APIException) -> JsonResponse | None:
    if not request.path.startswith((API, PROXY)):
        return None
    return JsonResponse(_shaped_for(request.path, error), status=error.status_code)


def _shaped_for(path: str, error: exceptions.APIException) -> dict[str, Any]:
    body = body_of(error)
    if not path.startswith(PROXY):
        return body
    kind = OPENAI_TYPES.get(error.status_code, "server_error" if error.status_code >= 500 else "invalid_request_error")
    param = next(iter(body["fields"]), None)
    return {"error": {"message": body["detail"], "type": kind, "param": param, "code": body["code"]}}


def _in_api_terms(error: Exception) -> Exception:
    match error:
        case BadValueError():
            return exceptions.ValidationError({error.field: [str(error)]})
        case WrongStateError():
            return Conflict(str(error))
        case Http404() | ObjectDoesNotExist():
            return exceptions.NotFound()
        case PermissionDenied():
            return exceptions.PermissionDenied()
        case RequestDataTooBig():
            return TooLarge(f"The body is over the limit of {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB.")
        case UnreadablePostError():
            return exceptions.ParseError("The body did not arrive whole.")
        case OperationalError() | InterfaceError():
            return Unavailable()
    return error


def _flatten(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each message with the dotted path of its field, such as `messages.2.role`."""
    if isinstance(detail, str):
        yield path, str(detail)
        return
    for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        unnamed = name == "non_field_errors" or (isinstance(inner, str) and isinstance(detail, list))
        yield from _flatten(inner, path if unnamed else f"{path}.{name}".lstrip("."))


def _printable(text: str) -> str:
    """Errors quote what was sent, which can be of any length and hold half an emoji."""
    return (text if len(text) <= 500 else f"{text[:100]} ... {text[-100:]}").encode(errors="replace").decode()
