"""What both systems are asked to do, and how they are timed. This runs in both environments."""

import pickle
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from openai.resources.chat import Completions

RESULTS = 30


@dataclass(frozen=True)
class Fact:
    category: str
    text: str


@dataclass(frozen=True)
class Turn:
    """A parent's message, the fact that the mock model finds in it, and the assistant's reply."""

    message: str
    fact: Fact
    quote: str
    reply: str


@dataclass(frozen=True)
class Child:
    id: UUID
    name: str
    pronouns: str
    facts: Sequence[Fact]
    history: Sequence[Turn] = ()


class Contender(ABC):
    @abstractmethod
    def fill(self, children: Sequence[Child]) -> None:
        """Store each distinct fact once through the system's own code, then copy those rows to the children."""

    @abstractmethod
    def recall(self, child_id: UUID, question: str) -> str:
        """The memories for this question, ready for a prompt."""

    @abstractmethod
    def ingest(self, child_id: UUID, turn: Turn) -> None:
        """Record the turn and learn from it."""

    @abstractmethod
    def count(self, child_id: UUID) -> int:
        """How many memories have been stored for the child."""

    def serve(self) -> None:
        """Answer each call from standard input with its result and its time, less the time in the model's client."""
        waited = _time_the_model()
        calls: Any = sys.stdin.buffer
        answers, sys.stdout = sys.stdout.buffer, sys.stderr  # so that nothing printed can pass for an answer
        while calls.peek(1):
            method, arguments = pickle.load(calls)
            waited.clear()
            start = time.perf_counter()
            result = getattr(self, method)(*arguments)
            pickle.dump((result, time.perf_counter() - start - sum(waited)), answers)
            answers.flush()


def _time_the_model() -> list[float]:
    waited: list[float] = []
    create = Completions.create

    def timed(*arguments: Any, **options: Any) -> Any:
        start = time.perf_counter()
        try:
            return create(*arguments, **options)
        finally:
            waited.append(time.perf_counter() - start)

    Completions.create = timed  # type: ignore[method-assign]
    return waited
