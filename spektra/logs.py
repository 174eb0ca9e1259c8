"""Logs as JSON lines that hold ids, exception types and places in the code, and never what anyone wrote.

Libraries quote freely: a URL with a reset token, a row that broke a constraint, a model's reply. So their messages
are kept only as templates, with text arguments blanked, and no exception's text is ever written.
"""

import json
import logging
import traceback
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

OUR_PACKAGES = ("spektra", "dashboard", "memories", "children")
BLANK = "..."


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "at": f"{record.module}:{record.lineno}",
            "message": _message(record),
            **_request(record),
            **_task(record),
        }
        if record.exc_info and record.exc_info[1]:
            line["exceptions"] = _chain(record.exc_info[1])
        return json.dumps(line)


def _message(record: logging.LogRecord) -> str:
    ours = record.name.partition(".")[0] in OUR_PACKAGES
    if not isinstance(record.msg, str):
        return type(record.msg).__name__
    if not record.args:
        # With no arguments there is no telling a library's fixed words from text that it has already filled in.
        return record.msg if ours else BLANK

    def safe(value: object) -> object:
        if isinstance(value, BaseException):
            return type(value).__name__
        if isinstance(value, int | float | UUID | None) or (ours and isinstance(value, str)):
            return value
        return BLANK

    try:
        if isinstance(record.args, Mapping):
            return record.msg % {name: safe(value) for name, value in record.args.items()}
        return record.msg % tuple(safe(value) for value in record.args)
    except (TypeError, ValueError, KeyError):
        return BLANK  # Raising would make `logging` print the arguments.


def _request(record: logging.LogRecord) -> dict[str, Any]:
    """The route's pattern stands in for the path, which may hold a token or a name."""
    match = getattr(getattr(record, "request", None), "resolver_match", None)
    fields = {"status": getattr(record, "status_code", None), "route": match and f"/{match.route}"}
    return {name: value for name, value in fields.items() if value}


def _task(record: logging.LogRecord) -> dict[str, Any]:
    data = getattr(record, "data", None)
    if record.name.startswith("celery") and isinstance(data, Mapping):
        return {"task": data.get("name"), "task_id": data.get("id")}
    return {}


def _chain(error: BaseException | None) -> list[dict[str, Any]]:
    seen: list[BaseException] = []
    while error and error not in seen:
        seen.append(error)
        error = error.__cause__ or error.__context__
    return [
        {
            "type": f"{type(error).__module__}.{type(error).__qualname__}",
            "stack": [
                f"{frame.f_globals.get('__name__')}:{number} in {frame.f_code.co_name}"
                for frame, number in traceback.walk_tb(error.__traceback__)
            ],
        }
        for error in seen
    ]


LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{package: {"level": "INFO"} for package in OUR_PACKAGES},
        # These come with handlers of their own (Django's mails error reports), which would bypass the formatter.
        **{
            name: {"handlers": [], "level": "WARNING", "propagate": True}
            for name in ("django", "django.server", "gunicorn.error", "gunicorn.access")
        },
    },
}
