"""A pooled connection that has died is never handed to a request."""

import pytest
from django.db import connection

from children.prepared import execute
from spektra.postgres import base
from tests.helpers import wait_for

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
