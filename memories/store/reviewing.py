"""What a reviewer can do to a stale memory. None of it counts as the parent's confirmation.

Each verb is told when the memory that the reviewer saw was last changed, and refuses if anyone has changed it since.
"""

from datetime import datetime

from django.db import transaction

from children.errors import WrongStateError
from children.models import User
from memories import policy
from memories.models import Memory
from memories.store.forgetting import delete, restore
from memories.store.ledger import Kind, Ledger


@transaction.atomic
def ask_parent(memory: Memory, *, by: User, now: datetime, unchanged_since: datetime) -> Memory:
    """If the parent never answers, the memory comes back to the queue like one that was kept."""
    ledger, row = _open(memory, by=by, now=now, unchanged_since=unchanged_since)
    row.asked_at = now
    return _set_aside(ledger, row, Kind.ASKED)


@transaction.atomic
def keep(memory: Memory, *, by: User, now: datetime, unchanged_since: datetime) -> Memory:
    return _set_aside(*_open(memory, by=by, now=now, unchanged_since=unchanged_since), Kind.KEPT)


@transaction.atomic
def discard(memory: Memory, *, by: User, now: datetime, unchanged_since: datetime) -> Memory:
    ledger, row = _open(memory, by=by, now=now, unchanged_since=unchanged_since)
    delete(ledger, [row])
    return row


@transaction.atomic
def undo_discard(memory: Memory, *, by: User, now: datetime, unchanged_since: datetime) -> Memory:
    """Take back one's own deletion, and never the parent's."""
    ledger = Ledger(memory.child_id, by=by, now=now)
    row = ledger.reload(memory, unchanged_since=unchanged_since)
    deleted_by_them = row.events.filter(kind=Kind.DELETED, recorded_at=row.updated_at, actor_id=by.pk)
    if ledger.child.restricted or not deleted_by_them.exists():
        raise WrongStateError("This can no longer be undone.")
    return restore(row, by=by, now=now)


def _open(memory: Memory, *, by: User, now: datetime, unchanged_since: datetime) -> tuple[Ledger, Memory]:
    ledger = Ledger(memory.child_id, by=by, now=now)
    row = ledger.reload(memory, unchanged_since=unchanged_since)
    if ledger.child.restricted or not row.is_stale_at(now):
        raise WrongStateError("This memory no longer needs a review.")
    return ledger, row


def _set_aside(ledger: Ledger, row: Memory, kind: Kind) -> Memory:
    row.kept_until = ledger.now + policy.KEPT_FOR
    ledger.save(row, kind)
    return row
