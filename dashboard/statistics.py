"""The dashboard's figures. They come from the running totals, so none takes longer as the site grows."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum, Value
from django.db.models.functions import TruncWeek

from dashboard.models import Tally
from memories import policy
from memories.models import Memory
from memories.vocabulary import Category

WEEKS_SHOWN = 26
RECENT_DAYS = 30


def memory_stats(now: datetime) -> dict[str, Any]:
    today = _day(now)
    by_tonight = (
        Tally.objects.filter(measure=Tally.Measure.ACTIVE)
        .values_list("key")
        .annotate(count=Sum("amount"), stale=Sum("amount", filter=Q(day__lte=today), default=0))
    )
    # The totals go by whole days, so those that go stale later today are counted and taken off again.
    later_today = (
        Memory.objects.active()
        .filter(category__in=list(Category), stale_at__gt=now, stale_at__lt=policy.start_of(today + timedelta(days=1)))
        .values_list("category")
        .annotate(count=Value(0), stale=-Count("*"))
    )
    rows: dict[str, dict[str, Any]] = {c.value: {"category": c.value, "count": 0, "stale": 0} for c in Category}
    for category, count, stale in by_tonight.union(later_today, all=True):  # one query sees one moment
        rows[category]["count"] += int(count)
        rows[category]["stale"] += int(stale)
    return {
        "total": sum(row["count"] for row in rows.values()),
        "stale": sum(row["stale"] for row in rows.values()),
        "by_category": list(rows.values()),
    }


def learned_by_week(now: datetime) -> dict[date, int]:
    """By each week's Monday, oldest first, empty weeks included."""
    monday = _day(now) - timedelta(days=_day(now).weekday())
    weeks = [monday - timedelta(weeks=ago) for ago in reversed(range(WEEKS_SHOWN))]
    tallies = Tally.objects.filter(measure=Tally.Measure.LEARNED, day__gte=weeks[0])
    totals = dict(_totals(tallies.values_list(TruncWeek("day"))))
    return {week: totals.get(week, 0) for week in weeks}


def recent(measure: Tally.Measure, now: datetime) -> dict[str, int]:
    """The last 30 days' totals for each key, largest first."""
    tallies = Tally.objects.filter(measure=measure, day__gt=_day(now) - timedelta(days=RECENT_DAYS))
    return dict(_totals(tallies.values_list("key")))


def _totals(groups: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
    return groups.annotate(total=Sum("amount")).filter(total__gt=0).order_by("-total")


def _day(moment: datetime) -> date:
    return moment.astimezone(UTC).date()
