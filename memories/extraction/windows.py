"""Choosing the next few messages to read, and what an extractor is shown with them."""

from django.db.models import Q, QuerySet

from children.models import Child, Conversation, Message, Reading, Role, Thread
from memories import recall
from memories.extraction.types import Person, Turn, Window
from memories.vocabulary import ContentType

SIZE = 10
MAX_UNREAD_CHARACTERS = 8_000  # unless one message alone is longer
MAX_CONTEXT_CHARACTERS = 1_500  # of each message that is shown only as context


def next_messages(thread: Thread) -> list[Message]:
    """The oldest unread messages, filled up with earlier ones for context. Empty when all have been read."""
    first = thread.messages.filter(reading=Reading.UNREAD).order_by("sent_at", "id").first()
    if first is None:
        return []
    shown = _fit_to_show(thread)
    after = shown.filter(Q(sent_at__gt=first.sent_at) | Q(pk__gt=first.pk), sent_at__gte=first.sent_at)
    before = shown.filter(Q(sent_at__lt=first.sent_at) | Q(pk__lt=first.pk), sent_at__lte=first.sent_at)

    # One place is kept for the message before: the first may be a short answer that needs its question.
    messages = [first, *after.order_by("sent_at", "id")[: SIZE - 2]]
    while len(messages) > 1 and (messages[-1].reading != Reading.UNREAD or _too_long(messages)):
        messages.pop()
    room = SIZE - len(messages) if isinstance(thread, Conversation) else 0
    return [*reversed(list(before.order_by("-sent_at", "-id")[:room])), *messages]


def window_of(messages: list[Message], thread: Thread) -> Window:
    child = thread.child
    turns = tuple(_turn(message) for message in messages)
    new_text = " ".join(turn.text for turn in turns if turn.unread)
    return Window(
        child=_person(child),
        turns=turns,
        siblings=tuple(_person(sibling) for sibling in child.siblings),
        known=recall.relevant_to(new_text, child=child),
        content_type=ContentType(thread.content_type),
    )


def _fit_to_show(thread: Thread) -> QuerySet[Message]:
    """Unread messages, and read ones unless they are from before a deletion, which they might undo."""
    context = Q(reading=Reading.READ)
    if deleted_at := thread.child.last_deletion_at:
        context &= Q(sent_at__gt=deleted_at, received_at__gt=deleted_at)
    return thread.messages.filter(context | Q(reading=Reading.UNREAD))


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
