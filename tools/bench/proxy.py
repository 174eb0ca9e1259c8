"""What the proxy costs: its added time before the first token, and other requests' time beside 50 slow streams.

    python -m tools.bench.proxy

starts a site of its own with a mock model, and prints JSON as its last line. `measure` works on any running site
whose model is the given mock.
"""

import json
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from tests.mock_model import MockModel
from tests.site import Site
from tools.bench.caller import Caller

STREAMS = 50
MEMORIES = 50
THINKING_SECONDS = 0.1  # quicker than any hosted model


def measure(url: str, key: str, model: MockModel, *, rounds: int = 60) -> dict[str, float]:
    """Medians, in milliseconds. The site must extract with the built-in extractor, as the mock is scripted in order."""
    with closing(Caller(url, {"Authorization": f"Bearer {key}"})) as caller:
        child = add_child(caller)
        for number in range(MEMORIES):
            caller.send("POST", "/api/memory/add", {"child_id": child, "text": f"Loves bus number {number}"}).read()
        caller.headers["X-Spektra-Child"] = child
        figures = {
            "added_ms_instant_model": added_time(caller, model, thinking=0, rounds=rounds),
            "added_ms": added_time(caller, model, thinking=THINKING_SECONDS, rounds=rounds),
            **beside_slow_streams(caller, model, path=f"/api/children/{child}/context", rounds=rounds),
        }
    return {name: round(value, 1) for name, value in figures.items()}


def added_time(caller: Caller, model: MockModel, *, thinking: float, rounds: int) -> float:
    """Each round asks the model directly and then through the proxy, with a question that is new."""

    def answer(exchange: Any) -> None:
        time.sleep(thinking)
        exchange.say(model.reply)

    added = []
    with closing(Caller(model.url, {})) as direct:
        for number in range(rounds):
            model.will(answer)
            model.will(answer)
            question = f"What should I ask school at meeting {number} of term {thinking}?"
            baseline = time_first_token(direct, question)
            added.append(time_first_token(caller, question) - baseline)
            time.sleep(0.05)  # so that the worker is not still reading this message during the next round
    return statistics.median(added)


def beside_slow_streams(caller: Caller, model: MockModel, *, path: str, rounds: int) -> dict[str, float]:
    """Another request's time alone, and while every stream is open and receiving five words a second."""
    all_open, finished = threading.Barrier(STREAMS + 1, timeout=60), threading.Event()

    def words() -> Iterator[dict[str, str]]:
        yield {"content": "Well"}
        all_open.wait()
        while not finished.wait(0.2):
            yield {"content": " and"}

    def stream(child: str) -> None:
        with closing(Caller(caller.url, caller.headers | {"X-Spektra-Child": child})) as other:
            time_first_token(other, "What should I ask school for?")

    def typical() -> float:
        time.sleep(2)  # for the worker to catch up
        return statistics.median(caller.time("GET", path) for _ in range(rounds))

    children = [add_child(caller) for _ in range(STREAMS)]
    alone = typical()
    for _ in children:
        model.will(lambda exchange: exchange.stream(words()))
    with ThreadPoolExecutor(STREAMS) as threads:
        streams = threads.map(stream, children)
        try:
            all_open.wait()
            beside = typical()
        finally:
            finished.set()
            list(streams)  # raises whatever stopped one of them
    return {"context_ms_alone": alone, "context_ms_beside_50_streams": beside}


def add_child(caller: Caller) -> str:
    return json.load(caller.send("POST", "/api/children", {"name": "Alfie", "consent": True}))["id"]


def time_first_token(caller: Caller, question: str) -> float:
    history = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hello. How can I help?"}]
    body = {"model": "mock", "stream": True, "messages": [*history, {"role": "user", "content": question}]}
    started = time.perf_counter()
    response = caller.send("POST", "/v1/chat/completions", body)
    response.readline()
    elapsed = time.perf_counter() - started
    if b"[DONE]" not in response.read():
        raise RuntimeError("The stream broke off.")
    return elapsed * 1000


def main() -> None:
    with (
        closing(MockModel()) as model,
        Site(SPEKTRA_MODEL="mock", OPENAI_BASE_URL=model.url, SPEKTRA_EXTRACTOR="builtin") as site,
    ):
        print(json.dumps(measure(site.url, site.key(), model)))


if __name__ == "__main__":
    main()
