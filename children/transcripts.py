"""Writing down what was said."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction

from children.models import Child, Conversation, Message, Role
from children.prepared import records

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")  # PostgreSQL holds neither a NUL nor half an emoji
TICK = timedelta(microseconds=1)  # between undated turns, so that the later one counts as newer

# One statement, as every chat waits for it. Locking reads a row as it is now, so the wait for the child's lock cannot
# hide a withdrawal of consent or the conversation's deletion. The conflict is a repeated `external_id`.
RECORD = """
    WITH child AS (SELECT consent FROM children_child WHERE id = $1 FOR NO KEY UPDATE),
    thread AS (SELECT consent FROM child, children_conversation AS ours WHERE ours.id = $2 FOR KEY SHARE OF ours)
    INSERT INTO children_message
        (child_id, conversation_id, received_at, role, content, external_id, sent_at, heading, attempts, reading)
    SELECT $1, $2, $4, role, content, external_id, sent_at, '', 0,
        CASE WHEN NOT consent THEN 'withheld' WHEN role = 'user' THEN 'unread' ELSE 'read' END
    FROM thread, json_to_recordset($3) AS (place int, role text, content text, external_id text, sent_at timestamptz)
    ORDER BY place
    ON CONFLICT DO NOTHING RETURNING {columns}
"""


@dataclass(frozen=True)
class Said:
    role: str
    content: str
    sent_at: datetime | None = None
    external_id: str = ""


def record(conversation: Conversation, turns: Sequence[Said], *, now: datetime) -> list[Message]:
    """Store the turns that the conversation does not hold yet, and return them."""
    dated = [
        vars(turn) | {"place": place, "sent_at": min(turn.sent_at or now, now - TICK * (len(turns) - place))}
        for place, turn in enumerate(turns, start=1)
    ]
    as_json = json.dumps(dated, default=str, ensure_ascii=False)
    messages = records(Message, RECORD, conversation.child_id, conversation.pk, as_json, now)
    if not messages:
        Conversation.objects.get(pk=conversation.pk)  # which raises if it has been deleted
    return messages


def record_reply(conversation: Conversation, text: str, *, external_id: str, now: datetime) -> None:
    """Store the assistant's reply. A second try replaces the first, as a short answer is read with its question."""
    if not record(conversation, [Said(Role.ASSISTANT, text, external_id=external_id)], now=now):
        latest = conversation.messages.order_by("-sent_at", "-id").values("pk")[:1]
        Message.objects.filter(pk__in=latest, external_id=external_id).update(content=text)


@transaction.atomic
def standing_conversation(child: Child) -> Conversation:
    """Where turns go that name no conversation."""
    return Child.objects.lock(child.pk).conversations.get_or_create(standing=True)[0]


def storable(text: str) -> str:
    """For text that cannot be refused. An emoji that a stream sent in two halves is put together again."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").replace("\x00", "").strip()
