"""Building and reading what goes over the wire, and what it leaves behind."""

import json

from tests.helpers import send, wait_for


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


def chunk(content=None, finish_reason=None):
    choice = {"index": 0, "delta": {"content": content}, "finish_reason": finish_reason}
    return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()


DONE = b"data: [DONE]\n\n"


def events(response):
    lines = response.getvalue().decode().split("\n\n")[:-1]
    return [line[6:] if line == "data: [DONE]" else json.loads(line.removeprefix("data: ")) for line in lines]


def post_json(client, path, body, **headers):
    """DRF's test client cannot send half an emoji."""
    return client.post(path, json.dumps(body), content_type="application/json", headers=headers)


def transcript(child):
    return list(child.messages.order_by("id").values_list("role", "content"))


def waiting(child, fact):
    """A candidate that waits for the parent."""
    (origin,) = send(child.conversations.first() or child.conversations.create(), fact)
    kinds = {"category": "FACT", "memory_category": "preference", "status": "current", "reason": "unsure"}
    return child.candidates.create(origin=origin, decision="waiting", fact=fact, quote=fact, confidence=0.5, **kinds)


def wait_until_read(api, conversation):
    wait_for(lambda: not api.get(f"/api/conversations/{conversation}").json()["unread"], seconds=60)
