"""The pool has a connection for whoever needs one, and never hands out one that has died."""

import os
import threading

import pytest
from django.db import OperationalError, connection

from children.prepared import execute
from spektra.celery import app
from spektra.environment import postgres_socket_url
from spektra.launcher.processes import Process
from spektra.postgres import base
from tests.helpers import send, wait_for
from tests.site import SPEKTRA

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def pooled():
    options = connection.settings_dict["OPTIONS"] | {"pool": {"min_size": 1, "max_size": 1}}
    database = base.DatabaseWrapper(connection.settings_dict | {"OPTIONS": options}, alias="pooled")
    yield database
    database.close_pool()


def server_process(database):
    """Takes a connection from the pool and hands it back, as a request does."""
    database.connect()
    pid = database.connection.info.backend_pid
    database.close()
    return pid


def last_heard_from(pid):
    return execute("SELECT state_change FROM pg_stat_activity WHERE pid = $1", pid)


def test_a_connection_that_the_server_has_just_ended_is_replaced(pooled, monkeypatch):
    monkeypatch.setattr(base, "TRUSTED_SECONDS", 60)
    first = server_process(pooled)
    execute("SELECT pg_terminate_backend($1)", first)
    wait_for(lambda: not last_heard_from(first))
    second = server_process(pooled)
    assert second != first and last_heard_from(second)


@pytest.mark.parametrize(("trusted_seconds", "is_asked"), [(60, False), (0, True)])
def test_a_silent_server_is_asked_again_only_after_a_while(pooled, monkeypatch, trusted_seconds, is_asked):
    monkeypatch.setattr(base, "TRUSTED_SECONDS", trusted_seconds)
    pid = server_process(pooled)
    before = last_heard_from(pid)
    assert server_process(pooled) == pid
    assert (last_heard_from(pid) != before) == is_asked


def test_it_gives_up_when_even_new_connections_do_not_work(pooled, monkeypatch):
    """As behind a pooler that lets clients in while its server is down."""
    verdicts = iter([False] * 20)
    monkeypatch.setattr(base, "_works", lambda _: next(verdicts, True))
    with pytest.raises(OperationalError):
        pooled.ensure_connection()
    monkeypatch.undo()
    assert server_process(pooled)


def test_every_thread_of_a_worker_can_wait_for_the_model_at_once(model, child, tmp_path):
    threads, answered = 10, threading.Event()
    app.control.purge()
    for _ in range(threads):
        model.will(lambda exchange: (answered.wait(), exchange.say('{"facts": []}')))
        send(child.conversations.create(), "Hello")
    variables = os.environ | {
        "DATABASE_URL": postgres_socket_url(connection.settings_dict["HOST"], connection.settings_dict["NAME"]),
        "SPEKTRA_SECRET_KEY": os.urandom(32).hex(),
        "SPEKTRA_MODEL": "mock",
        "OPENAI_BASE_URL": model.url,
    }
    with Process("worker", [*SPEKTRA, "worker", f"--threads={threads}"], logs=tmp_path, env=variables) as worker:
        try:
            worker.wait_until(lambda: model.requests)
            worker.wait_until(lambda: len(model.requests) == threads, seconds=20)
        finally:
            answered.set()
