import socket
from types import SimpleNamespace

import pytest
from gunicorn.config import Config

from spektra.launcher import turns


@pytest.mark.parametrize(("processes", "waits"), [(1, [0, 0, 0]), (2, [0, 1, 0])])
def test_only_the_process_that_took_the_last_connection_waits_and_none_is_refused(monkeypatch, processes, waits):
    config, slept, taken, waited = Config(), [], [], []
    config.set("workers", processes)
    worker = turns.Worker(age=1, ppid=0, sockets=[], app=None, timeout=1, cfg=config, log=None)
    monkeypatch.setattr(worker, "enqueue_req", taken.append)
    monkeypatch.setattr(turns, "time", SimpleNamespace(sleep=slept.append))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for another_took_the_last in (True, False, True):
            if another_took_the_last:
                turns._took_the_last.value = 0
            slept.clear()
            with socket.create_connection(listener.getsockname()):
                worker.accept(listener)
            waited.append(len(slept))
            taken[-1].sock.close()
    worker.tmp.close()
    assert (waited, len(set(taken))) == (waits, 3)
