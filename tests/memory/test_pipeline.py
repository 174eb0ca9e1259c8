"""Nothing said is lost, and nothing deleted returns, whatever the model does. The model here is scripted."""

import json
import sys
import time
from contextlib import closing

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from children.models import Child, Reading
from memories import consent, erasure, store, tasks
from memories.extraction import pipeline
from memories.extraction.pipeline import Progress
from memories.models import ExtractionRun, Memory, MemoryCandidate
from tests.helpers import add_child, days_ago, extracting, facts, learn, on, send, tell, wait_for, write
from tests.mock_model import fact

pytestmark = pytest.mark.usefixtures("model")

DYSLEXIA = fact("Has dyslexia", "diagnosis", "has dyslexia")


def readings(conversation):
    return list(conversation.messages.filter(role="user").order_by("id").values_list("reading", flat=True))


def test_the_model_s_fact_is_stored_with_its_quote_and_source(model, child):
    model.will_extract(DYSLEXIA)
    conversation = tell(child, "She has dyslexia")
    memory = child.memories.get()
    assert (memory.fact, memory.quote, memory.origin) == ("Has dyslexia", "has dyslexia", conversation.messages.get())
    assert (model.requests[0]["store"], ExtractionRun.objects.get().tokens) == (False, 100)


@pytest.mark.parametrize("quote", ["rough day", "she was diagnosed with ADHD"])
def test_an_invention_is_rejected_and_keeps_no_text(model, child, quote):
    model.will_extract(fact("Has ADHD", "diagnosis", quote, 0.95))
    tell(child, "She had a rough day.")
    candidate = child.candidates.get()
    assert (facts(child), candidate.decision, candidate.fact, candidate.quote) == ([], "rejected", "", "")


@pytest.mark.parametrize("quote", ["Has dyslexia", "ok"])
def test_a_recited_memory_is_not_refreshed(model, child, quote):
    memory = write(child, "Has dyslexia", at=days_ago(30))
    for _ in range(10):
        model.will_extract(fact("Has dyslexia", "diagnosis", quote))
        tell(child, ("assistant", "I remember: Has dyslexia"), "ok")
    assert child.memories.get().confirmed_at == memory.confirmed_at


def test_a_suggestion_from_the_assistant_is_not_remembered(model, child):
    model.will_extract(fact("May have dyspraxia", "diagnosis", "It may be dyspraxia", status="pending"))
    tell(child, ("assistant", "It may be dyspraxia."), "I'll read up.")
    assert facts(child) == []


def test_a_reference_to_a_memory_that_was_not_shown_changes_no_other_row(model, child):
    for text in ("Loves trains", "Has autism", "In Year 4"):
        write(child, text, at=days_ago(9))
    model.will_extract(DYSLEXIA | {"replaces": [12, 0, -1, 1, 2, 3]})
    tell(child, "She has dyslexia")
    assert facts(child) == ["Has autism", "Has dyslexia", "In Year 4", "Loves trains"]


@pytest.mark.parametrize("rubbish", ["\ud83d", "\x00"], ids=["half an emoji", "NUL"])
@pytest.mark.parametrize("field", ["fact", "quote", "category", "key", "about"])
def test_bad_characters_in_one_fact_do_not_cost_the_others(model, child, field, rubbish):
    spoiled = fact("Loves trains", "preference", "loves trains")
    model.will_extract(spoiled | {field: spoiled.get(field, "") + rubbish}, DYSLEXIA)
    conversation = tell(child, "She loves trains and has dyslexia")
    assert "Has dyslexia" in facts(child)
    assert readings(conversation) == [Reading.READ]


def test_a_relative_date_is_counted_from_when_the_message_was_sent(model, child):
    model.will_extract(fact("The review was yesterday", "history", "The review was yesterday"))
    tell(child, "The review was yesterday.", at=on("2026-03-10"))
    assert "9 March 2026" in facts(child)[0]


def test_a_burst_is_read_in_order_in_windows_of_ten(model, child):
    model.will_extract(DYSLEXIA)
    conversation = tell(child, "She has dyslexia <0>", *(f"and <{number}>" for number in range(1, 25)))
    shown = [[n for n in range(25) if f"<{n}>" in json.dumps(request)] for request in model.requests]
    assert shown == [list(range(9)), list(range(8, 18)), list(range(15, 25))]
    assert (facts(child), set(readings(conversation))) == (["Has dyslexia"], {Reading.READ})


def test_a_move_is_noticed_among_two_hundred_memories_of_which_thirty_are_shown(model, child):
    school = write(child, "Attends Oakfield", "school", at=days_ago(300))
    Memory.objects.bulk_create(
        Memory(child=child, category="history", fact=f"Visited museum {n}", fact_hash=n) for n in range(199)
    )
    model.will_extract(fact("Attends Brookside", "school", "started at Brookside"))
    tell(child, "She started at Brookside")
    assert child.memories.get(fact="Attends Brookside").supersedes == school
    assert (model.last_prompt.count("Visited museum"), model.last_prompt.count("Attends Oakfield")) == (29, 1)


BAD_ANSWERS = {
    "cut off": lambda exchange: exchange.say(json.dumps({"facts": [DYSLEXIA] * 6})[:-120], "length"),
    "cut off between facts": lambda exchange: exchange.say('{"facts": []}', "length"),
    "refusal": lambda exchange: exchange.say(None, refusal="I cannot help with that."),
    "prose": lambda exchange: exchange.say("Here are the facts!"),
    "wrong shape": lambda exchange: exchange.say('{"memories": 3}'),
    "no choices": lambda exchange: exchange.send(200, {"choices": []}),
    "a web page": lambda exchange: exchange.send(200, b"<html>", "text/html"),
    "413": lambda exchange: exchange.send(413, {}),
    "400": lambda exchange: exchange.send(400, {"error": {"message": "She has dyslexia"}}),
}


@pytest.mark.parametrize("answer", BAD_ANSWERS)
def test_a_bad_answer_is_a_visible_failure_and_is_retried(model, child, answer):
    model.will(BAD_ANSWERS[answer])
    model.will_extract(DYSLEXIA)
    conversation = tell(child, "She has dyslexia")
    assert (readings(conversation), ExtractionRun.objects.exclude(error="").count()) == ([Reading.UNREAD], 1)
    assert conversation.messages.get().attempts == 1
    pipeline.drain(conversation.pk)
    assert facts(child) == ["Has dyslexia"]


def test_an_outage_or_a_hang_is_retried_however_long_it_lasts(model, child, settings):
    for status in (500, 503, 429, 401, 404, 502):
        model.will_fail(status)
    for _ in ("the window", "the trivial question"):
        model.will(lambda exchange: time.sleep(1))
    conversation = tell(child, "She has dyslexia")
    assert [pipeline.drain(conversation.pk) for _ in range(5)] == [Progress.SETBACK] * 5
    settings.MODEL_TIMEOUT = 0.2
    assert pipeline.drain(conversation.pk) == Progress.SETBACK
    assert conversation.messages.get().attempts == 0
    settings.MODEL_TIMEOUT = 5
    model.will_extract(DYSLEXIA)
    pipeline.drain(conversation.pk)
    assert facts(child) == ["Has dyslexia"]


def test_a_window_that_fails_five_times_is_stepped_over_and_can_be_retried(model, child):
    for _ in range(5):
        model.will(BAD_ANSWERS["prose"])
    conversation = tell(child, "She has dyslexia")
    for _ in range(3):
        pipeline.drain(conversation.pk)
    tell(child, "Thanks")
    assert readings(conversation) == [Reading.FAILED, Reading.READ]

    model.will_extract(DYSLEXIA)
    assert tasks.retry_failed(child.messages.all()) == 1
    pipeline.drain(conversation.pk)
    assert facts(child) == ["Has dyslexia"]


@pytest.mark.parametrize("too_slow", [lambda exchange: exchange.is_hung_up_on(5), lambda e: e.send(504, {})])
def test_a_window_that_always_times_out_while_the_model_answers_is_stepped_over(model, child, settings, too_slow):
    settings.MODEL_TIMEOUT = 0.5
    for _ in range(5):
        model.will(too_slow)
        model.will(lambda exchange: exchange.say("OK"))
    conversation = tell(child, "She has dyslexia")
    for _ in range(4):
        pipeline.drain(conversation.pk)
    tell(child, "Thanks")
    assert readings(conversation) == [Reading.FAILED, Reading.READ]
    assert "dyslexia" not in json.dumps(model.requests[1])


def test_a_window_that_keeps_killing_its_worker_is_stepped_over(model, child, monkeypatch):
    conversation = child.conversations.create()
    send(conversation, "She has dyslexia")
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "learn_from", lambda *window: sys.exit())
        for _ in range(1 + pipeline.MAX_ATTEMPTS):
            with pytest.raises(SystemExit):
                pipeline.drain(conversation.pk)
            conversation.messages.update(received_at=days_ago(1))  # the sweep comes later
    tell(child, "Thanks")
    assert readings(conversation) == [Reading.FAILED, Reading.READ]


@pytest.mark.parametrize("waited", [0, 1])
@pytest.mark.parametrize(("status", "tries"), [(400, 1), (503, 0)])
def test_a_fault_counts_once_and_an_outage_never_however_long_the_window_waited(model, child, waited, status, tries):
    conversation = child.conversations.create()
    conversation.messages.create(child=child, content="She has dyslexia", received_at=days_ago(waited))
    model.will_fail(status)
    assert (pipeline.drain(conversation.pk), conversation.messages.get().attempts) == (Progress.SETBACK, tries)


@pytest.mark.django_db(transaction=True)
def test_a_reader_whose_statements_time_out_does_not_keep_its_thread_locked(child):
    conversation = child.conversations.create()
    with closing(connection.copy()) as migration, migration.cursor() as cursor:
        cursor.execute("BEGIN; LOCK TABLE children_message")
        connection.cursor().execute("SET lock_timeout = 10")
        with pytest.raises(OperationalError):
            pipeline.drain(conversation.pk)
        wait_for(lambda: not cursor.execute("SELECT FROM pg_locks WHERE locktype = 'advisory'").rowcount, seconds=5)
    connection.close()


def test_a_deleted_fact_s_message_is_no_longer_shown(model, parent, child):
    model.will_extract(DYSLEXIA)
    model.will_extract(DYSLEXIA)
    tell(child, "She has dyslexia")
    store.forget(child.memories.get(), by=parent, now=timezone.now())
    tell(child, "thanks")
    assert (facts(child), "dyslexia" in model.requests[-1]["messages"][-1]["content"]) == ([], False)


INTERRUPTIONS = {
    "delete it": lambda child, **now: store.forget(child.memories.get(), **now),
    "delete all": store.forget_all,
    "delete the conversation": lambda child, **now: store.forget_thread(
        child.conversations.get(), memories_too=True, **now
    ),
    "withdraw consent": lambda child, by, now: consent.answer(child, given=False, now=now),
    "erase": lambda child, **now: erasure.erase(erasure.Scope.CHILD, child.pk, **now),
}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_a_run_in_flight_writes_nothing_after_a_deletion(model, parent, child, interruption):
    learn(child, "Is autistic", "diagnosis")
    model.will(
        extracting(
            fact("Has ASD", "diagnosis", "has ASD"),
            after=lambda: INTERRUPTIONS[interruption](child, by=parent, now=timezone.now()),
        )
    )
    tell(child, "She has ASD")
    assert not Memory.objects.active().exists() and not MemoryCandidate.objects.waiting().exists()
    assert not ExtractionRun.objects.exclude(error="").exists()


def test_what_was_said_without_consent_is_never_shown_even_later(model, parent):
    child = add_child(parent, consent=False)
    tell(child, "She has dyslexia", ("assistant", "Tell me about her dyslexia"))
    consent.answer(child, given=True, now=timezone.now())
    tell(child, "Hello again")
    assert (len(model.requests), "dyslexia" in model.requests[0]["messages"][-1]["content"]) == (1, False)


def test_restriction_pauses_reading_and_lifting_it_resumes(model, child):
    consent.restrict(child, restricted=True)
    conversation = tell(child, "She has dyslexia")
    assert (model.requests, readings(conversation)) == ([], [Reading.UNREAD])
    consent.restrict(child, restricted=False)
    model.will_extract(DYSLEXIA)
    pipeline.drain(conversation.pk)
    assert facts(child) == ["Has dyslexia"]


def test_text_stays_on_the_server_until_the_parent_has_been_told_of_the_model(model, child):
    Child.objects.update(told_of="")
    tell(child, "Mia has dyslexia.")
    assert (model.requests, facts(child)) == ([], ["Has dyslexia"])


def test_a_turn_with_a_fact_takes_a_fixed_number_of_statements(model, keyed, django_assert_num_queries):
    child = add_child(keyed.key)
    conversation = child.conversations.create()
    for text in ("Loves trains", "Has autism", "In Year 4"):
        write(child, text)
    model.will_extract(DYSLEXIA)
    with django_assert_num_queries(14):  # two are the test's own savepoint
        send(conversation, "She has dyslexia", ("assistant", "Thank you."))
        pipeline.drain(conversation.pk)
    assert "Has dyslexia" in facts(child)
