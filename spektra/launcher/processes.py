"""Child processes and temporary folders that cannot outlive us, even when we are killed outright."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from spektra.launcher import LaunchError

GRACE_SECONDS = 10
START_SECONDS = 120
MAX_LOG_BYTES = 10_000_000

_STOP = """
kill -s "$2" "$1"
waited=0
while kill -0 "$1" && [ $((waited += 1)) -le 15 ]; do sleep 0.2; done
kill -s KILL -- "-$1"
"""
_REMOVE = f'sleep 1; rm -rf "$1" || {{ sleep {GRACE_SECONDS}; rm -rf "$1"; }}'


class Watchdog:
    """A shell that waits on a pipe from us, and runs its script if the pipe closes because we died."""

    def __init__(self, script: str, *arguments: object) -> None:
        self._shell = subprocess.Popen(
            ["/bin/sh", "-c", f"read _\n{script}", "spektra-watchdog", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def dismiss(self) -> None:
        with self._shell:
            self._shell.kill()


class Process:
    """A child in a session of its own, so that Ctrl-C reaches only us and we choose the order of stopping."""

    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        *,
        logs: Path,
        stop_signal: signal.Signals = signal.SIGTERM,
        **options: Any,
    ) -> None:
        self.name = name
        self.log = logs / f"{name}.log"
        self._stop_signal = stop_signal
        logs.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.log.touch()
        self._log_start = self.log.stat().st_size
        with self.log.open("ab") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **options}
            self.child = subprocess.Popen(command, start_new_session=True, **options)
        self.pid = self.child.pid
        self._watchdog = Watchdog(_STOP, self.pid, stop_signal.name.removeprefix("SIG"))

    @property
    def running(self) -> bool:
        return self.child.poll() is None

    def wait_until(self, ready: Callable[[], object], *, seconds: float = START_SECONDS) -> None:
        deadline = time.monotonic() + seconds
        while not ready():
            if not self.running:
                raise self.failure("stopped while starting")
            if time.monotonic() > deadline:
                raise self.failure(f"was not ready after {seconds:.0f} seconds")
            time.sleep(0.02)

    def output(self) -> str:
        """What this run has logged."""
        with self.log.open("rb") as log:
            log.seek(self._log_start)
            return log.read().decode(errors="replace")

    def failure(self, what: str) -> LaunchError:
        last_line = self.output().strip().rpartition("\n")[2]
        return LaunchError(f"{self.name} {what}; see {self.log}. {last_line}".strip())

    def trim_log(self) -> None:
        # Copied and truncated, not renamed, because the child keeps the file open.
        if self.log.exists() and self.log.stat().st_size > MAX_LOG_BYTES:
            shutil.copyfile(self.log, self.log.with_suffix(".log.1"))
            os.truncate(self.log, 0)
            self._log_start = 0

    def stop(self) -> None:
        stop_together([self])

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def stop_together(processes: Sequence[Process]) -> None:
    """Ask each to stop, give them one grace period between them, then kill whatever is left of their groups."""
    processes = [process for process in processes if process._watchdog._shell.returncode is None]
    for process in processes:
        process.child.send_signal(process._stop_signal)
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.child.wait(max(0, deadline - time.monotonic()))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.child.wait()
        process._watchdog.dismiss()


def output_of(step: str, command: Sequence[str | Path]) -> str:
    """Run a command to its end. Its progress and errors go straight to the terminal."""
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as child:
        watchdog = Watchdog(_STOP, child.pid, "TERM")
        try:
            output, _ = child.communicate()
        finally:
            child.kill()
            watchdog.dismiss()
    if child.returncode:
        raise LaunchError(f"{step} failed.")
    return output


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """A private folder with a short path: a Unix socket's is limited to about 100 bytes, and TMPDIR may be longer."""
    folder = Path(tempfile.mkdtemp(prefix="spektra-", dir="/tmp"))
    watchdog = Watchdog(_REMOVE, folder)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        watchdog.dismiss()
