from datetime import timedelta
from smtplib import SMTPServerDisconnected

import pytest
from django.utils import timezone

from dashboard import paging, reminders, review, roles
from dashboard.models import AuditEntry
from memories import consent, erasure, store
from tests.helpers import add_child, days_ago, facts, write
from tests.staff.team import hire, signed_in, stale


def shown(client, **filters):
    return [memory.fact for memory in client.get("/admin/review", filters).context["page"].rows]


def decide(client, decision, *memories):
    seen = [{"id": memory.pk, "version": memory.updated_at.isoformat()} for memory in memories]
    body = {"decision": decision, "memories": seen}
    return client.post("/admin/review/decide", body, content_type="application/json").json()["results"]


def reloaded(memory):
    return type(memory).objects.get(pk=memory.pk)


def in_days(days):
    return timezone.now() + timedelta(days=days)


def test_the_queue_is_in_order_of_importance_and_can_be_filtered(reviewer, parent, child):
    stale(child, "Loves trains", "preference", days=900)
    stale(child, "Has weekly OT", days=200)
    stale(add_child(parent, "Tom"), "Uses a laptop", days=300)
    stale(child, "Awaiting an ADHD assessment", "diagnosis", days=190)
    store.correct(stale(child, "Bites when tired", "behaviour", days=181), pinned=True, by=parent, now=timezone.now())
    write(child, "Loves maps", "preference")

    assert shown(reviewer) == [
        *("Bites when tired", "Awaiting an ADHD assessment", "Uses a laptop", "Has weekly OT", "Loves trains")
    ]
    assert shown(reviewer, category="behaviour") == ["Bites when tired"]
    assert shown(reviewer, reason="still_pending") == ["Awaiting an ADHD assessment"]
    assert shown(reviewer, days=90, category="provision") == ["Uses a laptop"]
    assert reviewer.get("/admin/review", {"category": "\0"}).status_code == 400


@pytest.mark.parametrize(("url", "name"), [("/admin/review", "page"), ("/admin/memories/memory/", "cl")])
def test_paging_shows_each_memory_once_even_with_equal_dates(reviewer, parent, child, monkeypatch, url, name):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    then = days_ago(400)
    for thing in ("trains", "maps", "horses", "baking", "space"):
        store.add(child, f"Loves {thing}", by=parent, now=then)
    seen, cursor = [], "not a cursor"
    while cursor:
        page = reviewer.get(url, {"after": cursor}).context[name]
        seen += [memory.fact for memory in (page.rows if name == "page" else page.result_list)]
        cursor = page.next_cursor
    assert sorted(seen) == facts(child)


@pytest.mark.parametrize("decision", ["ask", "keep"])
def test_asking_or_keeping_sets_a_memory_aside_for_90_days_and_confirms_nothing(reviewer, child, decision):
    memory = stale(child)
    decide(reviewer, decision, memory)
    after = reloaded(memory)
    assert (after.confirmed_at, after.stale_at) == (memory.confirmed_at, memory.stale_at)
    assert bool(after.asked_at) == (decision == "ask")
    assert [review.queue(in_days(days)).count() for days in (0, 89, 91)] == [0, 0, 1]


def test_a_deletion_can_be_undone_and_both_are_audited(reviewer, child):
    memory = stale(child)
    decide(reviewer, "delete", memory)
    assert facts(child) == []
    decide(reviewer, "undo", reloaded(memory))
    assert list(
        AuditEntry.objects.order_by("created_at").values_list("action", "actor_id", "child_ids", "object_id")
    ) == [(action, reviewer.user.pk, [child.pk], memory.pk) for action in ("deleted", "restored")]
    assert shown(reviewer) == [memory.fact]


def test_a_reviewer_cannot_undo_the_parents_deletion_or_touch_a_fresh_memory(reviewer, parent, child):
    deleted, fresh = store.forget(stale(child), by=parent, now=timezone.now()), write(child, "Loves maps")
    assert "refused" in decide(reviewer, "undo", deleted)[0]
    assert "refused" in decide(reviewer, "delete", fresh)[0]
    assert facts(child) == ["Loves maps"]


def test_whoever_acts_first_wins_and_the_rest_of_a_batch_goes_on(reviewer, parent, child):
    gone = add_child(parent, "Tom")
    kept, confirmed, erased, untouched = memories = [
        *(stale(child, "Has weekly OT"), stale(child, "Uses a laptop"), stale(gone), stale(child, "Has a taxi"))
    ]
    decide(signed_in(hire(roles.REVIEWERS, "second")), "keep", kept)
    store.confirm(confirmed, by=parent, now=timezone.now())
    erasure.erase(erasure.Scope.CHILD, erased.child_id, by=parent, now=timezone.now())

    assert ["refused" in result for result in decide(reviewer, "delete", *memories)] == [True, True, True, False]
    assert facts(child) == [kept.fact, confirmed.fact]
    assert reloaded(untouched).deleted_at


def test_a_restricted_child_is_hidden_from_review(reviewer, child):
    memory = stale(child)
    consent.restrict(child, restricted=True)
    for page in ("review", "system-health", "memories/memory/", f"memories/memory/{memory.pk}/change/"):
        assert memory.fact not in reviewer.get(f"/admin/{page}", follow=True).text
    assert "refused" in decide(reviewer, "delete", memory)[0]


@pytest.mark.parametrize("body", ["", "[]", '{"decision": "keep", "memories": [{"id": 1}]}', "[" * 10_000])
def test_a_malformed_decision_is_a_400(reviewer, body):
    assert reviewer.post("/admin/review/decide", body, content_type="application/json").status_code == 400


def test_a_parent_gets_at_most_one_email_a_week_and_only_for_new_questions(reviewer, parent, child, mailoutbox):
    def sent_by(day):
        reminders.send_due(in_days(day))
        return len(mailoutbox)

    decide(reviewer, "ask", stale(child), stale(add_child(parent, "Tom")))
    assert [sent_by(0), sent_by(0)] == [1, 1]
    decide(reviewer, "ask", stale(child, "Uses a laptop"))
    assert [sent_by(6), sent_by(8), sent_by(16)] == [1, 2, 2]
    assert mailoutbox[0].to == [parent.email]
    assert not {"Mia", "Tom", "OT", "laptop"} & set(f"{mailoutbox[0].subject} {mailoutbox[0].body}".split())


def test_no_email_goes_for_an_answered_question_or_a_keys_child(reviewer, parent, child, keyed, mailoutbox):
    answered = stale(child)
    decide(reviewer, "ask", answered, stale(add_child(keyed.key)))
    store.confirm(answered, by=parent, now=timezone.now())
    reminders.send_due(timezone.now())
    assert mailoutbox == []


def test_an_email_that_could_not_be_sent_is_sent_later(reviewer, child, mailoutbox, monkeypatch):
    def hang_up(*_):
        raise SMTPServerDisconnected

    decide(reviewer, "ask", stale(child))
    with monkeypatch.context() as outage:
        outage.setattr(reminders, "send_mail", hang_up)
        reminders.send_due(timezone.now())
    reminders.send_due(timezone.now())
    assert len(mailoutbox) == 1
