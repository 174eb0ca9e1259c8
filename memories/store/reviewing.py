"""What a reviewer can do to a stale memory, short of deleting it. Neither counts as the parent's confirmation."""

from datetime import datetime

from django.db import transaction

from children.errors import WrongStateError
from children.models import User
from memories import policy
from memories.models import Memory
from memories.store.ledger import Kind, Ledger


def ask_parent(memory: Memory, *, by: User, now: datetime, unchanged_since: datetime) -> Memory:
    return _review(memory, Kind.ASKED, {"asked_at": now}, by=by, now=now, unchanged_since=unchanged_since)


def keep(memory: Memory, *, by: User, now: datetime, unchanged_since: datetime) -> Memory:
    changes = {"kept_until": now + policy.KEPT_FOR}
    return _review(memory, Kind.KEPT, changes, by=by, now=now, unchanged_since=unchanged_since)


@transaction.atomic
def _review(
    memory: Memory, kind: Kind, changes: dict[str, datetime], *, by: User, now: datetime, unchanged_since: datetime
) -> Memory:
    ledger = Ledger(memory.child_id, by=by, now=now)
    row = ledger.reload(memory, unchanged_since=unchanged_since)
    if ledger.child.restricted or not row.is_stale_at(now):
        raise WrongStateError("This memory no longer needs a review.")
    vars(row).update(changes)
    ledger.save(row)
    ledger.log(row, kind)
    return row
