"""Undoing the learning of a fact that the parent took back a moment later.

This is no deletion: that would keep the fact to be restored, and bar the correction, which looks much like it.
"""

from dataclasses import replace
from datetime import datetime
from uuid import UUID

from children.models import JournalEntry, Message
from memories import reconciling, timeline
from memories.extraction.types import Finding, Known
from memories.models import Decision, Memory, MemoryCandidate
from memories.store.forgetting import reinstate
from memories.store.ledger import Kind, Ledger, finding_of
from memories.vocabulary import Doubt, Refusal

SAYINGS = (*timeline.STEPS, Kind.CONFIRMED)


def retract(ledger: Ledger, memory_id: UUID) -> tuple[Finding, Message] | None:
    """Returns what would ask the parent about it. A memory that has since been touched, or said again, is left."""
    row = ledger.child.memories.active().filter(pk=memory_id, profile_line=None).select_related("origin").first()
    last = row and row.events.order_by("pk").last()
    if not (row and row.origin and last and last.kind in timeline.STEPS and last.actor_id is None):
        return None
    finding = replace(finding_of(row), confidence=row.confidence, doubt=Doubt.TAKEN_BACK)
    replaced, origin = _replaced_by(row, finding), row.origin
    MemoryCandidate.objects.filter(memory=row, origin=origin).decide(Decision.REJECTED, reason=Refusal.NOT_SUPPORTED)
    if last.kind == Kind.RETURNED:
        last.delete()
        _put_back(ledger, row, ended_at=min((old.confirmed_at for old in replaced), default=row.confirmed_at))
    else:
        # A backup may hold it.
        JournalEntry.note(JournalEntry.Kind.FORGOT, [row.pk], child_id=row.child_id, at=ledger.now)
        ledger.remove(row)
    for old in map(ledger.reload, replaced):
        old.superseded_at = None
        reinstate(ledger, old)
    return finding, origin


def _replaced_by(row: Memory, finding: Finding) -> list[Memory]:
    """Only where the rules see the conflict, as they must see it again with the correction."""
    ended = list(row.child.memories.filter(superseded_at=row.confirmed_at, deleted_at=None).defer("embedding"))
    conflicts = reconciling.compare(finding, list(map(Known.of, ended))).conflicts
    return [old for old in ended if old.pk in conflicts]


def _put_back(ledger: Ledger, row: Memory, *, ended_at: datetime) -> None:
    """It had been superseded or deleted when the slip revived it, and is so again, without the slip's words."""
    events = list(row.events.order_by("pk"))
    said = [event for event in events if event.kind in SAYINGS][-1]
    since = {event.kind: event for event in events if event.pk > said.pk}
    ending, deletion = since.get(Kind.SUPERSEDED), since.get(Kind.DELETED)
    if deletion and Kind.RESTORED in since and since[Kind.RESTORED].pk > deletion.pk:
        deletion = None
    row.is_active, row.supersedes, row.quote, row.origin_id = False, None, "", said.origin_id
    row.deleted_at = deletion.recorded_at if deletion else None
    row.superseded_at = ending.happened_at if ending else None if deletion else ended_at
    row.confirmed_at = min(said.happened_at, row.superseded_at or said.happened_at)
    ledger.save(row)
