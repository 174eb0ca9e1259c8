"""What a parent can do to a memory, short of deleting it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from django.db import transaction

from children.errors import BadValueError, WrongStateError
from children.models import Child, Owner
from memories import classifying, policy, timeline
from memories.models import Memory
from memories.store.forgetting import delete, reinstate
from memories.store.learning import check_writable, reconcile
from memories.store.ledger import Kind, Ledger, finding_of
from memories.vocabulary import Category, ContentType, State


@transaction.atomic
def correct(
    memory: Memory,
    *,
    fact: str | None = None,
    category: Category | None = None,
    tags: Sequence[str] | None = None,
    pinned: bool | None = None,
    by: Owner,
    now: datetime,
) -> Memory:
    """Change a memory. New wording is a new row: the wrong fact is deleted, so that it cannot come back."""
    if fact is not None:
        check_writable(fact, field="fact")
    ledger = Ledger(memory.child_id, by=by, now=now)
    row = ledger.reload(memory)
    if row.deleted_at:
        raise WrongStateError("This memory has been removed. Restore it first.")
    if fact is not None and policy.fact_hash(fact) != row.fact_hash:
        row = _reword(ledger, row, fact, category=category or Category(row.category))
    row.fact = row.fact if fact is None else fact
    row.category = category or row.category
    row.tags = row.tags if tags is None else list(tags)
    row.pinned = row.pinned if pinned is None else pinned
    ledger.save(row, Kind.EDITED)
    return row


@transaction.atomic
def confirm(memory: Memory, *, by: Owner, now: datetime) -> Memory:
    """The parent says that it is still true."""
    ledger = Ledger(memory.child_id, by=by, now=now)
    return ledger.refresh(_in_use(ledger, memory), said_at=now)


@transaction.atomic
def end(memory: Memory, *, by: Owner, now: datetime) -> Memory:
    """The parent says that it was true, and no longer is. It stays on the timeline."""
    ledger = Ledger(memory.child_id, by=by, now=now)
    row = _in_use(ledger, memory)
    row.is_active, row.superseded_at, row.asked_at = False, now, None
    ledger.save(row, Kind.SUPERSEDED)
    return row


@transaction.atomic
def resume(memory: Memory, *, by: Owner, now: datetime) -> Memory:
    """Undo `end`."""
    ledger = Ledger(memory.child_id, by=by, now=now)
    row = ledger.reload(memory)
    if row.state != State.SUPERSEDED:
        raise WrongStateError("This memory has not been ended.")
    row.superseded_at = None
    reinstate(ledger, row)
    if not row.is_active:
        raise WrongStateError("Something newer has replaced this memory.")
    return row


@transaction.atomic
def move(memory: Memory, *, to: Child, by: Owner, now: datetime) -> Memory:
    """File a fact under the sibling whom it is really about, with its date and the parent's words."""
    if not to.siblings.filter(pk=memory.child_id).exists():
        raise BadValueError("child_id", "A memory can only move to a brother or sister.")
    Child.objects.lock_all([memory.child_id, to.pk])
    here, there = Ledger(memory.child_id, by=by, now=now), Ledger(to.pk, by=by, now=now)
    there.child.check_remembered()
    row = _in_use(here, memory)
    delete(here, [row])
    moved, _ = reconcile(there, finding_of(row), row.origin)
    moved.tags, moved.source = list(dict.fromkeys([*moved.tags, *row.tags])), moved.source or row.source
    there.save(moved)
    return moved


def _in_use(ledger: Ledger, memory: Memory) -> Memory:
    row = ledger.reload(memory)
    if not row.is_active:
        raise WrongStateError("This memory is no longer in use.")
    return row


def _reword(ledger: Ledger, wrong: Memory, fact: str, *, category: Category) -> Memory:
    """The new row takes the wrong one's place in the story, whether that was the present or the past."""
    was_active = wrong.is_active
    step = wrong.events.filter(kind__in=timeline.STEPS).order_by("pk").last()
    delete(ledger, [wrong])
    twin = ledger.with_wording(fact)
    said_at = ledger.now if was_active else wrong.confirmed_at
    if twin and twin.is_active:
        return ledger.refresh(twin, said_at=said_at)
    finding = classifying.describe(fact, said_at=said_at, category=category)
    row = ledger.enter(
        replace(finding, confidence=1.0, pinned=finding.pinned or wrong.pinned),
        rivals=[],
        origin=None,
        since=step.happened_at if step else None,
        tags=wrong.tags,
        source=wrong.source,
        content_type=ContentType.NOTE,
    )
    row.is_active, row.superseded_at = was_active, wrong.superseded_at
    row.supersedes_id = wrong.supersedes_id if wrong.supersedes_id != row.pk else None
    ledger.save(row)
    ledger.recheck_change_of_school()
    return row
