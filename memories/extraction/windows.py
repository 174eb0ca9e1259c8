"""Choosing the next few messages to read, and what an extractor is shown with them."""

from datetime import UTC, datetime
from itertools import takewhile
from uuid import UUID

from django.db.models import QuerySet

from children.models import Child, Conversation, Document, Message, Reading, Role, Thread
from children.prepared import prepared, records
from memories import recall
from memories.extraction.types import Person, Turn, Window
from memories.language import attribution
from memories.vocabulary import ContentType

SIZE = 10
AHEAD = 5  # passages of a document: enough to keep its readers busy while a window is stored
MAX_UNREAD_CHARACTERS = 8_000  # unless one message alone is longer
MAX_CONTEXT_CHARACTERS = 1_500  # of each message that is shown only as context
NEVER = datetime.min.replace(tzinfo=UTC)

# What was read before a deletion ($2) is not shown again: it might undo it.
AROUND_THE_OLDEST_UNREAD = f"""
    WITH oldest AS (
        SELECT sent_at, id FROM children_message WHERE {{thread}} = $1 AND reading = 'unread'
        ORDER BY sent_at, id LIMIT 1
    ), shown AS NOT MATERIALIZED (
        SELECT {{columns}} FROM children_message
        WHERE {{thread}} = $1 AND (reading = 'unread' OR reading = 'read' AND least(sent_at, received_at) > $2)
    )
    (SELECT * FROM shown WHERE (sent_at, id) < (TABLE oldest) ORDER BY sent_at DESC, id DESC LIMIT {SIZE - 1})
    UNION ALL
    (SELECT * FROM shown WHERE (sent_at, id) >= (TABLE oldest) ORDER BY sent_at, id LIMIT {SIZE - 1})
    ORDER BY sent_at, id
"""


def next_messages(thread: Thread) -> list[Message]:
    """The oldest unread messages, filled up with earlier ones for context. Empty when all have been read.

    One place is always left for the message before: the first may be a short answer that needs its question.
    """
    sql = sql_for(thread, AROUND_THE_OLDEST_UNREAD)
    near = records(Message, sql, thread.pk, thread.child.last_deletion_at or NEVER)
    earlier = list(takewhile(lambda message: message.reading != Reading.UNREAD, near))
    messages = near[len(earlier) :]
    while len(messages) > 1 and (messages[-1].reading != Reading.UNREAD or _too_long(messages)):
        messages.pop()
    if isinstance(thread, Conversation):
        return [*earlier, *messages][-SIZE:]
    for message in messages:
        message.document = thread  # so that it is not fetched for each
    return messages


def sql_for(thread: Thread, sql: str) -> str:
    """Name the column that ties a message to this kind of thread, wherever the statement says `{thread}`."""
    return sql.replace("{thread}", "conversation_id" if isinstance(thread, Conversation) else "document_id")


def window_of(messages: list[Message], thread: Thread) -> Window:
    child = thread.child
    turns = tuple(_turn(message) for message in messages)
    new_text = " ".join(turn.text for turn in turns if turn.unread)
    person = _person(child)
    siblings = tuple(_person(sibling) for sibling in _children_of(child.family_id) if sibling != child)
    if isinstance(thread, Document) and thread.other_name and not attribution.named(thread.other_name, siblings):
        person = Person(child.pk, thread.other_name)  # Edward may be their Teddy: the parent will be asked
    return Window(
        child=person,
        turns=turns,
        siblings=siblings,
        known=recall.relevant_to(new_text, child=child, after=[message.pk for message in messages]),
        content_type=ContentType(thread.content_type),
        ahead=tuple(map(_turn, _after(messages[-1].pk, thread.pk))) if isinstance(thread, Document) else (),
    )


@prepared
def _children_of(family_id: UUID) -> QuerySet[Child]:
    return Child.objects.filter(family=family_id)


@prepared
def _after(passage_id: int, document_id: UUID) -> QuerySet[Message]:
    unread = Message.objects.filter(document=document_id, reading=Reading.UNREAD)
    return unread.filter(pk__gt=passage_id).order_by("pk")[:AHEAD]


def _too_long(messages: list[Message]) -> bool:
    return sum(len(m.content) for m in messages if m.reading == Reading.UNREAD) > MAX_UNREAD_CHARACTERS


def _turn(message: Message) -> Turn:
    unread = message.reading == Reading.UNREAD
    return Turn(
        role="user" if message.role == Role.USER else "assistant",
        text=message.content if unread else message.content[-MAX_CONTEXT_CHARACTERS:],
        said_at=message.sent_at,
        unread=unread,
        heading=message.heading,
    )


def _person(child: Child) -> Person:
    return Person(child.pk, child.name, child.pronouns, child.date_of_birth)
