"""What follows when a parent gives or withdraws consent, or when processing is restricted."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from children import journal
from children.models import Child, JournalEntry, Reading
from children.registering import record_consent
from memories import tasks
from memories.models import MemoryCandidate


@transaction.atomic
def answer(child: Child, *, given: bool, now: datetime, answered_at: datetime | None = None) -> Child:
    """Record a yes or a no. A no removes every memory for good, and nothing said so far will ever be read."""
    child = Child.objects.lock(child.pk)
    recorded = record_consent(child, given=given, at=answered_at)
    if not given:
        journal.append(recorded.line)
        child.messages.exclude(reading=Reading.WITHHELD).update(reading=Reading.WITHHELD)
        MemoryCandidate.objects.about_or_from(child).delete()
        if child.memories.only("child").delete()[0]:
            child.purged_up_to, child.changed_school_at = now, None
            child.save(update_fields=["purged_up_to", "changed_school_at"])
    return child


def withdraw_again(entry: dict[str, Any], *, now: datetime) -> None:
    """Apply a line of the journal, unless the database already holds that answer or a later one."""
    withdrawn_at = datetime.fromisoformat(entry["withdrawn_at"])
    named = Child.objects.filter(pk=entry["subject_id"])
    for child in named.exclude(consent_answers__created_at__gte=withdrawn_at):
        # Dated today, it would outrank a later yes when a newer backup is restored next.
        answer(child, given=False, now=now, answered_at=withdrawn_at)


@transaction.atomic
def restrict(child: Child, *, restricted: bool) -> Child:
    """Pause all use of a child's data, or take up reading again."""
    child = Child.objects.lock(child.pk)
    if restricted != child.restricted:
        kind = JournalEntry.Kind.RESTRICTED if restricted else JournalEntry.Kind.LIFTED
        JournalEntry.note(kind, [child.pk], child_id=child.pk, at=timezone.now())
    child.restricted = restricted
    child.save(update_fields=["restricted"])
    if not restricted:
        unread = child.messages.filter(reading=Reading.UNREAD).values_list("conversation_id", "document_id")
        for conversation_id, document_id in unread.distinct():
            tasks.read_soon(conversation_id or document_id, queue=tasks.BULK)
    return child
