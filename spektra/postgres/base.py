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
        if not self.pool:
            return super().get_new_connection(conn_params)
        # All that the pool holds may have died. If a new one fails too, a pooler's own server is down.
        for _ in range(self.pool.max_size + 1):
            connection = super().get_new_connection(conn_params)
            if _works(connection):
                return connection
            connection.close()
            self.pool.putconn(connection)  # which opens another in its place
        raise OperationalError("The database takes connections, but does not answer on them.")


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
