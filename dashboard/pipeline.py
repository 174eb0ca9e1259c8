"""Whether messages are being read, and whether the processes that read them are alive."""

from datetime import datetime, timedelta
from typing import Any

from celery import current_app
from django.db.models import Count, Min, QuerySet
from kombu.exceptions import KombuError
from redis import RedisError

from children.models import Child, Message, Reading
from dashboard import statistics
from dashboard.models import Tally
from memories.models import JobRun, MemoryCandidate

BEHIND_AFTER = timedelta(minutes=5)
LATE_AFTER = {"sweep": timedelta(minutes=3), "purge": timedelta(hours=26)}
PING_SECONDS = 1.0


def state(now: datetime) -> dict[str, Any]:
    unread = _messages(Reading.UNREAD).aggregate(count=Count("*"), oldest=Min("received_at"))
    reasons = dict(MemoryCandidate._meta.get_field("reason").flatchoices)
    rejections = statistics.recent(Tally.Measure.REJECTED, now)
    return {
        "unread": unread | {"late": bool(unread["oldest"]) and now - unread["oldest"] > BEHIND_AFTER},
        "failed": failed_messages().count(),
        "errors": statistics.recent(Tally.Measure.ERRORS, now),
        "rejections": [(reason, reasons.get(reason, reason), count) for reason, count in rejections.items()],
        "tokens": sum(statistics.recent(Tally.Measure.TOKENS, now).values()),
    } | {
        run.name: {"at": run.at, "count": run.count, "late": now - run.at > LATE_AFTER[run.name]}
        for run in JobRun.objects.filter(name__in=LATE_AFTER)
    }


def failed_messages() -> QuerySet[Message]:
    return _messages(Reading.FAILED)


def workers_answering() -> int | None:
    """None if Redis does not answer. It waits a second for replies, so the page asks for it separately."""
    try:
        with current_app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            return len(current_app.control.ping(timeout=PING_SECONDS, connection=connection))
    except (KombuError, RedisError, OSError):
        return None


def _messages(reading: Reading) -> QuerySet[Message]:
    """A restricted child's messages are meant to wait."""
    return Message.objects.filter(reading=reading).exclude(child__in=Child.objects.filter(restricted=True))
