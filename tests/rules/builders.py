"""Small windows and memories for testing the rules, which need no database."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4

from memories.classifying import describe
from memories.extraction.afterthoughts import look_back
from memories.extraction.types import Known, Person, Proposal, Turn, Window
from memories.extraction.validation import screen
from memories.vocabulary import Category

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)  # a Tuesday
MIA = Person(uuid4(), "Mia Example", "she")
LEO = Person(uuid4(), "Leo", "he")


def finding(labelled, *, days_ago=0):
    """`labelled` is "school: Attends Oakfield"."""
    category, fact = labelled.split(": ", 1)
    return describe(fact, said_at=NOW - timedelta(days=days_ago), category=Category(category))


def memory(labelled, *, days_ago=30):
    found = finding(labelled, days_ago=days_ago)
    return Known(uuid4(), found.category, found.fact, found.status, found.key, found.said_at)


def window(*lines, known=(), **fields):
    """A line that starts "A: " is the assistant's, and one that starts "read: " has been read before."""
    turns = tuple(
        Turn(
            "assistant" if line.startswith("A: ") else "user",
            line.removeprefix("A: ").removeprefix("read: "),
            NOW + timedelta(minutes=minute),
            unread=not line.startswith("read: "),
        )
        for minute, line in enumerate(lines)
    )
    return Window(MIA, turns, known=tuple(map(memory, known)), **fields)


def proposal(labelled, quote, confidence=0.95, **fields):
    category, fact = labelled.split(": ", 1)
    return Proposal(fact, category, quote, confidence, **fields)


def standing(proposals, shown):
    """The findings that are left once the parent's corrections have been heeded."""
    return look_back(screen(proposals, shown)[0], shown)[0]


def outcome(proposed, shown):
    """The one finding, or the reason for the one rejection."""
    findings, rejections = screen([proposed], shown)
    (only,) = [*findings, *(rejection.reason for rejection in rejections)]
    return only
