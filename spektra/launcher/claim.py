"""One launcher at a time in a data folder, and the record by which other commands find its servers."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from spektra import environment
from spektra.launcher import LaunchError


@contextmanager
def claim_home() -> Iterator[None]:
    home = environment.make_home()
    with (home / environment.LOCK).open("a") as lock:
        if not _take(lock):
            address = environment.recorded().get("SPEKTRA_URL")
            where = f"at {address} with its data in {home}" if address else f"in {home}"
            raise LaunchError(f"Spektra is already running {where}. Stop it first, or set another SPEKTRA_HOME.")
        (home / environment.RECORD).unlink(missing_ok=True)
        try:
            yield
        finally:
            (home / environment.RECORD).unlink(missing_ok=True)


def record(variables: dict[str, str]) -> None:
    path = environment.home() / environment.RECORD
    draft = path.with_suffix(".new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        json.dump(variables, file)
    draft.rename(path)


def _take(lock: IO[str]) -> bool:
    # A command that is looking for a running site holds the lock for an instant.
    for _ in range(10):
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.02)
        else:
            return True
    return False
