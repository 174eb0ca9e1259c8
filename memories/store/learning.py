"""How facts get in: from extraction, from a parent's answer to a question, or written directly."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Q

from children.errors import BadValueError, WrongStateError
from children.models import Child, Document, Message, Owner, Reading
from children.prepared import execute, saving
from memories import classifying, policy, reconciling
from memories.extraction.types import Finding, Known, Rejection, Retraction
from memories.language import memo
from memories.language.privacy import private_detail
from memories.models import Decision, Memory, MemoryCandidate
from memories.store.ledger import Ledger, is_newer
from memories.store.retracting import retract
from memories.vocabulary import Category, ContentType, Doubt, ExtractedType, Refusal, Status

# $1 is any number of candidates, as JSON. Its keys that are no column, such as Django's `_state`, are passed over.
DECIDE_AND_MARK_READ = """
    WITH decided AS (
        INSERT INTO memories_memorycandidate SELECT * FROM json_populate_recordset(NULL::memories_memorycandidate, $1)
    )
    UPDATE children_message SET reading = 'read' WHERE id = ANY($2) AND reading = 'unread' RETURNING id
"""


@dataclass(frozen=True)
class Lesson:
    """What came of reading one window. A finding's `turn` is an index into `messages`."""

    messages: Sequence[Message]
    findings: Sequence[Finding]
    rejections: Sequence[Rejection]
    retractions: Sequence[Retraction] = ()


@transaction.atomic
@memo.scope()
def remember(lesson: Lesson, *, now: datetime) -> None:
    """Store a window's facts and mark it read, together. Nothing is written if the ground has moved meanwhile."""
    unread = [message for message in lesson.messages if message.reading == Reading.UNREAD]
    if siblings := {finding.sibling_id for finding in lesson.findings if finding.sibling_id}:
        Child.objects.lock_all({unread[0].child_id, *siblings})
    ledger = Ledger(unread[0].child_id, by=None, now=now)
    if not ledger.child.is_remembered:
        return
    if (document := unread[0].document) and not document.is_about_child:
        document.refresh_from_db(fields=["is_about_child"])  # the parent may have vouched for it meanwhile

    decided = [
        MemoryCandidate(
            child=ledger.child,
            origin=unread[0] if no.turn is None else lesson.messages[no.turn],
            category=no.raw_category,
            decision=Decision.REJECTED,
            reason=no.reason,
        )
        for no in lesson.rejections
    ]
    doubtful, denials = _take_back(ledger, lesson.retractions)
    for finding in (*denials, *lesson.findings):
        origin = lesson.messages[finding.turn]
        if doubt := _doubt_about(finding, origin, ledger):
            doubtful.append((replace(finding, doubt=doubt), origin))
        else:
            decided.append(_candidate(finding, origin, ledger.child, **_promote(ledger, finding, origin)))
    as_json = json.dumps(list(map(vars, decided)), default=str)
    if len(execute(DECIDE_AND_MARK_READ, as_json, [message.pk for message in unread])) != len(unread):
        transaction.set_rollback(True)  # they have been deleted or read meanwhile
        return

    for finding, origin in doubtful:
        subject = Ledger(finding.sibling_id, by=None, now=now) if finding.sibling_id else ledger
        execute(*saving(_candidate(finding, origin, subject.child, **_put_to_parent(subject, finding, origin))))


@transaction.atomic
def accept(candidate: MemoryCandidate, *, by: Owner, now: datetime) -> Memory:
    """The parent says that it is right. It is reconciled as of its source's date."""
    ledger = Ledger(candidate.child_id, by=by, now=now)
    ledger.child.check_remembered()
    candidate = _still_waiting(candidate)
    finding = replace(
        classifying.describe(
            candidate.fact, said_at=candidate.origin.sent_at, category=Category(candidate.memory_category)
        ),
        quote=candidate.quote,
        status=Status(candidate.status),
        confidence=1.0,
        extracted_type=ExtractedType(candidate.extracted_type) if candidate.extracted_type else None,
    )
    memory, _ = reconcile(ledger, finding, candidate.origin)
    MemoryCandidate.objects.filter(pk=candidate.pk).decide(Decision.PROMOTED, reason=candidate.reason, memory=memory)
    return memory


@transaction.atomic
def reject(candidate: MemoryCandidate) -> None:
    Child.objects.lock(candidate.child_id)
    MemoryCandidate.objects.filter(pk=_still_waiting(candidate).pk).decide(Decision.REJECTED, reason=Refusal.DECLINED)


@transaction.atomic
def vouch_for(document: Document) -> None:
    """The parent says that a document is about the child. The passages in which anything was found become unread.

    Accepting the held facts would skip every other doubt. But reading a passage again could undo an answer that the
    parent has given, so the rest of such a passage's facts are asked about singly.
    """
    child = Child.objects.lock(document.child_id)
    child.check_remembered()
    if not child.documents.filter(pk=document.pk, is_about_child=False).update(is_about_child=True):
        return
    found = MemoryCandidate.objects.filter(origin__document=document)  # for siblings too
    answered = Q(decision=Decision.PROMOTED) | Q(reason=Refusal.DECLINED)
    if found.filter(reason=Refusal.DECLINED).exists():
        answered |= Q(decision=Decision.DUPLICATE)  # a declined fact keeps no text, so any repeat may be of it
    again = found.filter(child=child).exclude(origin__in=found.filter(answered).values("origin"))
    document.messages.filter(pk__in=again.values("origin")).update(reading=Reading.UNREAD, attempts=0)
    again.delete()
    found.held().update(reason=Doubt.UNSURE)


@transaction.atomic
@memo.scope()
def add(
    child: Child,
    text: str,
    *,
    category: Category | None = None,
    tags: Sequence[str] = (),
    source: str = "",
    observed_at: datetime | None = None,
    by: Owner,
    now: datetime,
) -> tuple[Memory, bool]:
    """Store a fact as it was written, replacing nothing. Also says whether it is new."""
    check_writable(text, field="text")
    ledger = Ledger(child.pk, by=by, now=now)
    ledger.child.check_remembered()
    said_at = min(observed_at or now, now)
    twin = ledger.with_wording(text)
    if twin and twin.is_active:
        twin.tags = list(dict.fromkeys([*twin.tags, *tags]))
        return ledger.refresh(twin, said_at=said_at), False
    if said_at < now and (ledger.was_deleted(text, since=said_at) or _predates_purge(said_at, ledger.child)):
        raise WrongStateError("This is dated before a deletion that may have removed it. Send it without observed_at.")

    finding = classifying.describe(text, said_at=said_at, category=category)
    newer = [rival for rival in ledger.compare(finding)[1] if is_newer(rival, than=said_at)] if said_at < now else []
    fields: dict[str, Any] = {"tags": list(tags), "source": source, "content_type": ContentType.NOTE}
    return ledger.enter(finding, rivals=newer, origin=None, **fields), True


def check_writable(text: str, *, field: str) -> None:
    if not policy.normalise(text):
        raise BadValueError(field, "Write a few words.")
    if detail := private_detail(text):
        raise BadValueError(field, f"This seems to hold {detail}, which is never remembered. Leave it out.")


def reconcile(ledger: Ledger, finding: Finding, origin: Message | None) -> tuple[Memory, bool]:
    """Confirm the memory that says the same, or add one; either way, retire what it contradicts."""
    same, rivals = ledger.compare(finding)
    if same is None and (outdated := ledger.replaced_since(finding.said_at, finding)):
        return ledger.refresh(outdated, said_at=finding.said_at, origin=origin), False
    if same is None:
        return ledger.enter(finding, rivals=rivals, origin=origin, **_inherited_from(origin)), True
    ledger.refresh(same, said_at=finding.said_at, origin=origin)
    # Direct writes replace nothing, so two that disagree can both be active until the parent repeats one.
    ledger.settle(same, [rival for rival in rivals if rival.confirmed_at < finding.said_at])
    return same, False


def _take_back(ledger: Ledger, slips: Sequence[Retraction]) -> tuple[list[tuple[Finding, Message]], list[Finding]]:
    """The questions that this leaves for the parent, and what is to be stored where it could not be done."""
    questions, denials = [], []
    for slip in slips:
        question = retract(ledger, slip.memory_id)
        if question and not slip.is_plain:
            questions.append(question)
        elif not question and slip.otherwise:
            denials.append(slip.otherwise)
    return questions, denials


def _promote(ledger: Ledger, finding: Finding, origin: Message) -> dict[str, Any]:
    if ledger.was_deleted(finding.fact, since=origin.known_since):
        return {"decision": Decision.REJECTED, "reason": Refusal.FORGOTTEN}
    memory, is_new = reconcile(ledger, _without_forgotten_words(ledger, finding, origin), origin)
    return {"decision": Decision.PROMOTED if is_new else Decision.DUPLICATE, "memory": memory}


def _put_to_parent(ledger: Ledger, finding: Finding, origin: Message) -> dict[str, Any]:
    child = ledger.child
    if not child.is_remembered:
        return {"decision": Decision.REJECTED, "reason": Refusal.NO_CONSENT}
    if ledger.was_deleted(finding.fact, since=origin.known_since):
        return {"decision": Decision.REJECTED, "reason": Refusal.FORGOTTEN}
    same, _ = ledger.compare(finding)
    if same or _is_already_waiting(finding, origin, child):
        return {"decision": Decision.DUPLICATE, "memory": same}
    if finding.doubt == Doubt.UNSURE and _has_been_asked_enough(child):
        return {"decision": Decision.REJECTED, "reason": Refusal.TOO_MANY_QUESTIONS}
    return {
        "decision": Decision.WAITING,
        "reason": finding.doubt,
        "fact": finding.fact,
        "quote": _without_forgotten_words(ledger, finding, origin).quote,
    }


def _doubt_about(finding: Finding, origin: Message, ledger: Ledger) -> Doubt | None:
    if origin.document and not origin.document.is_about_child and not finding.sibling_id:
        return Doubt.OTHER_CHILD if origin.document.other_name else Doubt.UNRELATED
    if finding.doubt:
        return finding.doubt
    if origin.is_undated and (any(ledger.compare(finding)) or ledger.replaced_since(origin.known_since, finding)):
        return Doubt.UNDATED  # it may be older than what is known, so it neither confirms nor replaces
    return Doubt.BEFORE_PURGE if _predates_purge(origin.known_since, ledger.child) else None


def _predates_purge(when: datetime, child: Child) -> bool:
    """Purged rows cannot be compared with, so any fact from before then might be one that was deleted."""
    return child.purged_up_to is not None and when <= child.purged_up_to


def _is_already_waiting(finding: Finding, origin: Message, child: Child) -> bool:
    """What another document holds back does not count: the parent may delete that one without looking."""
    asked = child.candidates.asked_singly()
    if origin.document_id:
        asked |= child.candidates.held().filter(origin__document=origin.document_id)
    waiting = [
        Known(one.pk, Category(one.memory_category), one.fact, Status(one.status), "", finding.said_at) for one in asked
    ]
    return reconciling.compare(finding, waiting).same is not None


def _has_been_asked_enough(child: Child) -> bool:
    was_held = Q(origin__document__is_about_child=False)  # a leaflet's fifty facts were not fifty questions
    counts = child.candidates.aggregate(
        asked=Count("pk", filter=Q(reason__in=(Doubt.UNSURE, Refusal.DECLINED, Refusal.EXPIRED)) & ~was_held),
        stored=Count("pk", filter=Q(decision=Decision.PROMOTED)),
    )
    return bool(counts["asked"] * policy.MEMORIES_PER_QUESTION > counts["stored"])


def _without_forgotten_words(ledger: Ledger, finding: Finding, origin: Message) -> Finding:
    deleted = ledger.deleted(since=origin.known_since)
    repeats = any(row.quote and row.quote.casefold() in finding.quote.casefold() for row in deleted)
    return replace(finding, quote="") if repeats else finding


def _inherited_from(origin: Message | None) -> dict[str, Any]:
    if origin and (document := origin.document):
        return {"content_type": document.content_type, "tags": document.tags, "source": document.source}
    return {"content_type": ContentType.CONVERSATION if origin else ContentType.NOTE}


def _candidate(finding: Finding, origin: Message, child: Child, **decision: Any) -> MemoryCandidate:
    return MemoryCandidate(
        child=child,
        origin=origin,
        category=finding.raw_category,
        memory_category=finding.category,
        status=finding.status,
        confidence=finding.confidence,
        extracted_type=finding.extracted_type or "",
        **decision,
    )


def _still_waiting(candidate: MemoryCandidate) -> MemoryCandidate:
    candidate = MemoryCandidate.objects.select_related("origin__document").get(pk=candidate.pk)
    if candidate.decision != Decision.WAITING:
        raise WrongStateError("This has already been answered.")
    return candidate
