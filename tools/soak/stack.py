"""Two web servers, two workers and beat, started as in production, on servers of their own."""

import json
import os
import re
import secrets
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spektra.launcher import roles
from spektra.launcher.processes import Process, output_of, stop_together, temporary_folder
from spektra.launcher.servers import Postgres, Valkey, socket_folder
from tests.mock_model import MockModel, fact

MODEL_TIMEOUT = 2


class FickleModel(MockModel):
    """Finds every "loves X" in the window, context included, as a careless model would. `mood` makes it fail."""

    mood = "well"

    def answer(self, exchange: Any) -> None:
        if self.mood == "down":
            exchange.send(503, {"error": {"message": "Down"}})
        elif self.mood == "rubbish":
            exchange.say('{"facts": [{"fact": "Lov', "length")
        elif self.mood == "hanging":
            time.sleep(MODEL_TIMEOUT + 1)
        else:
            likes = re.findall(r"loves (\w+)", exchange.body["messages"][-1]["content"])
            exchange.say(json.dumps({"facts": [fact(f"Loves {x}", "preference", f"loves {x}") for x in likes]}))


class Stack:
    def __init__(self, home: Path, sockets: Path) -> None:
        self.logs = home / "logs"
        self.postgres, self.valkey, self.model = Postgres(home, sockets), Valkey(home, sockets), FickleModel()
        self.ports = [_free_port(), _free_port()]
        self.commands = {
            **{f"web-{n}": ["web", "--port", str(port), "--processes", "1"] for n, port in enumerate(self.ports)},
            **{f"worker-{n}": ["worker", "--threads", "3"] for n in range(2)},
            "beat": ["beat"],
        }
        self.processes: dict[str, Process] = {}
        self.variables = {
            "SPEKTRA_HOME": str(home),
            "SPEKTRA_URL": f"http://127.0.0.1:{self.ports[0]}",
            "SPEKTRA_SECRET_KEY": secrets.token_urlsafe(48),
            "DATABASE_URL": self.postgres.url,
            "REDIS_URL": self.valkey.url,
            "SPEKTRA_MODEL": "mock",
            "SPEKTRA_EXTRACTOR": "",
            "SPEKTRA_MODEL_TIMEOUT": str(MODEL_TIMEOUT),
            "SPEKTRA_COOLDOWN_SECONDS": "1",
            "OPENAI_BASE_URL": self.model.url,
            "OPENAI_API_KEY": "none",
        }

    def start(self, name: str) -> None:
        if name in ("postgres", "valkey"):
            self.processes[name] = getattr(self, name).start()
        else:
            command = [sys.executable, "-m", "spektra", *self.commands[name]]
            self.processes[name] = Process(name, command, logs=self.logs)

    def wait_for(self, name: str) -> None:
        process = self.processes[name]
        process.wait_until(lambda: "is ready" in process.output())


@contextmanager
def running() -> Iterator[Stack]:
    """Also points this process's environment at the stack, so that Django can be set up on it afterwards."""
    with temporary_folder() as home, socket_folder() as sockets:
        stack = Stack(home, sockets)
        os.environ.update(stack.variables)
        try:
            stack.start("postgres")
            stack.start("valkey")
            output_of("Preparing the database", roles.command("prepare"))
            for name in stack.commands:
                stack.start(name)
            for name in stack.commands:
                stack.wait_for(name)
            yield stack
        finally:
            stop_together([stack.processes[name] for name in stack.commands if name in stack.processes])
            stop_together(list(stack.processes.values()))
            stack.model.close()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
