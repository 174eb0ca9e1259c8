"""How the OpenAPI description is drawn from the views: names, summaries, errors and examples."""

import inspect
import re
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension

from memories.api.errors import PROXY
from memories.api.examples import EXAMPLES

# The first of these words in a path, in this order, names its section.
SECTIONS = {
    "completions": "Proxy",
    "admin": "Staff",
    "context": "Context",
    "conversations": "Conversations",
    "documents": "Documents",
    "candidates": "Candidates",
    **dict.fromkeys(("memories", "memory", "timeline", "insights"), "Memories"),
    "children": "Children",
}
# Each status with its usual `code`, and what it means.
ERRORS = {
    "400": ("parse_error", "Bad input. If fields are at fault, the code is `invalid` and `fields` names them."),
    "401": ("not_authenticated", "No key or login, or a revoked key."),
    "403": ("permission_denied", "Not allowed for this caller, or a cookie without its CSRF token."),
    "404": ("not_found", "Unknown, or someone else's."),
    "429": ("throttled", "Too many requests. `Retry-After` gives the seconds to wait."),
    "503": ("unavailable", "The database is unavailable."),
}
WRITE_ERRORS = {"409": ("conflict", "Not possible as things stand: without consent, say.")}
BODY_ERRORS = {
    "413": ("too_large", "The body is too large."),
    "415": ("unsupported_media_type", "The body is not of a type that this request takes."),
}
URL_TOO_LONG = {"description": "The URL is over about 4,000 bytes. The web server itself answers, and not in JSON."}
PROXY_ERRORS = {"4XX": "Refused by Spektra, or by the model with this status.", "5XX": "No model, or it failed."}

_TEXT, _MAYBE_TEXT = {"type": "string"}, {"type": "string", "nullable": True}


def _object(**fields: Any) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields)}


def _response(meaning: str, shape: str, **more: Any) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{shape}"}
    return {"description": meaning, "content": {"application/json": {"schema": schema, **more}}}


ERROR_SHAPES = {
    "Error": _object(
        code=_TEXT, detail=_TEXT, fields={"type": "object", "additionalProperties": {"type": "array", "items": _TEXT}}
    ),
    "ProxyError": _object(error=_object(message=_TEXT, type=_TEXT, param=_MAYBE_TEXT, code=_MAYBE_TEXT)),
}


class AutoSchema(openapi.AutoSchema):
    """A handler's docstring is its summary and description, and every operation lists the shared errors."""

    def get_operation(self, *arguments: Any, **options: Any) -> Any:
        operation = super().get_operation(*arguments, **options)
        if operation:
            operation["responses"] = dict(sorted((self._errors(operation) | operation["responses"]).items()))
        return operation

    def get_operation_id(self) -> str:
        return re.sub(r"(?=[A-Z])", "_", self.method.lower() + type(self.view).__name__).lower()

    def get_summary(self) -> str:
        return self._docstring().partition("\n")[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return self._docstring().partition("\n")[2].strip()

    def get_tags(self) -> list[str]:
        return [section for word, section in SECTIONS.items() if word in self.path.split("/")][:1]

    def get_filter_backends(self) -> list[Any]:
        # Asking django-filter would need a queryset, and there is none without a caller.
        return super().get_filter_backends() if hasattr(self.view, "filterset_class") else []

    def _errors(self, operation: Any) -> dict[str, Any]:
        if self.path.startswith(PROXY):
            return {status: _response(meaning, "ProxyError") for status, meaning in PROXY_ERRORS.items()}
        errors = ERRORS | (WRITE_ERRORS if self.method != "GET" else {})
        errors |= BODY_ERRORS if "requestBody" in operation else {}
        has_query = any(parameter["in"] == "query" for parameter in operation.get("parameters", []))
        return {
            status: _response(meaning, "Error", example={"code": code, "detail": "...", "fields": {}})
            for status, (code, meaning) in errors.items()
        } | ({"414": URL_TOO_LONG} if has_query else {})

    def _docstring(self) -> str:
        return inspect.cleandoc(getattr(self.view, self.method.lower()).__doc__ or "")


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = "memories.api.authentication.KeyAuthentication"
    name = "apiKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `spektra key NAME`."}


def finish(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """drf-spectacular's last step: add the error shapes, the examples and the order of the sections."""
    shapes = result["components"]["schemas"]
    shapes.update({name: dict(shape) for name, shape in ERROR_SHAPES.items()})
    for name, example in EXAMPLES.items():
        shapes[name]["example"] = example
    order = ["Children", "Proxy", "Conversations", "Context", "Memories", "Candidates", "Documents", "Staff"]
    return result | {"tags": [{"name": section} for section in order]}
