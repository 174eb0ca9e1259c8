import json
import logging
import sys
from uuid import uuid4

import psycopg
import pytest
from django.test import RequestFactory
from django.urls import resolve

from spektra import environment
from spektra.logs import JsonFormatter

SECRET = "Alfie has epilepsy"


def line(name, message, *arguments, exc_info=None, **extra):
    record = logging.getLogger(name).makeRecord(name, logging.ERROR, __file__, 1, message, arguments, exc_info)
    record.__dict__.update(extra)
    text = JsonFormatter().format(record)
    assert "Alfie" not in text
    return json.loads(text)


def test_our_own_messages_keep_their_ids():
    child = uuid4()
    assert line("memories.tasks", "Read %d for %s", 3, child)["message"] == f"Read 3 for {child}"


@pytest.mark.parametrize(
    ("name", "message", "arguments"),
    [
        ("gunicorn.error", "Error handling request %s", (f"/context?q={SECRET}",)),
        ("gunicorn.error", f"Invalid request: {SECRET}", ()),
        ("celery.app.trace", "Task %(name)s raised %(exc)s", ({"name": "read", "exc": SECRET},)),
        ("openai", "Request options: %s", ({"json": SECRET},)),
        ("openai", "Wrong number of arguments", (SECRET,)),
        ("memories.tasks", "Failed: %s", (ValueError(SECRET),)),
        ("memories.tasks", "Got %r", ([SECRET],)),
        ("memories.tasks", ValueError(SECRET), ()),
    ],
)
def test_text_from_libraries_and_exceptions_is_never_written(name, message, arguments):
    assert line(name, message, *arguments)["logger"] == name


def test_an_exception_is_its_type_and_place_with_those_of_its_cause():
    try:
        try:
            raise KeyError(SECRET)
        except KeyError as error:
            raise ValueError(SECRET) from error
    except ValueError:
        exceptions = line("memories", "Failed", exc_info=sys.exc_info())["exceptions"]
    assert [exception["type"] for exception in exceptions] == ["builtins.ValueError", "builtins.KeyError"]
    assert "test_an_exception_is_its_type" in exceptions[0]["stack"][0]


def test_a_request_is_named_by_its_route_and_not_by_a_path_that_holds_a_token():
    request = RequestFactory().get("/admin/set-up/Alfie-token")
    request.resolver_match = resolve(request.path)
    logged = line("django.request", "%s: %s", "Forbidden", request.path, request=request, status_code=403)
    assert logged["status"] == 403
    assert logged["route"].startswith("/admin/set-up/<")


def test_the_database_log_quotes_no_data():
    with psycopg.connect(environment.database_url()) as database, pytest.raises(psycopg.DataError, match=SECRET):
        database.execute(f"SELECT '{SECRET}'::uuid")
    log = (environment.home() / "logs/postgres.log").read_text()
    assert "ready to accept connections" in log
    assert SECRET not in log
