"""Putting a case through the real pipeline, inside a transaction that is always rolled back."""

import time
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from children import registering, transcripts
from children.models import ApiKey, Child, Reading, Thread
from children.transcripts import Said
from memories import policy, store
from memories.documents.adding import add_document
from memories.evaluation.cases import Case
from memories.evaluation.scoring import Added, Result
from memories.extraction import pipeline
from memories.models import ExtractionRun, MemoryCandidate

KNOWN_FOR = timedelta(days=30)
RETRY_SECONDS = 0.5


class ExtractionFailedError(Exception):
    """A case could not be read. Scoring it as "no facts" would hide that."""


@transaction.atomic
def run(case: Case) -> Result:
    # A case dated in the future is run on its own day, or its relative dates would come out differently.
    noon = policy.start_of(case.date) + timedelta(hours=12)
    now = max(timezone.now(), noon + timedelta(days=1))
    key, _ = ApiKey.issue("evaluation")
    child, *_ = (
        registering.add_child(key, consent=True, family="case", **details.model_dump())
        for details in (case.child, *case.siblings)
    )
    known = {
        fact.id: store.add(child, fact.fact, category=fact.category, observed_at=noon - KNOWN_FOR, by=key, now=now)[
            0
        ].pk
        for fact in case.known
    }
    _read(_source(case, child, noon=noon, now=now))

    active = {memory.pk: memory for memory in child.memories.active().order_by("created_at")}
    result = Result(
        added=[Added(memory.category, memory.fact) for pk, memory in active.items() if pk not in known.values()],
        retired=[label for label, pk in known.items() if pk not in active],
        questions=MemoryCandidate.objects.about_or_from(child).waiting().count(),
    )
    transaction.set_rollback(True)
    return result


def _source(case: Case, child: Child, *, noon: datetime, now: datetime) -> Thread:
    if case.document:
        return add_document(child, case.document.text, title=case.document.title, dated=case.date, now=now)[0]
    conversation = child.conversations.create()
    turns = [Said(turn.role, turn.content, noon + timedelta(minutes=n)) for n, turn in enumerate(case.messages)]
    transcripts.record(conversation, turns, now=now)
    return conversation


def _read(thread: Thread) -> None:
    for _ in range(pipeline.MAX_ATTEMPTS):
        if pipeline.drain(thread.pk) == pipeline.Progress.DONE:
            break
        time.sleep(RETRY_SECONDS)
    if thread.messages.filter(reading__in=(Reading.UNREAD, Reading.FAILED)).exists():
        raise ExtractionFailedError(ExtractionRun.objects.exclude(error="").latest("at").error)
