"""How long things last, and when two facts are one. No database here, and time is always an argument."""

import hashlib
import unicodedata
from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from memories.vocabulary import Category, ContentType, StaleReason, Status

FRESH_FOR: dict[Category, timedelta | None] = {
    Category.DIAGNOSIS: None,
    Category.SCHOOL: timedelta(days=730),
    Category.PROFESSIONAL: timedelta(days=365),
    Category.PREFERENCE: timedelta(days=365),
    Category.HISTORY: None,
    Category.BEHAVIOUR: timedelta(days=180),
    Category.EHCP: timedelta(days=365),
    Category.PROVISION: timedelta(days=180),
}
FRESHNESS_SCALE = {ContentType.MEETING: 0.5, ContentType.REFERENCE: 2.0}
PENDING_FOR = timedelta(days=180)
SCHOOL_STAFF = frozenset({"senco", "class_teacher"})

RESTORABLE_FOR = timedelta(days=90)
CANDIDATE_WAITS_FOR = timedelta(days=90)
KEPT_FOR = timedelta(days=90)
RUNS_LOGGED_FOR = timedelta(days=90)
MEMORIES_PER_QUESTION = 3


class Staleness(NamedTuple):
    at: datetime
    reason: StaleReason


def staleness(
    *,
    category: Category,
    status: Status,
    confirmed_at: datetime,
    content_type: ContentType = ContentType.CONVERSATION,
    subjects: Collection[str] = (),
    planned: date | None = None,
    changed_school_at: datetime | None = None,
) -> Staleness | None:
    """The first moment at which a memory can no longer be taken for granted, and why; None if it never comes."""
    limits = []
    if status == Status.PENDING:
        limits.append(Staleness(confirmed_at + PENDING_FOR, StaleReason.STILL_PENDING))
    if period := FRESH_FOR[category]:
        limits.append(Staleness(confirmed_at + period * FRESHNESS_SCALE.get(content_type, 1), StaleReason.AGE))
    if planned and confirmed_at.date() <= planned < date.max:
        limits.append(Staleness(start_of(planned + timedelta(days=1)), StaleReason.DATE_PASSED))
    if "year_group" in subjects and category == Category.SCHOOL:
        limits.append(Staleness(_next_school_year(confirmed_at), StaleReason.NEW_SCHOOL_YEAR))
    if changed_school_at and confirmed_at < changed_school_at and not SCHOOL_STAFF.isdisjoint(subjects):
        limits.append(Staleness(changed_school_at, StaleReason.CHANGED_SCHOOL))
    return min(limits, key=lambda limit: limit.at, default=None)


def normalise(fact: str) -> str:
    folded = unicodedata.normalize("NFKC", fact).casefold()
    return " ".join(folded.split()).removesuffix(".").rstrip()


def fact_hash(fact: str) -> str:
    return hashlib.sha256(normalise(fact).encode()).hexdigest()


def start_of(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


def _next_school_year(after: datetime) -> datetime:
    return start_of(date(after.year + (after.month >= 9), 9, 1))
