from datetime import timedelta

import plotly.graph_objects as go
from django.db import connection, transaction
from django.db.models import Count
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from children.models import Message, Reading
from dashboard import pipeline, statistics
from dashboard.models import AuditEntry, Tally
from memories import consent, erasure, store, tasks
from memories.extraction import pipeline as extraction
from memories.models import JobRun, Memory
from memories.vocabulary import Category
from tests.helpers import add_child, days_ago, learn, on, send, tell, write
from tests.mock_model import fact
from tests.staff.team import logged, stale

STATS = "/api/admin/system-health/memory-stats"
NOON = on("2026-06-15")


def counted_row_by_row(now):
    active, old = (
        dict(rows.values_list("category").annotate(Count("pk")))
        for rows in (Memory.objects.active(), Memory.objects.stale(now))
    )
    return {
        "total": sum(active.values()),
        "stale": sum(old.values()),
        "by_category": [{"category": c, "count": active.get(c, 0), "stale": old.get(c, 0)} for c in Category],
    }


def test_every_kind_of_change_shows_in_the_counts_at_once(reviewer, parent, child):
    def totals():
        stats = reviewer.get(STATS).json()
        assert stats == counted_row_by_row(timezone.now())
        return stats["total"], stats["stale"]

    assert totals() == (0, 0)
    old, sibling = stale(child), add_child(parent, "Tom")
    learn(child, "Attends Oakfield Primary", "school", at=days_ago(30))
    learn(child, "Attends Brookside Primary", "school")
    write(sibling, "Loves trains")
    assert totals() == (3, 1)
    store.forget(old, by=parent, now=timezone.now())
    assert totals() == (2, 0)
    store.confirm(store.restore(old, by=parent, now=timezone.now()), by=parent, now=timezone.now())
    assert totals() == (3, 0)
    consent.answer(sibling, given=False, now=timezone.now())
    assert totals() == (2, 0)
    erasure.erase(erasure.Scope.CHILD, child.pk, by=parent, now=timezone.now())
    Tally.fold()
    assert totals() == (0, 0)
    assert not Tally.objects.exists()


moments = st.integers(-40, 40).map(lambda hours: NOON + timedelta(hours=hours))
values = st.fixed_dictionaries(
    {"category": st.sampled_from(Category), "is_active": st.booleans(), "stale_at": st.none() | moments}
)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(["add", "change", "remove", "fold"]), values), max_size=10), moments)
def test_the_totals_agree_with_a_count_at_any_hour_whatever_was_written(child, steps, now):
    with transaction.atomic():
        for number, (step, fields) in enumerate(steps):
            some = Memory.objects.filter(is_active=not fields["is_active"])
            match step:
                case "add":
                    child.memories.bulk_create(Memory(child=child, fact_hash=f"{number}{n}", **fields) for n in "ab")
                case "change":
                    some.update(**fields)
                case "remove":
                    some.delete()
                case "fold":
                    Tally.fold()
        assert statistics.memory_stats(now) == counted_row_by_row(now)
        transaction.set_rollback(True)


def test_weeks_with_nothing_learned_are_shown_as_zero(parent, child):
    for text, day in [("Loves trains", "2026-06-01"), ("Loves maps", "2026-06-07"), ("Has asthma", "2026-06-15")]:
        store.add(child, text, by=parent, now=on(day))
    weeks = statistics.learned_by_week(NOON)
    assert (len(weeks), list(weeks.values())[-4:], max(weeks)) == (26, [0, 2, 0, 1], NOON.date())


def test_plotly_accepts_every_figure_and_the_pie_has_the_tables_numbers(reviewer, child):
    stale(child), write(child, "Has dyslexia", "diagnosis"), write(child, "Has asthma", "diagnosis")
    figures = {name: go.Figure(one) for name, one in reviewer.get("/admin/system-health").context["figures"].items()}
    (pie,) = figures["pie"].data
    assert (pie.labels, pie.values) == (("Diagnosis", "Provision"), (2, 1))


def test_the_pipeline_shows_backlog_rejections_tokens_and_jobs(model, parent, child):
    model.will_extract(fact("Has ADHD", "diagnosis", "words never said"))
    send(tell(child, "She had a rough day."), "Still here?")
    paused = add_child(parent, "Tom")
    send(paused.conversations.create(), "This one is meant to wait.")
    consent.restrict(paused, restricted=True)
    tasks.purge()
    JobRun.objects.create(name="sweep", at=timezone.now(), count=0)

    now, later = (pipeline.state(timezone.now() + timedelta(minutes=minutes)) for minutes in (0, 10))
    assert (now["unread"]["count"], now["tokens"]) == (1, 100)
    assert now["rejections"] == [("quote_not_found", "Quote not found", 1)]
    assert [(one["unread"]["late"], one["sweep"]["late"], one["purge"]["late"]) for one in (now, later)] == [
        (False, False, False),
        (True, True, False),
    ]


def test_a_failed_window_is_shown_and_can_be_retried(model, administrator, child):
    conversation = child.conversations.create()
    send(conversation, "She has dyslexia.")
    for _ in range(extraction.MAX_ATTEMPTS):
        model.will(lambda exchange: exchange.say("rubbish"))
        extraction.drain(conversation.pk)
    state = administrator.get("/admin/system-health").context["pipeline"]
    assert (state["failed"], sum(state["errors"].values())) == (1, 5)

    administrator.post("/admin/system-health/retry")
    assert Message.objects.get().reading == Reading.UNREAD
    assert AuditEntry.objects.get(action="retried").child_ids == [child.pk]


def test_with_no_worker_the_page_says_so(reviewer, monkeypatch):
    monkeypatch.setattr(pipeline, "PING_SECONDS", 0.05)
    assert "Stopped" in reviewer.get("/admin/system-health/workers").text


def test_no_staff_page_makes_more_queries_as_the_site_grows(administrator, parent, child):
    lists = ("memories/memory", "memories/memorycandidate", "children/child", "dashboard/auditentry")
    pages = [STATS, "/admin/system-health", "/admin/review", "/admin/privacy/find?q=mia"]
    pages += [f"/admin/{name}/" for name in (*lists, "dashboard/privacyrequest")]

    def queries_after_adding(one):
        learn(one, "Has weekly OT", "provision", at=days_ago(400))
        logged("access", one, by=administrator.user)
        counts = {}
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert administrator.get(page).status_code == 200
            counts[page] = len(queries)
        return counts

    assert queries_after_adding(child) == queries_after_adding(add_child(parent, "Mia too"))
