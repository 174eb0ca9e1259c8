"""The API's one error shape: `{"code", "detail", "fields"}`."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from rest_framework import exceptions
from rest_framework.response import Response

from children.errors import BadValueError, WrongStateError

API_PREFIXES = ("/api/", "/v1/")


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
    from rest_framework.views import exception_handler  # DRF's views import the parsers, which import this module

    error = _in_api_terms(error)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        response.data = body_of(error)
    return response


def body_of(error: exceptions.APIException) -> dict[str, Any]:
    if not isinstance(error, exceptions.ValidationError):
        return {"code": error.default_code, "detail": str(error.detail), "fields": {}}
    fields: dict[str, list[str]] = {}
    for path, message in _flatten(error.detail):
        fields.setdefault(path or "body", []).append(message)
    name, messages = next(iter(fields.items()))
    return {"code": "invalid", "detail": f"{name}: {messages[0]}", "fields": fields}


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _as_json(request, exceptions.ParseError()) or defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _as_json(request, exceptions.NotFound()) or defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    return _as_json(request, exceptions.APIException()) or defaults.server_error(request)


def _as_json(request: HttpRequest, error: exceptions.APIException) -> JsonResponse | None:
    return JsonResponse(body_of(error), status=error.status_code) if request.path.startswith(API_PREFIXES) else None


def _in_api_terms(error: Exception) -> Exception:
    match error:
        case BadValueError():
            return exceptions.ValidationError({error.field: [str(error)]})
        case WrongStateError():
            return Conflict(str(error))
        case Http404() | ObjectDoesNotExist():
            return exceptions.NotFound()
        case RequestDataTooBig():
            return TooLarge()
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
