"""Soft deletion, its undoing, and the purge that makes it final.

A deleted row stays for 90 days, both so that it can be restored and so that an older source cannot bring its fact
back. Erasure is another matter: see `memories.erasure`.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.db.models import Max, OuterRef, Q, Subquery
from django.db.models.functions import Greatest

from children.errors import WrongStateError
from children.models import Child, JournalEntry, Owner, Reading, Thread
from memories import classifying, policy
from memories.models import Decision, Memory, MemoryCandidate
from memories.store.ledger import Kind, Ledger, is_alike
from memories.vocabulary import Category, Refusal

PURGE_BATCH = 200
QUOTE_FIELDS = ("quote", "origin_id", "quote_start")
Quote = tuple[str, int | None, int]


@transaction.atomic
def forget(memory: Memory, *, by: Owner | None, now: datetime, unchanged_since: datetime | None = None) -> Memory:
    """Stop using a fact at once; the purge removes it after 90 days."""
    ledger = Ledger(memory.child_id, by=by, now=now)
    row = ledger.reload(memory, unchanged_since=unchanged_since)
    if not row.deleted_at:
        delete(ledger, [row])
    return row


@transaction.atomic
def forget_all(child: Child, *, by: Owner | None, now: datetime) -> int:
    """Delete every memory, superseded ones too, and whatever was on its way to becoming one."""
    ledger = Ledger(child.pk, by=by, now=now)
    child.messages.filter(reading__in=(Reading.UNREAD, Reading.FAILED)).update(reading=Reading.READ)
    MemoryCandidate.objects.about_or_from(child).delete()
    JournalEntry.note(JournalEntry.Kind.FORGOT_ALL, [child.pk], child_id=child.pk, at=now)
    count = _mark_deleted(ledger, list(child.memories.filter(deleted_at=None).only("child")))
    ledger.recheck_change_of_school()
    return count


@transaction.atomic
def forget_thread(thread: Thread, *, memories_too: bool, by: Owner | None, now: datetime) -> int:
    """Remove a conversation or a document for good. Returns how many memories were deleted with it."""
    family = Child.objects.filter(family__children=thread.child_id)
    Child.objects.lock_all(family.values_list("pk", flat=True))
    # A sibling's memories too: some were learned here and accepted for them, or moved to them.
    learned = Memory.objects.filter(child__in=family, origin__in=thread.messages.all(), deleted_at=None)
    rows = list(learned.defer("embedding")) if memories_too else []
    for child_id in {row.child_id for row in rows}:
        delete(Ledger(child_id, by=by, now=now), [row for row in rows if row.child_id == child_id])
    JournalEntry.note(JournalEntry.Kind.DELETED_THREAD, [thread.pk], child_id=thread.child_id, at=now)
    thread.messages.only("conversation", "document").delete()
    thread.delete()
    return len(rows)


@transaction.atomic
def restore(memory: Memory, *, by: Owner | None, now: datetime, unchanged_since: datetime | None = None) -> Memory:
    """Return a row to its earlier state, or to superseded if something newer now contradicts it."""
    ledger = Ledger(memory.child_id, by=by, now=now)
    row = ledger.reload(memory, unchanged_since=unchanged_since)
    if not row.deleted_at:
        raise WrongStateError("This memory has not been removed.")
    reinstate(ledger, row)
    JournalEntry.note(JournalEntry.Kind.RESTORED, [row.pk], child_id=row.child_id, at=now)
    return row


def purge(*, now: datetime) -> int:
    """Remove what was deleted 90 days ago, a few children at a time. Returns the number of memories removed."""
    expired = MemoryCandidate.objects.waiting().filter(created_at__lte=now - policy.CANDIDATE_WAITS_FOR)
    expired.decide(Decision.REJECTED, reason=Refusal.EXPIRED)

    due = Memory.objects.filter(deleted_at__lte=now - policy.RESTORABLE_FOR)
    removed = 0
    while batch := dict(due.order_by("deleted_at").values_list("pk", "child_id")[:PURGE_BATCH]):
        with transaction.atomic():
            Child.objects.lock_all(batch.values())
            # Asked again under the lock: the parent may just have restored one.
            rows = due.filter(pk__in=batch)
            latest = rows.filter(child=OuterRef("pk")).values("child").annotate(at=Max("deleted_at")).values("at")
            children = Child.objects.filter(pk__in=batch.values())
            children.update(purged_up_to=Greatest("purged_up_to", Subquery(latest)))
            removed += rows.only("pk").delete()[1].get(Memory._meta.label, 0)
    return removed


def delete(ledger: Ledger, rows: Sequence[Memory]) -> None:
    """Delete the rows, and the other places where their words or their facts would still show."""
    _mark_deleted(ledger, rows)
    origins = {row.origin_id for row in rows} - {None}
    quoted = Memory.objects.filter(Q(child=ledger.child) | Q(origin__in=origins)).exclude(quote="")
    others = quoted.exclude(pk__in=[row.pk for row in rows]).values_list("pk", *QUOTE_FIELDS)
    quotes = [(row.quote, row.origin_id, row.quote_start) for row in rows if row.quote]
    overlapping = [other[0] for other in others if any(_overlap(quote, other[1:]) for quote in quotes)]
    Memory.objects.filter(pk__in=overlapping).update(quote="")

    for candidate in MemoryCandidate.objects.about_or_from(ledger.child).waiting():
        itself = MemoryCandidate.objects.filter(pk=candidate.pk)
        if candidate.child_id == ledger.child.pk and any(is_alike(candidate.fact, row.fact) for row in rows):
            itself.decide(Decision.REJECTED, reason=Refusal.FORGOTTEN)
        elif any(_overlap(quote, (candidate.quote, None, 0)) for quote in quotes):
            itself.update(quote="")
    if any(row.category == Category.SCHOOL for row in rows):
        ledger.recheck_change_of_school()


def reinstate(ledger: Ledger, row: Memory) -> None:
    """Bring a row back. Newer news replaces it, and it replaces only older evidence that came while it was away."""
    away_since, row.deleted_at = row.deleted_at or ledger.now, None
    if not row.superseded_at:
        finding = classifying.describe(row.fact, said_at=row.confirmed_at, category=Category(row.category))
        rivals = [
            rival
            for rival in ledger.compare(replace(finding, quote=row.quote))[1]
            if rival.confirmed_at > row.confirmed_at or rival.updated_at > away_since
        ]
        row.supersedes = ledger.settle(row, rivals) or row.supersedes
    if _quotes_a_deleted_fact(row):
        row.quote = ""
    ledger.save(row, Kind.RESTORED)
    if row.category == Category.SCHOOL:
        ledger.recheck_change_of_school()


def _quotes_a_deleted_fact(row: Memory) -> bool:
    if row.origin_id is None:
        others = Memory.objects.filter(child=row.child_id, origin=None).exclude(quote="")
    else:
        others = Memory.objects.filter(origin=row.origin_id)
    quotes = others.filter(deleted_at__isnull=False).exclude(pk=row.pk).values_list(*QUOTE_FIELDS)
    # A blank quote from the same message was blanked for overlapping another, which may be this one.
    return any(not quote[0] or _overlap(quote, (row.quote, row.origin_id, row.quote_start)) for quote in quotes)


def _mark_deleted(ledger: Ledger, rows: Sequence[Memory]) -> int:
    changes = {"is_active": False, "deleted_at": ledger.now, "updated_at": ledger.now, "asked_at": None}
    for row in rows:
        vars(row).update(changes)
    ids = [row.pk for row in rows]
    ledger.log(ids, Kind.DELETED)
    JournalEntry.note(JournalEntry.Kind.FORGOT, ids, child_id=ledger.child.pk, at=ledger.now)
    ledger.child.last_deletion_at = ledger.now
    ledger.child.save(update_fields=["last_deletion_at"])
    return Memory.objects.filter(pk__in=ids).update(**changes)


def _overlap(deleted: Quote, other: Quote) -> bool:
    """Whether two quotes share a stretch of one message, or the other repeats the deleted one's words."""
    (words, origin, start), (other_words, other_origin, other_start) = deleted, other
    if origin is not None and origin == other_origin:
        return start < other_start + len(other_words) and other_start < start + len(words)
    return f" {words.casefold()} " in f" {other_words.casefold()} "
