"""From unread messages to memories: read, extract, validate, reconcile, store."""

import logging
import time
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone

from children.models import Child, Conversation, Document, Message, Reading, Thread
from children.prepared import execute, prepared
from memories import budget, store
from memories.extraction import afterthoughts, validation, windows
from memories.extraction.types import Extractor, ExtractorUnavailableError
from memories.language import memo
from memories.loading import once
from memories.models import ExtractionRun

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 5
JUST_NOW = timedelta(seconds=5)
STILL_UNREAD = "id = ANY($1) AND reading = 'unread'"
COUNT_ATTEMPT = f"UPDATE children_message SET attempts = attempts + $2 WHERE {STILL_UNREAD}"
GIVE_UP = f"UPDATE children_message SET reading = 'failed' WHERE {STILL_UNREAD} AND attempts >= $2 RETURNING id"
COUNT_TOKENS = "INSERT INTO memories_extractionrun (at, tokens, error) VALUES (now(), $1, '')"

# One reader for each thread, across all servers. PostgreSQL frees the lock if its holder dies.
# The reader's commits do not wait for the disk: if a crash loses one, its window is unread again.
TAKE = "SELECT set_config('synchronous_commit', 'off', false) WHERE pg_try_advisory_lock($1)"
# It looks again as it lets go: the task for a message that came a moment ago may have met the lock and left.
# The sweep finds one that does both during this very statement.
LET_GO = """
    SELECT set_config('synchronous_commit', NULL, false), pg_advisory_unlock($1),
        EXISTS (SELECT FROM children_message WHERE {thread} = $2 AND reading = 'unread')
"""


class Progress(Enum):
    DONE = auto()  # or left to a run that is already going
    MORE = auto()
    SETBACK = auto()


@memo.scope()
def drain(thread_id: UUID, *, seconds: float = float("inf")) -> Progress:
    """Read a conversation's or a document's unread messages in order, for about this long."""
    deadline = time.monotonic() + seconds
    key = int.from_bytes(thread_id.bytes[:8], signed=True)
    while (thread := _find(thread_id)) and thread.child.is_remembered and execute(TAKE, key):
        try:
            messages = windows.next_messages(thread)
            if messages and not _try_window(messages, thread):
                return Progress.SETBACK
        finally:
            has_unread = _let_go(thread, key)
        if not has_unread:
            break
        if time.monotonic() > deadline:
            return Progress.MORE
    return Progress.DONE


@memo.scope()
def learn_from(messages: list[Message], thread: Thread, *, now: datetime | None = None) -> None:
    """`now` is for living through the past again. Otherwise it is when the extractor has answered."""
    window = windows.window_of(messages, thread)
    extraction = extractor_for(thread.child).propose(window)
    if extraction.tokens:
        execute(COUNT_TOKENS, extraction.tokens)
    findings, rejections = validation.screen(extraction.proposals, window)
    findings, retractions = afterthoughts.look_back(findings, window, doubted=extraction.taken_back)
    store.remember(store.Lesson(messages, findings, rejections, retractions), now=now or timezone.now())


def extractor_for(child: Child) -> Extractor:
    """The built-in extractor stands in for a model that the parent has not been told of, or whose budget is spent."""
    wanted = settings.EXTRACTOR == "model" and not child.consent_outdated
    if wanted and budget.spend(child, budget.Purpose.EXTRACTION, now=timezone.now()):
        from memories.extraction.model import ModelExtractor

        return ModelExtractor()
    return builtin_extractor()


@once
def builtin_extractor() -> Extractor:
    from memories.extraction.builtin.extractor import BuiltinExtractor

    return BuiltinExtractor()


def _try_window(messages: list[Message], thread: Thread) -> bool:
    """Read one window, or step over it after five failures. False means that it should be tried again later."""
    unread = [message for message in messages if message.reading == Reading.UNREAD]
    ids = [message.pk for message in unread]
    # Messages that joined the window late have tries left, and get them without those that keep failing.
    if any(message.attempts >= MAX_ATTEMPTS for message in unread):
        execute(GIVE_UP, ids, MAX_ATTEMPTS)
        return True
    # A window that has been waiting may have killed its last worker, so its try is counted before it can do so again.
    is_counted = timezone.now() - min(message.received_at for message in unread) > JUST_NOW
    if is_counted:
        execute(COUNT_ATTEMPT, ids, 1)
    try:
        learn_from(messages, thread)
    except ObjectDoesNotExist:
        if not is_counted:
            execute(COUNT_ATTEMPT, ids, 1)  # in case it is a fault, which would come round at once for ever
        return True  # something was erased while it was being read
    except (ExtractorUnavailableError, OperationalError, InterfaceError) as outage:
        if is_counted:
            execute(COUNT_ATTEMPT, ids, -1)
        _report(outage, thread)
        return False
    except Exception as fault:  # Whatever went wrong, it must be counted and must never look like "no facts".
        if not is_counted:
            execute(COUNT_ATTEMPT, ids, 1)
        _report(fault, thread)
        return bool(execute(GIVE_UP, ids, MAX_ATTEMPTS))
    return True


def _let_go(thread: Thread, key: int) -> bool:
    """Release the thread's lock, and say whether it has unread messages."""
    try:
        [(*_, has_unread)] = execute(windows.sql_for(thread, LET_GO), key, thread.pk)
    except OperationalError:
        connection.connection.close()  # After a timeout it would go back to the pool with the lock and the setting.
        raise
    return bool(has_unread)


def _report(error: Exception, thread: Thread) -> None:
    logger.warning("Could not read %s", thread.pk, exc_info=error)
    ExtractionRun.objects.create(error=type(error).__name__)


def _find(thread_id: UUID) -> Thread | None:
    found: list[Thread] = _with_owner(thread_id, kind=Conversation) or _with_owner(thread_id, kind=Document)
    return found[0] if found else None


@prepared
def _with_owner(thread_id: UUID, *, kind: type[Thread]) -> QuerySet[Any]:
    return kind.objects.filter(pk=thread_id).select_related("child__family")
