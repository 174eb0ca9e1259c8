"""Everything around the two systems: mem0's environment, the servers, the mock model and the two processes."""

import json
import os
import pickle
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from spektra.launcher import programs
from spektra.launcher.processes import Process, temporary_folder
from spektra.launcher.servers import Postgres, Valkey, socket_folder
from tests.mock_model import MockModel, fact
from tools.bench.peer.contender import Turn
from tools.meaning import minilm

MEM0 = "mem0ai==2.2.1"
SHARED_LIBRARIES = (
    "openai",
    "onnxruntime",
    "tokenizers",
    "huggingface-hub",
    "psycopg",
    "psycopg-binary",
    "psycopg-pool",
)
TOKENIZER = "openai-community/gpt2"
SPEKTRA = [sys.executable, "-m", "spektra"]


class Model(MockModel):
    """Finds the facts of the turns sent since its last answer, in the form that its caller wants."""

    def __init__(self) -> None:
        super().__init__()
        self.unanswered: list[Turn] = []
        self._tokenizer = Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json")).compile()

    def answer(self, exchange: Any) -> None:
        self.requests.append(exchange.body)
        turns, self.unanswered = self.unanswered, []
        if exchange.body["response_format"]["type"] == "json_schema":
            found = {"facts": [fact(turn.fact.text, turn.fact.category, turn.quote) for turn in turns]}
        else:
            found = {"memory": [{"id": str(n), "text": turn.fact.text} for n, turn in enumerate(turns)]}
        exchange.say(json.dumps(found))

    def take_tokens(self) -> list[int]:
        """The size of each prompt since this was last asked, with its schema."""
        requests, self.requests[:] = list(self.requests), []
        texts = [
            "\n".join(
                [*(message["content"] for message in request["messages"]), json.dumps(request["response_format"])]
            )
            for request in requests
        ]
        return [len(self._tokenizer.encode(text).ids) for text in texts]


class Remote:
    """A `Contender` in a process of its own."""

    def __init__(self, process: subprocess.Popen) -> None:
        self._process: Any = process

    def call(self, method: str, *arguments: object) -> tuple[Any, float]:
        pickle.dump((method, arguments), self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


@dataclass(frozen=True)
class Stage:
    systems: dict[str, Remote]
    model: Model
    variables: dict[str, str]

    def worker(self, *, cooldown: float) -> Process:
        variables = self.variables | {"SPEKTRA_COOLDOWN_SECONDS": str(cooldown)}
        worker = Process("worker", [*SPEKTRA, "worker"], logs=Path(variables["SPEKTRA_HOME"]), env=variables)
        worker.wait_until(lambda: "Worker is ready" in worker.output())
        return worker


@contextmanager
def stage(*, durable: bool) -> Iterator[Stage]:
    cache = programs.cache() / "bench-peer"
    python = _install_mem0(cache / "mem0")
    # Both systems use this PostgreSQL: the launcher's own, in a copy that also has pgvector.
    os.environ["SPEKTRA_CACHE"] = str(cache)
    programs.PACKAGES.append("pgvector")
    with ExitStack() as stack:
        home, sockets = stack.enter_context(temporary_folder()), stack.enter_context(socket_folder())
        postgres, valkey, model = Postgres(home, sockets, durable=durable), Valkey(home, sockets), Model()
        stack.callback(model.close)
        stack.enter_context(postgres.start())
        stack.enter_context(valkey.start())
        # Nothing else is inherited: a stray key or address would send the turns to a real model.
        variables = {
            "PATH": os.defpath,
            "HOME": str(home),
            "DATABASE_URL": postgres.url,
            "REDIS_URL": valkey.url,
            "OPENAI_BASE_URL": model.url,
            "OPENAI_API_KEY": "none",
            "DJANGO_SETTINGS_MODULE": "spektra.settings",
            "SPEKTRA_HOME": str(home),
            "SPEKTRA_SECRET_KEY": os.urandom(32).hex(),
            "SPEKTRA_MODEL": "mock",
            "SPEKTRA_COOLDOWN_SECONDS": "0",
            "SPEKTRA_ROLE": "worker",
            "MEM0_TELEMETRY": "False",
            "MEM0_HISTORY": str(home / "history.db") if durable else ":memory:",
            "MINILM": str(minilm.fetch()),
        }
        subprocess.run([*SPEKTRA, "manage", "migrate", "--verbosity=0"], env=variables, check=True)

        def start(python: object, module: str) -> Remote:
            command = [str(python), "-m", f"tools.bench.peer.{module}"]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables)
            return Remote(stack.enter_context(process))

        yield Stage({"mem0": start(python, "theirs"), "Spektra": start(sys.executable, "ours")}, model, variables)


def _install_mem0(folder: Path) -> Path:
    """With the same versions of the libraries that both use."""
    python, record = folder / "bin" / "python", folder / "installed"
    wanted = [MEM0, *(f"{name}=={version(name)}" for name in SHARED_LIBRARIES)]
    if not record.exists() or record.read_text().split() != wanted:
        print(f"Installing {MEM0} into {folder}", flush=True)
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *wanted], check=True)
        record.write_text("\n".join(wanted))
    return python
