"""What only a real server shows: the official client, sockets that close, and connections that are held."""

import http.client
import json
import queue
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai
import pytest

from tests.api.wire import chunk, user, wait_until_read

GUIDE = Path(__file__).parents[2] / "docs" / "integration.md"


@pytest.fixture
def client(live, live_child):
    with openai.OpenAI(
        base_url=f"{live.url}/v1", api_key=live.secret, default_headers={"X-Spektra-Child": live_child}
    ) as client:
        yield client


def said_to(live, child):
    (conversation,) = live.api.get(f"/api/children/{child}/conversations").json()["results"]
    messages = live.api.get(f"/api/conversations/{conversation['id']}/messages").json()["results"]
    return [message["content"] for message in reversed(messages)]


@pytest.fixture
def send(live):
    """Send a request, and give back the connection without reading from it."""
    connection = http.client.HTTPConnection(live.url.removeprefix("http://"), timeout=30)

    def send(method, path, body, **headers):
        connection.request(method, path, body, live.headers | {"Content-Type": "application/json"} | headers)
        return connection

    yield send
    connection.close()


def test_a_fact_from_one_conversation_reaches_the_prompt_of_the_next(live, live_child, client):
    first = client.chat.completions.with_raw_response.create(model="any", messages=[user("Alfie has dyslexia.")])
    assert first.parse().choices[0].message.content == live.model.reply
    wait_until_read(live.api, first.headers["X-Spektra-Conversation"])

    other = {"X-Spektra-Conversation": live.api.post(f"/api/children/{live_child}/conversations").json()["id"]}
    stream = client.chat.completions.create(model="any", messages=[user("Hello")], stream=True, extra_headers=other)
    assert "".join(piece.choices[0].delta.content or "" for piece in stream) == live.model.reply
    assert live.model.last_prompt == "CHILD CONTEXT:\nDIAGNOSIS: Has dyslexia\nHello"


def test_the_official_client_retries_and_calls_a_tool_in_one_recorded_turn(live, live_child, client):
    live.model.will(lambda exchange: exchange.send(500, {}, headers=[("Retry-After-Ms", "1")]))
    live.model.will_call("term_dates", {"school": "Oakfield"})
    options = {"model": "any", "tools": [{"type": "function", "function": {"name": "term_dates"}}]}
    question = user("When is half term?")
    message = client.chat.completions.create(messages=[question], **options).choices[0].message
    (call,) = message.tool_calls
    assert json.loads(call.function.arguments) == {"school": "Oakfield"}
    result = {"role": "tool", "tool_call_id": call.id, "content": "26 October"}
    client.chat.completions.create(messages=[question, message, result], **options)
    assert live.model.requests[-1]["messages"][-1] == result
    assert said_to(live, live_child) == ["When is half term?", live.model.reply]


def test_the_official_client_raises_when_a_stream_breaks(live, client):
    live.model.will_send(chunk("Half"), then="drop")
    stream = client.chat.completions.create(model="any", messages=[user("Hello")], stream=True)
    assert next(stream).choices[0].delta.content == "Half"
    with pytest.raises(openai.APIError, match="broke off"):
        next(stream)


@pytest.mark.parametrize("route", ["proxy", "reply"])
@pytest.mark.parametrize("begun", [False, True])
def test_a_client_that_leaves_stops_even_a_silent_model(live, live_child, send, route, begun):
    news = queue.SimpleQueue()

    def fall_silent(exchange):
        if begun:
            exchange.begin_stream()
            exchange.chunk(chunk("Half"))
        news.put("asked")
        news.put(exchange.is_hung_up_on(within=10))

    live.model.will(fall_silent)
    if route == "proxy":
        path, body = "/v1/chat/completions", {"messages": [user("Hello")], "stream": begun}
    else:
        conversation = live.api.post(f"/api/children/{live_child}/conversations").json()["id"]
        path, body = f"/api/conversations/{conversation}/reply", {"content": "Hello"}
    connection = send("POST", path, json.dumps(body), **{"X-Spektra-Child": live_child})
    assert news.get(timeout=20) == "asked"
    if begun:
        assert b"Half" in connection.getresponse().readline()
    connection.close()
    assert news.get(timeout=20) is True
    assert said_to(live, live_child) == ["Hello"]


def test_fifty_waiting_requests_leave_the_database_free(live, live_child, client):
    """The web processes have 16 connections between them, so fifty could not all be waiting if each held one."""
    all_waiting, released = threading.Barrier(51, timeout=60), threading.Event()
    opening = threading.Semaphore(10)

    def held():
        opening.release()
        yield {"content": "Hello"}
        all_waiting.wait()
        released.wait(60)

    def ask(child):
        opening.acquire(timeout=60)
        headers = {"X-Spektra-Child": child}
        stream = client.chat.completions.create(model="any", messages=[user("Hi")], stream=True, extra_headers=headers)
        return "".join(piece.choices[0].delta.content or "" for piece in stream)

    others = [live.api.post("/api/children", json={"name": "Sam", "consent": True}).json()["id"] for _ in range(15)]
    for _ in range(50):
        live.model.will(lambda exchange: exchange.stream(held()))
    with ThreadPoolExecutor(50) as threads:
        answers = threads.map(ask, [live_child] * 5 + others * 3)
        try:
            all_waiting.wait()
            assert live.api.get(f"/api/children/{live_child}/context").status_code == 200
        finally:
            released.set()
        assert list(answers) == ["Hello"] * 50
    assert said_to(live, live_child) == ["Hi", "Hello"]  # five tries at one turn, at the same moment


def test_a_chunked_body_is_read(live_child, send):
    response = send("PATCH", f"/api/children/{live_child}", iter([b'{"consent"', b": false}"])).getresponse()
    assert json.load(response)["consent"] is False


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_sends_all_of_an_oversized_body_before_listening_is_told_why(send, chunked):
    body = b" " * 20 * 2**20
    response = send("POST", "/api/children", iter([body]) if chunked else body).getresponse()
    assert (response.status, json.load(response)["code"]) == (413, "too_large")


def test_a_body_announced_as_oversized_is_refused_without_waiting_for_it(send):
    response = send("POST", "/api/children", b"", **{"Content-Length": str(20 * 2**20)}).getresponse()
    assert (response.status, json.load(response)["code"]) == (413, "too_large")


def test_the_examples_in_the_guide_print_what_it_says(live):
    def blocks(language):
        return re.findall(rf"```{language}\n(.*?)```", GUIDE.read_text(), re.DOTALL)

    program = "\n".join(blocks("python")).replace("http://127.0.0.1:8000", live.url)
    script = "\n".join(['spektra() { "$0" -m spektra "$@"; }', *blocks("sh"), '"$0" -c "$1"'])
    run = subprocess.run(
        ["sh", "-ec", script, sys.executable, program],
        env=live.environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    assert run.stdout.replace(live.model.reply + "\n", "") == "".join(blocks("text"))
    assert "Has dyslexia" in live.model.last_prompt
