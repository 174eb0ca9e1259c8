"""Writing down what was said."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from children.models import Child, Conversation, Message, Reading, Role


@dataclass(frozen=True)
class Said:
    role: str
    content: str
    sent_at: datetime | None = None
    external_id: str = ""


@transaction.atomic
def record(conversation: Conversation, turns: Sequence[Said], *, now: datetime) -> list[Message]:
    """Store the turns that the conversation does not hold yet, and return them."""
    child = Child.objects.lock(conversation.child_id)
    # The conversation may have been deleted while this waited for the lock.
    child.conversations.values("pk").get(pk=conversation.pk)
    return Message.objects.bulk_create(
        (
            Message(
                child=child,
                conversation=conversation,
                role=turn.role,
                content=turn.content,
                external_id=turn.external_id,
                sent_at=min(turn.sent_at or now, now),
                received_at=now,
                reading=_first_state(turn, child),
            )
            for turn in _not_yet_stored(conversation, turns)
        ),
        batch_size=1000,
    )


def _first_state(turn: Said, child: Child) -> Reading:
    if not child.consent:
        return Reading.WITHHELD
    return Reading.UNREAD if turn.role == Role.USER else Reading.READ


def _not_yet_stored(conversation: Conversation, turns: Sequence[Said]) -> list[Said]:
    labels = {turn.external_id for turn in turns} - {""}
    seen = set(conversation.messages.filter(external_id__in=labels).values_list("external_id", flat=True))
    fresh = []
    for turn in turns:
        if turn.external_id not in seen:
            fresh.append(turn)
        if turn.external_id:
            seen.add(turn.external_id)
    return fresh
