import json

import pytest
from django.db import OperationalError
from rest_framework.test import APIClient

from children.models import Child
from memories import recall
from tests.api.wire import post_json, user
from tests.helpers import write


def refusal(response, status=400):
    """The fields that an error names, once it is seen to have the one shape."""
    assert (response.status_code, response.json().keys()) == (status, {"code", "detail", "fields"})
    return list(response.json()["fields"])


@pytest.fixture
def messages(child):
    return f"/api/conversations/{child.conversations.create().pk}/messages"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("name", value) for value in ["", " ", None, 7, "x" * 101, "a\0b", "\ud83d", ["Mia"]]),
        *(("consent", value) for value in ["yes", 1, None]),
        *(("date_of_birth", value) for value in ["14/03/2018", "2999-01-01", 20180314, "\ud83d"]),
        *(("pronouns", value) for value in ["it", "\ud83d", {"a": 1}]),
        ("family", "\0"),
        ("surname", "Jones"),
    ],
    ids=ascii,
)
def test_a_bad_detail_is_named(api, field, value):
    assert refusal(post_json(api, "/api/children", {"name": "Mia", "consent": True, field: value})) == [field]
    assert not Child.objects.exists()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("content", value) for value in ["", "a\0", "\udc00", None, "x" * 20_001]),
        *(("sent_at", value) for value in ["yesterday", 5, "0001-01-01T00:00:00+14:00", "1900-01-01T00:00:00Z"]),
        ("role", "system"),
        ("sentAt", "2026-01-01T00:00:00Z"),
        ("external_id", "x" * 201),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_one_bad_message_is_named_and_none_is_stored(api, child, messages, field, value):
    batch = {"messages": [user("Fine"), user("Fine") | {field: value}]}
    assert refusal(post_json(api, messages, batch)) == [f"messages.1.{field}"]
    assert not child.messages.exists()


@pytest.mark.parametrize("batch", [[], "Hello", None, {}, [user("Hello")] * 10_001], ids=range(5))
def test_a_batch_is_a_list_of_1_to_10000(api, messages, batch):
    assert refusal(post_json(api, messages, {"messages": batch})) == ["messages"]


def test_an_error_stays_short_and_printable_whatever_was_sent(api, messages):
    response = post_json(api, messages, {"messages": [{"\ud83d" * 5000: 1}, None, *[{"role": "x" * 9000}] * 500]})
    assert len(refusal(response)) == 50
    assert len(response.content) < 20_000


@pytest.mark.parametrize(
    "body",
    [b"[]", b"null", b'"Mia"', b"{", b"\xff\xfe\xfd", b'{"a": NaN}', b'{"a": 1e999}', b'{"a": %s}' % (b"9" * 5000)]
    + [b'{"a": %s}' % (b"[" * depth + b"]" * depth) for depth in (101, 100_000)],
    ids=range(10),
)
def test_a_body_that_is_not_a_sane_json_object_is_refused(api, child, body):
    response = api.patch(f"/api/children/{child.pk}", body, content_type="application/json")
    assert (refusal(response), response.json()["code"]) == ([], "parse_error")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it_is_read(api, encoding):
    body = json.dumps({"name": "Zoë", "consent": True}, ensure_ascii=False).encode(encoding)
    assert api.post("/api/children", body, content_type="application/json").json()["name"] == "Zoë"


def test_a_body_over_the_limit_is_refused_before_it_is_read(api, messages):
    response = api.post(messages, b"{}", content_type="application/json", CONTENT_LENGTH=str(10 * 2**20 + 1))
    refusal(response, 413)
    assert "10 MB" in response.json()["detail"]


@pytest.mark.parametrize(
    "query",
    ["limit=0", "limit=-1", "limit=ten", "limit=²", "offset=-1", f"offset={2**63}", "state=gone", "category=x"]
    + [f"{name}=%00" for name in ("q", "tag", "source", "extracted_key", "conversation")],
)
def test_a_bad_query_is_named(api, child, query):
    assert refusal(api.get(f"/api/children/{child.pk}/memories?{query}")) == [query.partition("=")[0]]


def test_bytes_that_are_not_text_in_a_query_find_nothing(api, child):
    write(child, "Loves trains")
    assert api.get(f"/api/children/{child.pk}/memories/count?q=%ED%A0%BD").json() == {"count": 0}
    assert refusal(api.get(f"/api/children/{child.pk}/context?q=%00")) == ["q"]


def test_every_other_error_has_the_same_shape(api, parent, child, monkeypatch):
    refusal(APIClient().get("/api/children"), 401)
    refusal(api.get("/api/children/"), 404)
    refusal(api.get("/api/children/7"), 404)
    refusal(api.put("/api/children"), 405)
    refusal(api.options("/api/children"), 405)
    refusal(api.post("/api/children", "name=Mia", content_type="text/plain"), 415)
    refusal(api.get("/api/children?" + "a&" * 2000))

    forged = APIClient(enforce_csrf_checks=True)
    forged.force_login(parent)
    refusal(forged.delete(f"/api/children/{child.pk}"), 403)

    api.raise_request_exception = False
    for error, status in ((OperationalError, 503), (KeyError, 500)):

        def fail(*_, error=error, **__):
            raise error("Has dyslexia")

        monkeypatch.setattr(recall, "context_for", fail)
        response = api.get(f"/api/children/{child.pk}/context")
        refusal(response, status)
        assert b"dyslexia" not in response.content
