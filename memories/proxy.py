"""Giving someone else's chatbot a memory: add the context, pass the request on, and record the turn.

A chat client sends its whole history with every request, and sends a request again when it retries or has run a tool.
Only the last user message can be new. It is labelled with a digest of the history that led to it, which is the same
across retries and tool rounds, and differs when the parent says the same words further on in the chat.
"""

import hashlib
import json
from collections.abc import Callable, Generator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from children import transcripts
from children.errors import BadValueError
from children.models import Child, Conversation, Message, Role
from children.models.threads import MAX_MESSAGE_LENGTH
from children.prepared import prepared
from children.transcripts import Said
from memories import chat, recall
from memories.completions import Answer, Piece, text_of

RETRIES_END_AFTER = timedelta(minutes=10)
INSTRUCTIONS = ("system", "developer")


@dataclass(frozen=True)
class Turn:
    """The last thing that the parent said in a request."""

    text: str
    label: str
    text_before: str | None  # what the parent said before it, unless it opens the chat
    in_tool_round: bool
    already_answered: bool

    @property
    def reply_label(self) -> str:
        return f"{self.label}:reply"

    @property
    def is_recorded(self) -> bool:
        return bool(self.text) and not self.already_answered


def forward(
    request: dict[str, Any], conversation: Conversation, *, now: datetime, caller_left: Callable[[], bool]
) -> tuple[Answer, Generator[Piece, None, None]]:
    """Send a chat completion to the model with the child's context. Returns once the model has begun to answer."""
    child, turn = conversation.child, last_turn(request["messages"])
    context = "" if why_not_remembered(child) else recall.context_for(child, question=turn.text, now=now).text
    outgoing = request | {"messages": chat.with_context(request["messages"], context)}
    if request.get("store"):
        outgoing.pop("metadata", None)  # It labels a stored completion, and nothing is stored.

    answer = Answer(outgoing, caller_left=caller_left)
    try:
        # While the model is thinking, so that the caller does not wait for both.
        label = _record(turn, conversation, now=now) if turn.is_recorded else None
        answer.wait()
    except BaseException:
        answer.close()
        raise
    keep = partial(chat.keep_reply, conversation, external_id=label) if label else lambda _: None
    return answer, answer.pieces(keep=keep)


def why_not_remembered(child: Child) -> str:
    """Why no memories may go to the model for this child. Empty if they may."""
    if not child.consent:
        return "no_consent"
    if child.restricted:
        return "restricted"
    return "consent_outdated" if child.consent_outdated else ""


def last_turn(messages: list[dict[str, Any]]) -> Turn:
    # A system prompt often holds the time, and so differs from one try to the next.
    history = [message for message in messages if message["role"] not in INSTRUCTIONS]
    spoken = [index for index, message in enumerate(history) if message["role"] == Role.USER]
    end = spoken[-1] + 1 if spoken else 0
    before, after = history[:end], history[end:]
    text = transcripts.storable(text_of(before[-1].get("content"))) if before else ""
    if len(text) > MAX_MESSAGE_LENGTH:
        raise BadValueError("messages", f"The last user message is over {MAX_MESSAGE_LENGTH:,} characters.")
    story = json.dumps([(message["role"], text_of(message.get("content"))) for message in before])
    return Turn(
        text=text,
        label=f"proxy:{hashlib.sha256(story.encode()).hexdigest()[:32]}",
        text_before=transcripts.storable(text_of(history[spoken[-2]].get("content"))) if len(spoken) > 1 else None,
        in_tool_round=bool(after),
        already_answered=any(map(_is_reply, after)),
    )


def _is_reply(message: dict[str, Any]) -> bool:
    return message["role"] == Role.ASSISTANT and not (message.get("tool_calls") or message.get("function_call"))


def _record(turn: Turn, conversation: Conversation, *, now: datetime) -> str:
    """Record the parent's message unless it is on record already. Returns the label for its reply."""
    if turn.in_tool_round:
        said = conversation.messages.filter(role=Role.USER).order_by("-sent_at", "-id")
        # Known by its words, as some bots shorten the history between rounds.
        latest = said.only("content", "external_id", "conversation").first()
        if latest and latest.content == turn.text and latest.external_id.startswith("proxy:"):
            return f"{latest.external_id}:reply"
    else:
        _free_label_if_said_again(turn, conversation, now=now)
    chat.receive(conversation, [Said(Role.USER, turn.text, external_id=turn.label)], now=now)
    return turn.reply_label


def _free_label_if_said_again(turn: Turn, conversation: Conversation, *, now: datetime) -> None:
    """A retry looks just like the parent having the same chat again. Time and later turns tell them apart."""
    if not (twins := _labelled(conversation.pk, turn.label, turn.reply_label)):
        return
    first, was_answered = twins[0], len(twins) == 2
    since = conversation.messages.filter(role=Role.USER, sent_at__gte=first.sent_at, pk__gt=first.pk)
    if turn.text_before is None:
        is_new = now - first.received_at > RETRIES_END_AFTER or (was_answered and since.exists())
    else:  # Time alone would let a resent history through: what led up to it must have been said again too.
        is_new = was_answered and since.filter(content=turn.text_before).exists()
    if is_new:
        conversation.messages.filter(pk__in=[twin.pk for twin in twins]).update(external_id="")


@prepared
def _labelled(conversation_id: UUID, label: str, reply_label: str) -> QuerySet[Message]:
    # Naming the unique index's own condition lets PostgreSQL use it whatever the labels turn out to be.
    labelled = Message.objects.filter(conversation=conversation_id).exclude(external_id="")
    return labelled.filter(Q(external_id=label) | Q(external_id=reply_label)).order_by("id")
