"""The embedded PostgreSQL and Valkey. They listen only on Unix sockets in a private folder."""

import fcntl
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spektra import environment
from spektra.launcher import LaunchError
from spektra.launcher.processes import Process, temporary_folder
from spektra.launcher.programs import POSTGRES_VERSION, program

POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "dynamic_shared_memory_type": "mmap",  # Containers give /dev/shm too little room for parallel queries.
    "random_page_cost": "1.1",
    "jit": "off",
    "timezone": "UTC",
    # Errors and their statements quote rows. This level keeps start-up, recovery and fatal messages only.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}
THROWAWAY_SETTINGS = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


class Postgres:
    def __init__(self, home: Path, sockets: Path, *, durable: bool = True) -> None:
        self.data = home / "postgres"
        self.url = environment.postgres_socket_url(sockets)
        self._logs = home / "logs"
        self._replaced = home / "postgres.replaced"
        self._sockets = sockets
        self._durable = durable

    def exists(self) -> bool:
        if self._replaced.exists():  # `replace_with` was cut short: finish it, or undo it.
            if self.data.exists():
                shutil.rmtree(self._replaced)
            else:
                self._replaced.rename(self.data)
        return self.data.exists()

    def replace_with(self, other: "Postgres") -> None:
        """Both must be stopped."""
        if self.exists():
            self.data.rename(self._replaced)
        other.data.rename(self.data)
        shutil.rmtree(self._replaced, ignore_errors=True)

    def start(self) -> Process:
        if not self.exists():
            self._create()
        if not (self.data / "PG_VERSION").exists():
            raise LaunchError(f"{self.data} is damaged. Put a backup in its place with `spektra restore`.")
        if (version := (self.data / "PG_VERSION").read_text().strip()) != POSTGRES_VERSION:
            raise LaunchError(
                f"{self.data} was made by PostgreSQL {version}, not {POSTGRES_VERSION}. "
                "Back it up with the Spektra that made it, and restore that into a new data folder."
            )
        settings = POSTGRES_SETTINGS | ({} if self._durable else THROWAWAY_SETTINGS)
        options = [f"--{name}={value}" for name, value in settings.items()]
        with _as_server(self.data) as (path, account):
            # The folder's lock is ours, so this can only be left from a crash; its process id may be in use again.
            (self.data / "postmaster.pid").unlink(missing_ok=True)
            command: list[str | Path] = [program("postgres"), "-D", path, "-k", self._sockets, *options]
            # SIGINT is PostgreSQL's "fast" shutdown; SIGTERM would wait for every client.
            self.process = Process("postgres", command, logs=self._logs, stop_signal=signal.SIGINT, **account)
        return _when_ready(self.process, self._ready)

    def _ready(self) -> bool:
        try:
            return "\nready" in (self.data / "postmaster.pid").read_text()
        except FileNotFoundError:
            return False

    def _create(self) -> None:
        """Made under another name and then renamed, so that an interrupted first start leaves nothing half-made."""
        draft = self.data.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700, parents=True)
        _give_to_server(draft)
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        sync = [] if self._durable else ["--no-sync"]
        with _as_server(draft) as (path, account):
            initdb = [program("initdb"), "-D", path, "--username=spektra", "--auth=trust", *locale, *sync]
            _run(initdb, **account)
            _run([program("postgres"), "--single", "-D", path, "postgres"], input="CREATE DATABASE spektra", **account)
        draft.rename(self.data)


class Valkey:
    """Nothing is saved to disk: it holds only cooldowns, rate limits and queued ids, and the sweep replaces those."""

    def __init__(self, home: Path, sockets: Path) -> None:
        self.url = environment.redis_socket_url(sockets)
        self._logs = home / "logs"
        self._socket = sockets / "valkey.sock"

    def start(self) -> Process:
        command = [str(program("valkey-server")), "--port", "0", "--unixsocket", str(self._socket), "--save", ""]
        self.process = Process("valkey", command, logs=self._logs, cwd=self._socket.parent, **_server_account())
        return _when_ready(self.process, self._ready)

    def _ready(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self._socket)) == 0


@contextmanager
def socket_folder() -> Iterator[Path]:
    with temporary_folder() as folder:
        _give_to_server(folder)
        yield folder


@contextmanager
def throwaway() -> Iterator[dict[str, str]]:
    """An empty data folder and both servers, all removed afterwards. Gives the variables that point at them."""
    with temporary_folder() as home, socket_folder() as sockets:
        postgres, valkey = Postgres(home, sockets, durable=False), Valkey(home, sockets)
        with postgres.start(), valkey.start():
            yield {"SPEKTRA_HOME": str(home), "DATABASE_URL": postgres.url, "REDIS_URL": valkey.url}


def _when_ready(process: Process, ready: Callable[[], bool]) -> Process:
    try:
        process.wait_until(ready)
    except BaseException:
        process.stop()
        raise
    return process


def _server_account() -> dict[str, Any]:
    """Options for `Popen`. PostgreSQL refuses to run as root, and neither server needs our secrets."""
    options: dict[str, Any] = {"env": {"PATH": os.defpath, "LC_ALL": "C"}}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return options


def _give_to_server(folder: Path) -> None:
    account = _server_account()
    if "user" in account:
        os.chown(folder, account["user"], account["group"])


@contextmanager
def _as_server(data: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The path by which a server reaches its data, and the `Popen` options that go with it.

    The server inherits a lock on the folder, so a new one waits here until the last process of the old one has gone.
    Under root it is also given the folder by that descriptor, as its account may not pass through the folders above.
    """
    descriptor = os.open(data, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        path = f"/proc/self/fd/{descriptor}" if os.geteuid() == 0 and sys.platform == "linux" else str(data)
        yield path, {**_server_account(), "cwd": "/", "pass_fds": [descriptor]}
    finally:
        os.close(descriptor)


def _run(command: list[Any], **options: Any) -> None:
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode:
        raise LaunchError(f"Could not create the database: {' '.join(result.stderr.split())}")
