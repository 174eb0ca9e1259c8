from importlib import metadata
from pathlib import Path

from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from dashboard import access, charts, pipeline, review, statistics
from dashboard.models import AuditEntry
from dashboard.site import show, staff_page
from memories import tasks
from memories.models.memory import choices
from memories.vocabulary import Category

PLOTLY = metadata.distribution("plotly")  # found without importing it
PLOTLY_VERSION = PLOTLY.version
STALE_SHOWN = 8
A_YEAR = 365 * 24 * 60 * 60


@staff_page()
@require_safe
def system_health(request: HttpRequest) -> HttpResponse:
    now, user = timezone.now(), access.staff_member(request)
    stats, weeks = statistics.memory_stats(now), statistics.learned_by_week(now)
    labels = dict(choices(Category))
    rows = [
        row | {"label": labels[name], "colour": charts.COLOURS[name], "fresh": row["count"] - row["stale"]}
        for row in stats["by_category"]
        for name in [row["category"]]
    ]
    stale = list(review.queue(now)[:STALE_SHOWN]) if user.has_perm("memories.review_memory") else []
    AuditEntry.record(AuditEntry.Action.READ_QUEUE, by=user, children=(memory.child_id for memory in stale))
    return show(
        request,
        "system_health",
        "System health",
        stats=stats | {"fresh": stats["total"] - stats["stale"]},
        rows=rows,
        weeks=weeks,
        learned=sum(weeks.values()),
        learned_this_week=weeks[max(weeks)],
        figures={"pie": charts.pie(rows), "staleness": charts.fresh_and_stale(rows), "learned": charts.learned(weeks)},
        stale=stale,
        pipeline=pipeline.state(now),
        plotly_version=PLOTLY_VERSION,
    )


@staff_page()
@require_safe
def workers(request: HttpRequest) -> HttpResponse:
    return render(request, "dashboard/workers.html", {"answering": pipeline.workers_answering()})


@staff_page("memories.retry_extraction")
@require_POST
@transaction.atomic
def retry(request: HttpRequest) -> HttpResponse:
    failed = pipeline.failed_messages()
    children = list(failed.values_list("child_id", flat=True).distinct())
    AuditEntry.record(AuditEntry.Action.RETRIED, by=access.staff_member(request), children=children)
    messages.success(request, f"Messages queued to be read again: {tasks.retry_failed(failed):,}.")
    return redirect("system_health")


@staff_page(cacheable=True)
@require_safe
@cache_control(private=True, max_age=A_YEAR)
def plotly_js(request: HttpRequest) -> FileResponse:
    """The one file of the Plotly package that browsers need. Its address carries the version."""
    return FileResponse(Path(str(PLOTLY.locate_file("plotly/package_data/plotly.min.js"))).open("rb"))
