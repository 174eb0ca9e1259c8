"""Comparing what the site holds with what the families were told. Import this after Django is set up."""

import subprocess
import time
from collections.abc import Iterator, Sequence

from redis import Redis

from children.models import Child, Message, Reading
from memories import tasks
from spektra.launcher.programs import program
from tools.soak.stack import Stack
from tools.soak.traffic import MARK, Story

SETTLE_SECONDS = 240


def settle(*, hurry: bool) -> int:
    """Wait until nothing is unread. Failed windows are retried, as staff would; returns how many messages that took."""
    deadline, retried = time.monotonic() + SETTLE_SECONDS, 0
    unfinished = Message.objects.filter(reading__in=(Reading.UNREAD, Reading.FAILED))
    while unfinished.exists() and time.monotonic() < deadline:
        retried += tasks.retry_failed(unfinished)
        if hurry:
            tasks.sweep.delay()
        time.sleep(2)
    return retried


def breaches(stack: Stack, stories: Sequence[Story]) -> Iterator[str]:
    yield from (f"{name} has died" for name, process in stack.processes.items() if not process.running)
    for story in stories:
        if not story.erased:
            yield from _of_the_living(story)

    dump = subprocess.run([program("pg_dump"), stack.postgres.url], capture_output=True, text=True, check=True).stdout
    held = set(MARK.findall(dump))
    if any(story.name not in held for story in stories if not story.erased):
        yield "the dump lacks a living child, so it proves nothing"
    for story in stories:
        # Not by name: a create that lost its answer and was sent again leaves a second child of the same name.
        if story.erased and (held & story.likes.keys() or Child.objects.filter(pk=story.child_id).exists()):
            yield f"erased child {story.child_id} has left a trace in the database"
    if any(MARK.search(log.read_text(errors="replace")) for log in stack.logs.iterdir()):
        yield "a log holds a family's words"
    if any(MARK.search(text) for text in _everything_in_redis(stack)):
        yield "Redis holds a family's words"


def _of_the_living(story: Story) -> Iterator[str]:
    child = Child.objects.get(pk=story.child_id)
    if sorted(child.messages.values_list("external_id", flat=True)) != sorted(story.accepted):
        yield f"child {child.pk} has lost a message, or has one twice"
    if child.messages.exclude(reading=Reading.READ).exists():
        yield f"child {child.pk} has messages that were never read"
    facts = sorted(child.memories.active().values_list("fact", flat=True))
    if any(f"Loves {like}" in facts for like in story.deleted):
        yield f"child {child.pk} has a deleted fact again"
    elif facts != story.facts:
        yield f"child {child.pk} should have {len(story.facts)} facts, and has {len(facts)}"


def _everything_in_redis(stack: Stack) -> Iterator[str]:
    for database in (0, 1):
        with Redis.from_url(stack.valkey.url, db=database) as redis:
            redis.config_set("rdbcompression", "no")
            yield from (repr((key, redis.dump(key))) for key in redis.scan_iter())
