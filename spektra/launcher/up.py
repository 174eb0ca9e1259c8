"""`spektra up`: start every process in order, restart any that dies, and stop them all together."""

import errno
import http.client
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from urllib.parse import urlsplit

from spektra import checks, environment
from spektra.launcher import LaunchError, roles
from spektra.launcher.claim import claim_home, record
from spektra.launcher.processes import Process, output_of, stop_together
from spektra.launcher.servers import Postgres, Valkey, socket_folder

HOST = "127.0.0.1"
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
MAX_RESTARTS_A_MINUTE = 5
# What a command in a second terminal needs in order to act as the site does. Keys are never written down.
RECORDED = (
    "DATABASE_URL",
    "REDIS_URL",
    "SPEKTRA_URL",
    "SPEKTRA_MODEL",
    "OPENAI_BASE_URL",
    "SPEKTRA_EXTRACTOR",
    "SPEKTRA_COOLDOWN_SECONDS",
)
# The demo prints its passwords, so it must never land in a real site's database or write to real people.
NOT_FOR_THE_DEMO = ("DATABASE_URL", "REDIS_URL", "SPEKTRA_URL", "SPEKTRA_EMAIL_URL", "SPEKTRA_SECRET_KEY")


class Service:
    """A process that is started again when it dies."""

    def __init__(self, start: Callable[[], Process]) -> None:
        self._start = start
        self._deaths: list[float] = []
        self.process = start()

    def keep_alive(self) -> None:
        self.process.trim_log()
        if self.process.running:
            return
        now = time.monotonic()
        self._deaths = [death for death in self._deaths if now - death < 60] + [now]
        if len(self._deaths) > MAX_RESTARTS_A_MINUTE:
            raise self.process.failure("keeps stopping")
        print(f"{self.process.name} stopped and is being restarted; see {self.process.log}", file=sys.stderr)
        self.process.stop()
        self.process = self._start()


def run(port: int, demo: bool) -> None:
    if demo:
        os.environ["SPEKTRA_HOME"] = str(environment.home() / "demo")
        for name in NOT_FOR_THE_DEMO:
            os.environ.pop(name, None)
    checks.require_safe_settings()
    os.umask(0o077)
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
            signal.signal(number, _interrupt)

    with suppress(KeyboardInterrupt), claim_home(), listen(HOST, port) as listener, ExitStack() as cleanup:
        try:
            services = _start(listener, cleanup, demo=demo)
            while True:
                time.sleep(1)
                for service in services:
                    service.keep_alive()
        finally:
            _ignore_stop_signals()


def listen(host: str, port: int) -> socket.socket:
    """Opened before anything slow, so that a busy port is reported at once and cannot be taken meanwhile."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise LaunchError(f"Port {port} is in use. Choose another with --port (or `make run PORT=...`).") from error
        raise LaunchError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error


def _start(listener: socket.socket, cleanup: ExitStack, *, demo: bool) -> list[Service]:
    home, port = environment.home(), listener.getsockname()[1]
    print("Starting Spektra" if (home / "logs").exists() else "Setting up Spektra for the first time", flush=True)
    servers: list[Service] = []
    ours: list[Service] = []
    sockets = cleanup.enter_context(socket_folder())
    # Run last to first: our own processes finish their work while the servers are still there.
    cleanup.callback(lambda: stop_together([service.process for service in servers]))
    cleanup.callback(lambda: stop_together([service.process for service in ours]))

    def start(name: str, role: str, *arguments: object, pass_fds: tuple[int, ...] = ()) -> Process:
        command = roles.command(role, *arguments)
        ours.append(Service(partial(Process, name, command, logs=home / "logs", pass_fds=pass_fds)))
        return ours[-1].process

    available: dict[str, Postgres | Valkey] = {
        "DATABASE_URL": Postgres(home, sockets),
        "REDIS_URL": Valkey(home, sockets),
    }
    embedded = {variable: server for variable, server in available.items() if not os.environ.get(variable)}
    os.environ.update({variable: server.url for variable, server in embedded.items()})
    os.environ["SPEKTRA_URL"] = os.environ.get("SPEKTRA_URL") or f"http://{HOST}:{port}"

    # These two load meanwhile, and begin work when they see the record.
    web = start("web", "web", listener.fileno(), pass_fds=(listener.fileno(),))
    live = start("worker-live", "worker", "live")
    for server in embedded.values():
        servers.append(Service(server.start))
    first_administrator = output_of("Preparing the database", roles.command("prepare"))
    record({name: os.environ[name] for name in RECORDED if name in os.environ})
    web.wait_until(lambda: _is_healthy(port))
    live.wait_until(lambda: roles.WORKER_READY in live.output())
    # No chat waits for these two, so they do not compete with the others for the processor.
    start("worker-bulk", "worker", "bulk")
    start("beat", "beat")
    if demo:
        print("Preparing the demo's invented families", flush=True)
        _announce(output_of("Filling the demo", roles.command("manage", "demo")))
    else:
        _announce(first_administrator)
    return servers + ours


def _is_healthy(port: int) -> bool:
    public = urlsplit(environment.public_url())
    with (
        suppress(OSError, http.client.HTTPException),
        closing(http.client.HTTPConnection(HOST, port, timeout=2)) as site,
    ):
        site.request("GET", "/healthz", headers={"Host": public.netloc, "X-Forwarded-Proto": public.scheme})
        return site.getresponse().status == 200
    return False


def _announce(next_step: str) -> None:
    home, model = environment.home(), os.environ.get("SPEKTRA_MODEL")
    lines = [
        f"Spektra is ready at {environment.public_url()}",
        f"  Extractor: {f'the model {model}' if roles.model_extracts() else 'built-in, on this machine'}",
        f"  Replies:   {f'the model {model}' if model else 'no model named (SPEKTRA_MODEL), so no text is sent out'}",
        f"  Mail:      {'sent by SMTP' if os.environ.get('SPEKTRA_EMAIL_URL') else f'written to {home}/mail'}",
        f"  Data:      {home}",
        *(["", next_step.strip()] if next_step.strip() else []),
        "",
        "Press Ctrl-C to stop.",
    ]
    print("\n".join(lines), flush=True)


def _interrupt(*_: object) -> None:
    _ignore_stop_signals()
    raise KeyboardInterrupt


def _ignore_stop_signals() -> None:
    """A second Ctrl-C must not cut the clean-up short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
