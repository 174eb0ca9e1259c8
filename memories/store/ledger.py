"""One child's memories under the child's lock, and the steps that the store's verbs are made of."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from children.errors import WrongStateError
from children.models import Child, Message, Owner
from children.prepared import Statement, execute, only, prepared, saving, together
from memories import classifying, meaning, policy, reconciling
from memories.extraction.types import Finding, Known
from memories.language import dates
from memories.models import Memory, MemoryEvent
from memories.vocabulary import Category, ContentType, ExtractedType, Status

Kind = MemoryEvent.Kind
LOG = """
    INSERT INTO memories_memoryevent (memory_id, kind, recorded_at, happened_at, actor_id, origin_id, replaced_id)
    VALUES (unnest($1::uuid[]), $2, $3, $4, $5, $6, $7)
"""


class Entry(NamedTuple):
    """As much of a memory as comparing needs. A new fact meets all the child's memories, and changes few or none."""

    id: UUID
    category: str
    fact: str
    status: str
    extracted_key: str
    confirmed_at: datetime
    fact_hash: str
    quote: str
    is_active: bool
    superseded_at: datetime | None
    deleted_at: datetime | None


class Ledger:
    """Open one inside a transaction."""

    def __init__(self, child_id: UUID, *, by: Owner | None, now: datetime) -> None:
        self.child = Child.objects.lock(child_id)
        self.actor_id = by.pk if by else None
        self.now = now

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """By the hash of the fact. They are read when first wanted; `save` keeps them up to date, deleting does not."""
        return {entry.fact_hash: entry for entry in _entries_of(self.child.pk)}

    def reload(self, memory: Memory, *, unchanged_since: datetime | None = None) -> Memory:
        """The row as it is now. With `unchanged_since`, refuse if someone else has changed it."""
        row = self._row(memory.pk)
        if unchanged_since and row.updated_at != unchanged_since:
            raise WrongStateError("Someone else has changed this memory since you opened it.")
        return row

    def with_wording(self, fact: str) -> Memory | None:
        entry = self.entries.get(policy.fact_hash(fact))
        return self._row(entry.id) if entry else None

    def was_deleted(self, fact: str, *, since: datetime) -> bool:
        return any(is_alike(fact, entry.fact) for entry in self.deleted(since=since))

    def deleted(self, *, since: datetime) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.deleted_at and entry.deleted_at >= since]

    def compare(self, finding: Finding) -> tuple[Memory | None, list[Memory]]:
        """The active memory that already says this, and the memories that cannot hold together with it."""
        entries = self.entries.values()
        verdict = _verdict(finding, [entry for entry in entries if entry.is_active])
        twin = self.entries.get(policy.fact_hash(finding.fact))
        same = twin.id if twin and twin.is_active else verdict.same
        # Newer news still outdates this after it has itself been replaced.
        later = [entry for entry in entries if _is_superseded(entry) and entry.confirmed_at > finding.said_at]
        rivals = verdict.conflicts + _verdict(finding, later).conflicts
        itself = (same, twin and twin.id)
        return self._row(same) if same else None, [self._row(rival) for rival in rivals if rival not in itself]

    def replaced_since(self, moment: datetime, finding: Finding) -> Memory | None:
        """A memory that says this, in whatever words, and was replaced or ended after that moment."""
        same = _verdict(finding, [entry for entry in self.entries.values() if _outlasted(entry, moment)]).same
        return self._row(same) if same else None

    def enter(
        self,
        finding: Finding,
        *,
        rivals: Sequence[Memory],
        origin: Message | None,
        since: datetime | None = None,
        **fields: Any,
    ) -> Memory:
        """Add a fact that no active memory holds. It replaces its rivals, unless one is newer and replaces it.

        Its step on the timeline is at the date in the fact, or else `since`, or else when it was said.
        """
        row = self.with_wording(finding.fact)
        if row and _outlasted(row, finding.said_at):
            return self.refresh(row, said_at=finding.said_at, origin=origin)

        kind = Kind.RETURNED if row else Kind.LEARNED
        if row is None:
            row = Memory(child=self.child, created_at=self.now, embedding=meaning.packed(finding.fact))
        vars(row).update(_fields_of(finding) | fields)
        row.origin, row.pinned = origin, row.pinned or finding.pinned
        row.quote_start = max(origin.content.find(row.quote), 0) if origin else 0
        row.supersedes = self.settle(row, rivals)
        day = dates.event_date(row.fact)
        happened_at = policy.start_of(day) if day else since or finding.said_at
        self.save(row, kind, happened_at=happened_at, origin=origin, replaced=row.supersedes)
        return row

    def settle(self, row: Memory, rivals: Sequence[Memory]) -> Memory | None:
        """Let the newer side win. Returns the memory that `row` replaces, if any; the caller saves `row`."""
        newer = [rival.confirmed_at for rival in rivals if is_newer(rival, than=row.confirmed_at)]
        row.is_active, row.superseded_at, row.deleted_at = not newer, min(newer, default=None), None
        if newer:
            return None
        for rival in rivals:
            rival.is_active, rival.superseded_at = False, row.confirmed_at
            self.save(rival, Kind.SUPERSEDED, happened_at=row.confirmed_at)
            if rival.category == Category.SCHOOL and reconciling.is_school_move(rival.fact, row.fact):
                self._date_change_of_school(max(row.confirmed_at, self.child.changed_school_at or row.confirmed_at))
        return max(rivals, key=lambda rival: rival.confirmed_at, default=None)

    def refresh(self, row: Memory, *, said_at: datetime, origin: Message | None = None) -> Memory:
        """The parent has said it again."""
        if said_at > row.confirmed_at:
            row.confirmed_at, row.asked_at, row.kept_until = said_at, None, None
        self.save(row, Kind.CONFIRMED, happened_at=said_at, origin=origin)
        return row

    def save(self, row: Memory, kind: Kind | None = None, **event: Any) -> None:
        """Write the row with its staleness worked out afresh. With a `kind`, also log what happened to it."""
        category = Category(row.category)
        stale = policy.staleness(
            category=category,
            status=Status(row.status),
            confirmed_at=row.confirmed_at,
            content_type=ContentType(row.content_type),
            subjects=classifying.subjects(row.fact, category),
            planned=dates.planned_date(row.fact, row.confirmed_at),
            changed_school_at=self.child.changed_school_at,
        )
        row.stale_at, row.stale_reason = stale or (None, "")
        row.fact_hash, row.updated_at = policy.fact_hash(row.fact), self.now
        if kind:
            together(saving(row), self._logging([row.pk], kind, **event))
        else:
            execute(*saving(row))
        if "entries" in vars(self):
            self.entries[row.fact_hash] = Entry._make(getattr(row, name) for name in Entry._fields)

    def remove(self, row: Memory) -> None:
        """Leave no trace of it, as if it had never been learned."""
        self.entries.pop(row.fact_hash)
        row.delete()

    def log(self, memory_ids: list[UUID], kind: Kind) -> None:
        execute(*self._logging(memory_ids, kind))

    def recheck_change_of_school(self) -> None:
        """After a school has been deleted or restored: a move that was learned wrongly must not make staff stale."""
        steps = self.child.memories.filter(category=Category.SCHOOL, deleted_at=None, supersedes__is_active=False)
        pairs = steps.values_list("supersedes__fact", "fact", "supersedes__superseded_at")
        moves = [at for old, new, at in pairs if at and reconciling.is_school_move(old, new)]
        self._date_change_of_school(max(moves, default=None))

    def _date_change_of_school(self, at: datetime | None) -> None:
        if at == self.child.changed_school_at:
            return
        self.child.changed_school_at = at
        self.child.save(update_fields=["changed_school_at"])
        for row in self.child.memories.active().filter(category=Category.PROFESSIONAL).defer("embedding"):
            self.save(row)

    def _logging(
        self,
        memory_ids: list[UUID],
        kind: Kind,
        *,
        happened_at: datetime | None = None,
        origin: Message | None = None,
        replaced: Memory | None = None,
    ) -> Statement:
        links = (origin and origin.pk, replaced and replaced.pk)
        return LOG, memory_ids, kind, self.now, happened_at or self.now, self.actor_id, *links

    def _row(self, memory_id: UUID) -> Memory:
        return only(_memory(self.child.pk, memory_id), Memory)


@prepared
def _entries_of(child_id: UUID) -> QuerySet[Memory, Any]:
    return Memory.objects.filter(child=child_id).values_list(*Entry._fields, named=True)


@prepared
def _memory(child_id: UUID, memory_id: UUID) -> QuerySet[Memory]:
    return Memory.objects.filter(child=child_id, pk=memory_id).defer("embedding")


def _verdict(finding: Finding, entries: Sequence[Entry]) -> reconciling.Verdict:
    return reconciling.compare(finding, list(map(Known.of, entries))) if entries else reconciling.Verdict()


def finding_of(row: Memory) -> Finding:
    """A stored fact as it was found, to be reconciled or asked about afresh."""
    return replace(
        classifying.describe(row.fact, said_at=row.confirmed_at, category=Category(row.category)),
        quote=row.quote,
        status=Status(row.status),
        pinned=row.pinned,
        extracted_type=ExtractedType(row.extracted_type) if row.extracted_type else None,
    )


def is_alike(fact: str, other: str) -> bool:
    return policy.normalise(fact) == policy.normalise(other) or reconciling.resembles(fact, other)


def _is_superseded(row: Memory | Entry) -> bool:
    return not row.is_active and not row.deleted_at


def _outlasted(row: Memory | Entry, moment: datetime) -> bool:
    """Whether it has been superseded, but only since then."""
    return _is_superseded(row) and row.superseded_at is not None and row.superseded_at > moment


def is_newer(row: Memory, *, than: datetime) -> bool:
    if row.confirmed_at <= than:
        return False
    # A fact known only from an undated document bears the date of the upload, which proves nothing.
    return not (row.origin and row.origin.is_undated and row.confirmed_at == row.origin.sent_at)


def _fields_of(finding: Finding) -> dict[str, Any]:
    return {
        "fact": finding.fact,
        "category": finding.category,
        "status": finding.status,
        "confidence": finding.confidence,
        "quote": finding.quote,
        "confirmed_at": finding.said_at,
        "extracted_key": finding.key,
        "extracted_type": finding.extracted_type or "",
        "asked_at": None,
        "kept_until": None,
    }
