"""Invented families who chat, delete and erase, and who note what the site told them that it had done."""

import json
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.client import HTTPConnection, HTTPException
from random import Random
from typing import Any

MESSAGES_PER_FAMILY = 25
PATIENCE_SECONDS = 60
# Every name and liking is a made-up word of this shape, so that a trace of it can be found anywhere.
MARK = re.compile(r"zq[a-z]{10}k")


@dataclass
class Story:
    """What must be true of one child when the dust has settled."""

    name: str
    child_id: str = ""
    accepted: set[str] = field(default_factory=set)
    likes: dict[str, dict[str, str]] = field(default_factory=dict)  # each with the message that first told of it
    deleted: set[str] = field(default_factory=set)
    erased: bool = False

    @property
    def facts(self) -> list[str]:
        return sorted(f"Loves {like}" for like in self.likes.keys() - self.deleted)


class Client:
    """Like a well-behaved program, it sends a request again until some server has answered it."""

    def __init__(self, ports: list[int], key: str, *, seed: int, pause: float) -> None:
        self.ports, self.random, self.pause = ports, Random(seed), pause
        self.headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self.stories: list[Story] = []
        self.answers: Counter[int | str] = Counter()

    def live_one_family(self) -> None:
        story = Story(self.mark())
        self.stories.append(story)
        story.child_id = self.call("POST", "/api/children", {"name": story.name, "consent": True})["id"]
        child = f"/api/children/{story.child_id}"
        inboxes = [f"/api/conversations/{self.call('POST', f'{child}/conversations', {})['id']}/messages" for _ in "ab"]
        while len(story.accepted) < MESSAGES_PER_FAMILY:
            inbox, roll = self.random.choice(inboxes), self.random.random()
            kept = sorted(story.likes.keys() - story.deleted)
            if roll < 0.1:
                self.delete_and_resend(story, child, inbox)
            else:
                like = self.random.choice(kept) if kept and roll < 0.3 else self.mark()
                message = {"role": "user", "content": f"She loves {like}", "sent_at": datetime.now(UTC).isoformat()}
                story.likes.setdefault(like, message)
                self.send(story, inbox, message)
        if self.random.random() < 0.2:
            self.call("DELETE", child, also_fine=404)  # the first try may have worked and lost its answer
            story.erased = True

    def delete_and_resend(self, story: Story, child: str, inbox: str) -> None:
        if memories := self.call("GET", f"{child}/memories")["results"]:
            memory = self.random.choice(memories)
            like = memory["fact"].split()[-1]
            self.call("DELETE", f"{child}/memories/{memory['id']}")
            story.deleted.add(like)
            self.send(story, inbox, story.likes[like])

    def send(self, story: Story, inbox: str, message: dict[str, str]) -> None:
        external_id = str(len(story.accepted))
        self.call("POST", inbox, {"messages": [message | {"external_id": external_id}]})
        story.accepted.add(external_id)
        time.sleep(self.pause)

    def call(self, method: str, path: str, body: Any = None, *, also_fine: int = 0) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            connection = HTTPConnection("127.0.0.1", self.random.choice(self.ports), timeout=30)
            try:
                connection.request(method, path, None if body is None else json.dumps(body), self.headers)
                response = connection.getresponse()
                status, content = response.status, response.read()
            except (OSError, HTTPException):
                self.answers["none"] += 1
            else:
                self.answers[status] += 1
                if status < 300 or status == also_fine:
                    return json.loads(content or "null")
                if status < 500:
                    raise RuntimeError(f"{method} {path} was refused: {status} {content!r}")
            finally:
                connection.close()
            time.sleep(0.2)
        raise TimeoutError(f"{method} {path} had no answer for {PATIENCE_SECONDS} seconds")

    def mark(self) -> str:
        syllables = (self.random.choice("bdfgklmnprtvz") + self.random.choice("aiou") for _ in range(5))
        return f"zq{''.join(syllables)}k"
