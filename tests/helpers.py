"""Short ways to set a scene. All of them go through the product's own verbs."""

import json
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from django.db import connection
from django.utils import timezone

from children import registering
from children.transcripts import Said
from memories import chat, classifying, store
from memories.extraction import pipeline
from memories.vocabulary import Category


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def on(day):
    return datetime.fromisoformat(f"{day}T12:00").replace(tzinfo=UTC)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def add_child(owner, name="Mia", pronouns="she", consent=True, family="one", **details):
    return registering.add_child(owner, name=name, pronouns=pronouns, consent=consent, family=family, **details)


def owner_of(child):
    return child.family.user or child.family.api_key


def write(child, text, category=None, at=None, **options):
    """A direct write."""
    by = owner_of(child)
    return store.add(
        child, text, category=category and Category(category), observed_at=at, by=by, now=timezone.now(), **options
    )[0]


def send(conversation, *turns, at=None):
    """Record turns without reading them. A turn is the parent's text, or ("assistant", text)."""
    said = [Said(*(turn if isinstance(turn, tuple) else ("user", turn)), sent_at=at) for turn in turns]
    return chat.receive(conversation, said, now=timezone.now())


def tell(child, *turns, at=None):
    """Record turns in the child's conversation, and run extraction on them as a worker would."""
    conversation = child.conversations.first() or child.conversations.create()
    send(conversation, *turns, at=at)
    pipeline.drain(conversation.pk)
    return conversation


def learn(child, text, category, at=None, **finding):
    """Store `text` as if an extractor had found it in a message. Returns the memory, if it became or confirmed one."""
    (message,) = send(child.conversations.first() or child.conversations.create(), text, at=at)
    found = replace(
        classifying.describe(text, said_at=message.sent_at, category=Category(category)), quote=text, **finding
    )
    store.remember(store.Lesson([message], [found], []), now=timezone.now())
    return message.candidates.get().memory


def facts(child):
    return sorted(child.memories.active().values_list("fact", flat=True))


def extracting(*found, after):
    """An answer for `model.will` that is held back until `after()` has returned."""

    def answer(exchange):
        try:
            after()
        finally:
            connection.close()
        exchange.say(json.dumps({"facts": found}))

    return answer
