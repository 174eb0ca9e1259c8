"""The review queue: which stale memories wait for a reviewer, in what order, and the record of each decision."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from children.models import Child, User
from dashboard.models import AuditEntry
from memories.models import Memory
from memories.models.memory import REVIEW_ORDER, REVIEW_RANK
from memories.store import reviewing
from memories.vocabulary import StaleReason

ORDER = ("rank", "stale_at", "id")
COUNTED_UP_TO = 1000

REASONS = {
    StaleReason.AGE: "Not mentioned for a long time",
    StaleReason.STILL_PENDING: "Still pending after six months",
    StaleReason.DATE_PASSED: "Its planned date has passed",
    StaleReason.NEW_SCHOOL_YEAR: "A new school year has started",
    StaleReason.CHANGED_SCHOOL: "The child has changed school",
}
DECISIONS = {
    "ask": (reviewing.ask_parent, AuditEntry.Action.ASKED),
    "keep": (reviewing.keep, AuditEntry.Action.KEPT),
    "delete": (reviewing.discard, AuditEntry.Action.DELETED),
    "undo": (reviewing.undo_discard, AuditEntry.Action.RESTORED),
}


def queue(now: datetime, *, category: str = "", reason: str = "", days: int | None = None) -> QuerySet[Memory]:
    # Naming every rank lets the index jump over each one's fresh memories.
    ranks = [rank for rank, its_category in enumerate(REVIEW_ORDER * 2) if category in ("", its_category)]
    return (
        Memory.objects.stale(now - timedelta(days=days or 0))
        .annotate(rank=REVIEW_RANK)
        .filter(Q(kept_until=None) | Q(kept_until__lte=now), Q(stale_reason=reason) if reason else Q(), rank__in=ranks)
        .exclude(child__in=Child.objects.filter(restricted=True))
        .only("child_id", "category", "fact", "pinned", "stale_at", "stale_reason", "asked_at", "updated_at")
        .order_by(*ORDER)
    )


def size_of(memories: QuerySet[Memory]) -> int:
    """One more than `COUNTED_UP_TO` means "more than that"."""
    return memories[: COUNTED_UP_TO + 1].count()


@transaction.atomic
def decide(decision: str, memory_id: UUID, *, seen_at_version: datetime, by: User, now: datetime) -> Memory:
    verb, action = DECISIONS[decision]
    memory = verb(Memory.objects.only("child_id").get(pk=memory_id), by=by, now=now, unchanged_since=seen_at_version)
    AuditEntry.record(action, by=by, children=[memory.child_id], on=memory.pk)
    return memory
