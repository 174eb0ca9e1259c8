"""The web app's reply, the model budget, and what is sent for extraction."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from children.models import User
from memories import budget, chat, consent
from memories.extraction import pipeline
from tests.api.wire import DONE, chunk, events, transcript, user
from tests.helpers import add_child, facts, send, tell, write
from tests.mock_model import fact


def ask(api, child, content="What should I ask for?"):
    conversation = child.conversations.first() or child.conversations.create()
    response = api.post(
        f"/api/conversations/{conversation.pk}/reply", {"content": content}, HTTP_ACCEPT="text/event-stream"
    )
    assert (response.status_code, response["Content-Type"]) == (200, "text/event-stream")
    *deltas, last = events(response)
    assert last == "[DONE]"
    return "".join(delta["delta"] for delta in deltas), deltas[-1].get("problem")


def test_the_reply_is_streamed_with_the_context_first_and_recorded(model, api, child):
    write(child, "Has dyslexia", "diagnosis")
    assert ask(api, child, "Hello") == (model.reply, None)
    ask(api, child, "Yes please")
    assert model.last_prompt.startswith("CHILD CONTEXT:\nDIAGNOSIS: Has dyslexia\n\nYou help")
    assert model.last_prompt.endswith(f"Hello\n{model.reply}\nYes please")
    assert model.requests[-1]["store"] is False
    assert transcript(child)[:2] == [("user", "Hello"), ("assistant", model.reply)]


def test_with_no_model_the_reply_says_so_and_keeps_no_copy_of_the_memories(api, child):
    write(child, "Has dyslexia", "diagnosis")
    text, _ = ask(api, child, "Hello")
    assert text.startswith(chat.NO_MODEL)
    assert "Has dyslexia" in text
    assert transcript(child) == [("user", "Hello"), ("assistant", chat.NO_MODEL)]


def test_nothing_goes_to_a_model_that_the_parent_has_not_been_told_about(child, model, api):
    assert ask(api, child, "Hello") == (chat.NOT_AGREED, "consent_outdated")
    assert (model.requests, transcript(child)) == ([], [("user", "Hello")])
    api.patch(f"/api/children/{child.pk}", {"consent": True})
    assert ask(api, child) == (model.reply, None)


@pytest.mark.parametrize("change", [{"consent": False}, {"restricted": True}], ids=str)
def test_neither_memories_nor_replies_that_recite_them_are_sent_once_remembering_stops(model, api, child, change):
    write(child, "Has dyslexia", "diagnosis")
    send(child.conversations.create(), ("assistant", "You told me about her dyslexia."))
    api.patch(f"/api/children/{child.pk}", change)
    assert ask(api, child, "Hello") == (model.reply, None)
    assert "dyslexia" not in model.last_prompt
    assert model.requests[-1]["messages"][-1] == user("Hello")


def test_a_chat_without_consent_still_has_its_own_history(model, api, child):
    consent.answer(child, given=False, now=timezone.now())
    ask(api, child, "Hello")
    ask(api, child, "Yes please")
    assert model.last_prompt.endswith(f"Hello\n{model.reply}\nYes please")


def test_a_long_history_is_cut_from_its_start(model, api, child):
    send(child.conversations.create(), *["x" * 20_000] * 10)
    ask(api, child, "Hello")
    assert model.requests[-1]["messages"][1:] == [user("x" * 20_000), user("Hello")]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (lambda model: model.will_fail(500), chat.NO_REPLY),
        (lambda model: model.will(lambda exchange: exchange.send(200, b"<html>", "text/html")), chat.NO_REPLY),
        (lambda model: model.will_send(chunk("", "stop"), DONE), chat.NO_REPLY),
        (lambda model: model.will_send(chunk("Try"), then="drop"), "Try" + chat.CUT_SHORT),
    ],
    ids=["error", "rubbish", "empty", "broken"],
)
def test_a_failed_reply_says_so_and_keeps_only_the_parents_message(model, api, child, script, expected):
    script(model)
    assert ask(api, child, "Hello") == (expected, "no_reply")
    assert transcript(child) == [("user", "Hello")]


def test_a_child_erased_during_a_reply_stays_erased(model, api, child):
    response = api.post(f"/api/conversations/{child.conversations.create().pk}/reply", {"content": "Hello"})
    api.delete(f"/api/children/{child.pk}")
    assert events(response)[-1] == "[DONE]"
    assert transcript(child) == []


def test_contact_details_are_masked_before_extraction_and_facts_are_still_learned(model, api, child):
    private = ["07700 900123", "+44 20 7946 0958", "jo.bloggs@example.org", "SW1A 1AA", "943 476 5919"]
    said = "Mia has dyslexia. Ring {} or {}, or write to {}. We live at {} and her NHS number is {}.".format(*private)
    conversation = child.conversations.create()
    turns = [{"role": "assistant", "content": f"Is it still {private[0]}?"}, user(said)]
    api.post(f"/api/conversations/{conversation.pk}/messages", {"messages": turns})
    model.will_extract(fact("Has dyslexia", "diagnosis", "has dyslexia"))
    pipeline.drain(conversation.pk)
    (request,) = model.requests
    assert [detail for detail in private if detail in str(request)] == []
    assert (request["store"], facts(child)) == (False, ["Has dyslexia"])


class TestBudget:
    def test_replies_stop_at_the_accounts_limit_and_the_message_is_kept(self, model, api, parent, child, settings):
        settings.ACCOUNT_DAILY_MODEL_CALLS = 1
        brother = add_child(parent, "Sam")
        assert ask(api, child) == (model.reply, None)
        assert ask(api, brother, "Hello") == (chat.OVER_BUDGET, "over_budget")
        assert (len(model.requests), transcript(brother)) == (1, [("user", "Hello")])

    def test_past_the_limit_the_built_in_extractor_reads_and_replies_go_on(self, model, api, child, settings):
        settings.ACCOUNT_DAILY_MODEL_CALLS = 1
        tell(child, "Hello")
        tell(child, "Mia has dyslexia.")
        assert (len(model.requests), facts(child)) == (1, ["Has dyslexia"])
        assert ask(api, child) == (model.reply, None)

    def test_closing_an_account_and_opening_another_gives_nothing_back(self, db, settings):
        settings.SITE_DAILY_MODEL_CALLS = 2
        allowed = []
        for _ in range(3):
            parent = User.objects.create_user("again@example.com")
            allowed.append(spend(add_child(parent)))
            parent.delete()
        assert allowed == [True, True, False]

    def test_one_account_past_its_limit_takes_nothing_from_the_others(self, child, settings):
        settings.ACCOUNT_DAILY_MODEL_CALLS, settings.SITE_DAILY_MODEL_CALLS = 1, 2
        assert [spend(child) for _ in range(3)] == [True, False, False]
        assert spend(add_child(User.objects.create_user("other@example.com")))

    def test_it_starts_again_the_next_day(self, child, settings):
        settings.ACCOUNT_DAILY_MODEL_CALLS = settings.SITE_DAILY_MODEL_CALLS = 1
        assert [spend(child, days_on=days) for days in (0, 0, 2, 2)] == [True, False, True, False]

    def test_a_key_has_none(self, keyed, settings):
        settings.SITE_DAILY_MODEL_CALLS = 0
        assert spend(add_child(keyed.key))

    def test_calls_at_the_same_moment_cannot_overspend(self, transactional_db, child, settings):
        settings.ACCOUNT_DAILY_MODEL_CALLS = 3

        def attempt(_):
            try:
                return spend(child)
            finally:
                connection.close()

        with ThreadPoolExecutor(8) as threads:
            assert sum(threads.map(attempt, range(8))) == 3


def spend(child, days_on=0):
    return budget.spend(child, budget.Purpose.REPLY, now=timezone.now() + timedelta(days=days_on))
