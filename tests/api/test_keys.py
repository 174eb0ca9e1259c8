"""Keys, and how often a caller may ask."""

import io
import socket
import time

import pytest
from django.core.management import CommandError, call_command
from rest_framework.test import APIClient

from children.models import ApiKey
from memories import breaker, tasks
from tests.api.wire import user
from tests.helpers import add_child

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _redis_is_trusted(monkeypatch):
    monkeypatch.setattr(breaker, "_resting_until", 0)


def key_command(*arguments):
    output = io.StringIO()
    call_command("key", *arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def children_for(secret):
    return APIClient().get("/api/children", headers={"Authorization": f"Bearer {secret.strip()}"})


def test_a_new_key_is_printed_alone_and_stored_hashed():
    (secret,) = key_command("my bot").splitlines()
    assert children_for(secret).status_code == 200
    assert secret not in str(ApiKey.objects.values().get())


def test_the_list_shows_last_use_and_no_secret():
    secret = key_command("my bot").strip()
    assert key_command("--list").split()[-4:] == ["-", "-", "my", "bot"]
    children_for(secret)
    listing = key_command("--list")
    assert ":" in listing.split()[-4]
    assert secret[:12] in listing
    assert secret not in listing


def test_a_revoked_key_stops_at_once():
    secret = key_command("bot")
    key_command("--revoke", "bot")
    response = children_for(secret)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_a_rotated_key_keeps_its_children():
    old = key_command("bot")
    add_child(ApiKey.objects.get())
    new = key_command("--rotate", old[:12])
    assert (children_for(old).status_code, children_for(new).json()["count"]) == (401, 1)


@pytest.mark.parametrize("arguments", [[], [" "], ["x" * 101], ["--revoke", "twin"], ["--rotate", "nobody"]])
def test_an_unclear_command_changes_nothing(arguments):
    secrets = [key_command("twin"), key_command("twin")]
    with pytest.raises(CommandError):
        key_command(*arguments)
    assert [children_for(secret).status_code for secret in secrets] == [200, 200]
    assert ApiKey.objects.count() == 2


@pytest.mark.parametrize("header", ["Bearer", "Bearer wrong", "Bearer é\0"], ids=ascii)
def test_a_bad_key_does_not_fall_back_on_the_cookie(api, header):
    assert api.get("/api/children", HTTP_AUTHORIZATION=header).status_code == 401


def test_keys_and_parents_have_limits_of_their_own_each_minute(api, keyed, settings, monkeypatch):
    settings.KEY_REQUESTS_PER_MINUTE, settings.PARENT_REQUESTS_PER_MINUTE = 2, 1
    minute = time.time() // 60 * 60
    monkeypatch.setattr(time, "time", lambda: minute + 45)
    assert [api.get("/api/children").status_code for _ in range(2)] == [200, 429]
    assert [keyed.get("/api/children").status_code for _ in range(3)] == [200, 200, 429]
    assert children_for(key_command("another")).status_code == 200
    assert keyed.get("/api/children")["Retry-After"] == "15"
    assert keyed.post("/v1/chat/completions").json()["error"]["type"] == "rate_limit_error"
    monkeypatch.setattr(time, "time", lambda: minute + 60)
    assert keyed.get("/api/children").status_code == 200


def test_a_frozen_redis_is_waited_for_once_and_then_left_alone(keyed, settings, monkeypatch):
    conversation, queued = add_child(keyed.key).conversations.create(), []
    monkeypatch.setattr(tasks, "read_soon", lambda thread_id, queue: queued.append(thread_id))
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        location = f"redis://127.0.0.1:{frozen.getsockname()[1]}"
        settings.CACHES = {"default": settings.CACHES["default"] | {"LOCATION": location}}
        for _ in range(3):
            keyed.post(f"/api/conversations/{conversation.pk}/messages", {"messages": [user("Hello")]})
        assert (conversation.messages.filter(reading="unread").count(), queued) == (3, [])
        frozen.setblocking(False)
        frozen.accept()[0].close()
        with pytest.raises(BlockingIOError):
            frozen.accept()
