"""The cooldown and the sweep, with a real worker and real Redis."""

import pytest
from celery.contrib.testing.worker import start_worker
from django.core.cache import cache
from django.core.management import call_command

from children.models import Reading
from memories import store, tasks
from memories.models import JobRun
from spektra.celery import app
from tests.helpers import days_ago, facts, send, wait_for, write
from tests.mock_model import fact

pytestmark = pytest.mark.django_db(transaction=True)

DYSLEXIA = fact("Has dyslexia", "diagnosis", "has dyslexia")


@pytest.fixture(scope="module")
def worker():
    app.control.purge()
    with start_worker(app, perform_ping_check=False, queues=[tasks.LIVE, tasks.BULK], shutdown_timeout=30):
        yield


def wait_until_read(conversation):
    wait_for(lambda: not conversation.messages.filter(reading=Reading.UNREAD).exists(), seconds=30)


def test_a_burst_in_a_cooldown_is_read_by_one_trailing_run(worker, model, child, settings):
    settings.COOLDOWN_SECONDS = 3
    conversation = child.conversations.create()
    send(conversation, "Hello")
    wait_until_read(conversation)
    model.will_extract(DYSLEXIA)
    for text in ("She has dyslexia", "Thanks", "Bye"):
        send(conversation, text)
    wait_until_read(conversation)
    assert (facts(child), len(model.requests)) == (["Has dyslexia"], 2)


def test_a_failed_run_is_retried_without_another_message(worker, model, child):
    model.will_fail(503)
    model.will_extract(DYSLEXIA)
    conversation = child.conversations.create()
    send(conversation, "She has dyslexia")
    wait_until_read(conversation)
    assert facts(child) == ["Has dyslexia"]


def test_the_sweep_finds_a_message_whose_task_was_lost(worker, model, child):
    model.will_extract(DYSLEXIA)
    conversation = child.conversations.create()
    conversation.messages.create(child=child, content="She has dyslexia")
    tasks.sweep()
    wait_until_read(conversation)
    assert (facts(child), JobRun.objects.get(name="sweep").count) == (["Has dyslexia"], 1)


def test_with_no_cache_a_run_goes_ahead(model, child, settings, tmp_path):
    settings.COOLDOWN_SECONDS = 60
    settings.CACHES = {"default": settings.CACHES["default"] | {"LOCATION": f"unix://{tmp_path}/gone.sock"}}
    assert cache.add("anything", 1) is None
    model.will_extract(DYSLEXIA)
    conversation = child.conversations.create()
    conversation.messages.create(child=child, content="She has dyslexia")
    tasks.read(str(conversation.pk))
    assert facts(child) == ["Has dyslexia"]


def test_the_purge_is_a_command_and_a_scheduled_job(parent, child, capsys):
    store.forget(write(child, "Loves trains"), by=parent, now=days_ago(91))
    call_command("purge_memories")
    assert (capsys.readouterr().out, child.memories.count()) == ("Purged 1 memories.\n", 0)
    assert {tasks.purge.name, tasks.sweep.name} <= {job["task"] for job in app.conf.beat_schedule.values()}
