"""Django's PostgreSQL backend, with a cheaper way to tell that a pooled connection still works.

Django's own check is a round trip before every request and task, which costs as much as one of their queries.
"""

import select
import time
from typing import Any

from django.db.backends.postgresql import base
from psycopg import Connection, OperationalError
from psycopg.pq import ExecStatus

TRUSTED_SECONDS = 1.0


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        connection = super().get_new_connection(conn_params)
        while self.pool and not _works(connection):
            connection.close()
            self.pool.putconn(connection)  # which opens another in its place
            connection = super().get_new_connection(conn_params)
        return connection


def _works(connection: Connection) -> bool:
    """A server that stops says so on the socket. One that vanishes cannot, so it is asked, at most once a second."""
    socket = select.poll()
    socket.register(connection, select.POLLIN)
    if not socket.poll(0) and time.monotonic() < vars(connection).get("trusted_until", 0):
        return True
    vars(connection)["trusted_until"] = time.monotonic() + TRUSTED_SECONDS
    try:
        return connection.pgconn.exec_(b"").status == ExecStatus.EMPTY_QUERY
    except OperationalError:
        return False
