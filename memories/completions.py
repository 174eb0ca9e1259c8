"""Asking the model for a reply, and following OpenAI's wire format just far enough to know what it said."""

import json
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import connection

END_OF_EVENT = re.compile(rb"(?<=\n\n)|(?<=\n\r\n)")
DONE = b"[DONE]"
PASSED_HEADERS = ("retry-after", "retry-after-ms", "x-request-id", "x-should-retry")
# Providers quote the operator's key, account and addresses in their errors.
OPERATOR_DETAILS = r"https?://\S+|\b(?:sk|org|proj)[-_][\w*-]{6,}"
BROKE_OFF = "The model could not be reached, or broke off."


@dataclass(frozen=True)
class Piece:
    """One server-sent event, or a whole unstreamed answer: its bytes, and the reply's text within them."""

    raw: bytes
    text: str = ""


class ModelError(Exception):
    """The model gave no reply, or broke off. `body` has OpenAI's shape, and nothing of the operator's in it."""

    def __init__(self, status: int, message: str, *, reported: Any = None, headers: Mapping[str, str] = {}) -> None:
        super().__init__(status)
        error = {"message": message, "type": "upstream_error", "param": None, "code": None}
        reported = {"message": reported} if isinstance(reported, str) else _object(reported)
        error |= {name: _discreet(reported[name]) for name in error if isinstance(reported.get(name), str)}
        self.status, self.body, self.headers = status, {"error": error}, headers


class Answer:
    """The model's answer to one request, which is sent as soon as this is made."""

    def __init__(self, request: dict[str, Any], *, caller_left: Callable[[], bool]) -> None:
        from memories import llm  # a site with no model never loads the SDK

        self._call = llm.Call(request, caller_left=caller_left)
        self.streamed = False
        self.headers: dict[str, str] = {}

    def wait(self) -> None:
        """Return once the model has begun to answer, or raise `ModelError`."""
        if not connection.in_atomic_block:
            connection.close()  # A slow model must not hold one of the few.
        with self._hanging_up_on_failure():
            head = self._call.head()
            self.streamed = "text/event-stream" in head.headers.get("content-type", "")
            self.headers = {name: head.headers[name] for name in PASSED_HEADERS if name in head.headers}
            if head.status >= 300:
                raise _refusal(head.status, _parsed(b"".join(self._call.body())), self.headers)

    def pieces(self, *, keep: Callable[[str], None]) -> Generator[Piece, None, None]:
        """The answer as it arrives. `keep` is given the reply if it is whole, and is not a call for a tool.

        That happens before the last piece is handed on, so the reply is on record before the parent can respond to it.
        """
        said: list[str] = []
        finished = wants_tool = False
        with closing(self), self._hanging_up_on_failure():
            for raw, data in _events(self._call.body()) if self.streamed else _whole(self._call.body()):
                choice = _first_choice(data)
                message = _object(choice.get("delta") or choice.get("message"))
                said.append(text_of(message.get("content") or message.get("refusal")))
                wants_tool |= bool(message.get("tool_calls") or message.get("function_call"))
                if not self.streamed and not choice:
                    raise ModelError(502, "The model's answer was not a chat completion.")
                if not finished and (choice.get("finish_reason") or data == DONE or not self.streamed):
                    finished = True
                    if not wants_tool:
                        keep("".join(said))
                yield Piece(raw, said[-1])
        if not finished:
            raise ModelError(502, BROKE_OFF)

    def close(self) -> None:
        self._call.close()

    @contextmanager
    def _hanging_up_on_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.close()
            if isinstance(error, ConnectionAbortedError):
                raise ModelError(499, "The caller left.") from None
            if isinstance(error, TimeoutError):
                raise ModelError(504, "The model took too long.") from None
            raise ModelError(502, BROKE_OFF) from None


def text_of(content: Any) -> str:
    """The words in a message's content, which is a string or a list of parts."""
    if isinstance(content, list):
        texts = (_object(part).get("text") for part in content)
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def _events(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Each whole event with its data. Half an event is held back, so that an error can follow a break."""
    pending = b""
    for chunk in chunks:
        *whole, pending = END_OF_EVENT.split(pending + chunk)
        yield from ((event, _data_in(event)) for event in whole)
    if _data_in(pending) == DONE:
        yield pending, DONE


def _whole(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
    body = b"".join(chunks)
    yield body, body


def _data_in(event: bytes) -> bytes:
    return b"\n".join(line[5:].strip() for line in event.splitlines() if line.startswith(b"data:"))


def _first_choice(data: bytes) -> dict[str, Any]:
    completion = _parsed(data)
    if completion.get("error"):
        raise ModelError(502, BROKE_OFF, reported=completion["error"])
    choices = completion.get("choices")
    candidates = map(_object, choices if isinstance(choices, list) else [])
    return next((choice for choice in candidates if not choice.get("index")), {})


def _refusal(status: int, body: dict[str, Any], headers: Mapping[str, str]) -> ModelError:
    if status in (401, 403):
        return ModelError(status, "The model's provider refused this site's own key. Your Spektra key is fine.")
    message = f"The model's provider answered with status {status}."
    return ModelError(
        status if 400 <= status < 600 else 502, message, reported=body.get("error", body), headers=headers
    )


def _discreet(text: str) -> str:
    secrets = [re.escape(secret) for secret in (settings.MODEL_KEY, settings.MODEL_HOST) if secret]
    return re.sub("|".join([OPERATOR_DETAILS, *secrets]), "[hidden]", text)


def _parsed(data: bytes) -> dict[str, Any]:
    try:
        return _object(json.loads(data, strict=False))
    except (ValueError, RecursionError):
        return {}


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
