"""Short ways to set a scene. All of them go through the product's own verbs."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from children import registering
from children.transcripts import Said
from memories import chat, store
from memories.extraction import pipeline


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def on(day):
    return datetime.fromisoformat(f"{day}T12:00").replace(tzinfo=UTC)


def add_child(owner, name="Mia", pronouns="she", consent=True, family="one", **details):
    return registering.add_child(owner, name=name, pronouns=pronouns, consent=consent, family=family, **details)


def owner_of(child):
    return child.family.user or child.family.api_key


def write(child, text, category=None, at=None, **options):
    """A direct write."""
    by = owner_of(child)
    return store.add(child, text, category=category, observed_at=at, by=by, now=timezone.now(), **options)[0]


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


def facts(child):
    return sorted(child.memories.active().values_list("fact", flat=True))
