"""Web processes take new connections in turn.

Left to race, one process often wins all the connections that a client opens together. They are kept alive, so that
client then has one core for as long as it stays.
"""

import os
import socket
import time
from multiprocessing.sharedctypes import RawValue

from gunicorn.workers.gthread import ThreadWorker

HEAD_START_SECONDS = 0.001
_took_the_last = RawValue("i")  # a process id, in memory that the forks share


class Worker(ThreadWorker):
    def accept(self, listener: socket.socket) -> None:
        if self.cfg.workers > 1 and _took_the_last.value == os.getpid():
            time.sleep(HEAD_START_SECONDS)  # if no other has taken it by then, this one does
        held = self.nr_conns
        super().accept(listener)
        if self.nr_conns > held:
            _took_the_last.value = os.getpid()
