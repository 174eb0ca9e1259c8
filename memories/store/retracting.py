"""Undoing the learning of a fact that the parent took back a moment later.

This is no deletion: that would keep the fact to be restored, and bar the correction, which looks much like it.
"""

from dataclasses import replace
from uuid import UUID

from children.models import Message
from memories import classifying, reconciling, timeline
from memories.extraction.types import Finding, Known
from memories.models import Decision, Memory, MemoryCandidate
from memories.store.forgetting import reinstate
from memories.store.ledger import Kind, Ledger
from memories.vocabulary import Category, Doubt, ExtractedType, Refusal, Status


def retract(ledger: Ledger, memory_id: UUID) -> tuple[Finding, Message] | None:
    """Returns what would ask the parent about it. A memory that has since been touched, or said again, is left."""
    row = ledger.child.memories.active().filter(pk=memory_id, profile_line=None).select_related("origin").first()
    last = row and row.events.order_by("pk").last()
    if not (row and row.origin and last and last.kind in timeline.STEPS and last.actor_id is None):
        return None
    finding = replace(
        classifying.describe(row.fact, said_at=row.confirmed_at, category=Category(row.category)),
        quote=row.quote,
        status=Status(row.status),
        confidence=row.confidence,
        extracted_type=ExtractedType(row.extracted_type) if row.extracted_type else None,
        doubt=Doubt.TAKEN_BACK,
    )
    replaced, origin = _replaced_by(row, finding), row.origin
    MemoryCandidate.objects.filter(memory=row, origin=origin).decide(Decision.REJECTED, reason=Refusal.NOT_SUPPORTED)
    if last.kind == Kind.RETURNED:
        last.delete()
        _return_to_the_past(ledger, row)
    else:
        ledger.remove(row)
    for old in replaced:
        old.superseded_at = None
        reinstate(ledger, old)
    return finding, origin


def _replaced_by(row: Memory, finding: Finding) -> list[Memory]:
    ended = list(row.child.memories.filter(superseded_at=row.confirmed_at, deleted_at=None).defer("embedding"))
    conflicts = reconciling.compare(finding, list(map(Known.of, ended))).conflicts
    return [old for old in ended if old.pk == row.supersedes_id or old.pk in conflicts]


def _return_to_the_past(ledger: Ledger, row: Memory) -> None:
    """It was true once, and stays on the timeline for that time. The slip's words are no evidence of it."""
    events = list(row.events.order_by("-pk"))
    ending = next((event for event in events if event.kind == Kind.SUPERSEDED), None)
    said = next((event for event in events if event.kind in (*timeline.STEPS, Kind.CONFIRMED)), None)
    if not (ending and said) or events[0].kind == Kind.DELETED:
        return ledger.remove(row)
    row.is_active, row.superseded_at, row.supersedes = False, ending.happened_at, None
    row.quote, row.origin_id, row.confirmed_at = "", said.origin_id, min(said.happened_at, ending.happened_at)
    return ledger.save(row)
