"""Every route in the URLconf, tried by everyone. A new route is private until a table here says otherwise."""

import re
from copy import deepcopy
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver
from django.utils import timezone

from children.models import ApiKey, User
from dashboard import roles
from dashboard.models import AuditEntry
from memories import erasure
from memories.documents.adding import add_document
from memories.vocabulary import Doubt
from tests.helpers import add_child, days_ago, learn, send
from tests.staff.team import hire, logged, signed_in

NAME, FACT, WORDS = "Zebedee", "quokka", "xylophone"  # in the child's name, a fact, and only the parent's own words
REVIEWER, OFFICER, ADMINISTRATOR = roles.ROLES

PUBLIC = {
    *("healthz", "", "erased", "api/schema", "api/docs", "admin/set-up/<token>", "admin/logout/"),
    *("accounts/login/", "accounts/signup/", "accounts/logout/", "accounts/inactive/", "accounts/confirm-email/"),
    *("accounts/password/reset/", "accounts/password/reset/done/", "accounts/password/reset/key/done/"),
    r"accounts/^confirm-email/(?P<key>[-:\w]+)/$",
    r"accounts/^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
}
# Who may use each staff route, besides an administrator.
STAFF = {
    **dict.fromkeys(
        (
            *("admin/", "admin/login/", "admin/jsi18n/", "api/admin/system-health/memory-stats"),
            *("admin/system-health", "admin/system-health/workers", "admin/system-health/plotly.min.js"),
        ),
        (REVIEWER, OFFICER),
    ),
    **dict.fromkeys(
        (
            *("admin/review", "admin/review/decide"),
            *("admin/memories/memory/", "admin/memories/memory/<path:object_id>/change/"),
        ),
        (REVIEWER,),
    ),
    **dict.fromkeys(
        (
            *("admin/privacy/find", "admin/privacy/<scope>/<uuid:subject_id>"),
            *("admin/dashboard/privacyrequest/", "admin/privacy/requests/<uuid:request_id>"),
            *("admin/children/child/", "admin/children/child/<path:object_id>/change/"),
            *("admin/memories/erasurereceipt/", "admin/memories/erasurereceipt/<path:object_id>/change/"),
            *("admin/dashboard/auditentry/", "admin/dashboard/auditentry/<path:object_id>/change/"),
        ),
        (OFFICER,),
    ),
    **dict.fromkeys(
        (
            *("admin/staff", "admin/system-health/retry", "admin/memories/memorycandidate/"),
            *("admin/children/apikey/", "admin/children/apikey/add/"),
            *("admin/children/apikey/<uuid:key_id>/replace/", "admin/children/apikey/<uuid:key_id>/revoke/"),
        ),
        (),
    ),
}
MAY_SEE = {REVIEWER: {FACT}, OFFICER: {NAME}, ADMINISTRATOR: {NAME, FACT}}
PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")


def discover(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from discover(pattern.url_patterns, route)
        else:
            view = getattr(pattern.callback, "view_class", None)
            methods = [name for name in ("get", "post", "put", "patch", "delete") if hasattr(view, name)]
            yield route, methods or ["get", "post"]


@pytest.fixture
def routes():
    found = dict(discover(get_resolver().url_patterns))
    assert PUBLIC | STAFF.keys() <= found.keys(), "A table names a route that has gone"
    assert STAFF.keys() == {route for route in found.keys() - PUBLIC if "admin/" in route}, "Who may use the new route?"
    return found


def household(owner, *, name, fact, words):
    child = add_child(owner, name)
    memory = learn(child, f"Sees a {fact} therapist", "provision", at=days_ago(400))
    child.memories.update(quote=words)
    learn(child, f"Loves {fact} videos", "preference", doubt=Doubt.UNSURE)
    send(child.conversations.get(), words)
    document, _ = add_document(child, f"A letter about the {words}.", title=words, now=timezone.now())
    ids = {
        "child_id": child.pk,
        "memory_id": memory.pk,
        "candidate_id": child.candidates.waiting().get().pk,
        "conversation_id": child.conversations.get().pk,
        "document_id": document.pk,
    }
    return SimpleNamespace(child=child, ids=ids)


@pytest.fixture
def scene(parent, monkeypatch):
    monkeypatch.setattr("dashboard.pipeline.PING_SECONDS", 0.01)
    ours = household(parent, name=NAME, fact=FACT, words=WORDS)
    clerk = hire(OFFICER, "clerk")
    ours.others = {
        "request_id": logged("erasure", ours.child, by=clerk).pk,
        "key_id": ApiKey.issue("Spare")[0].pk,
        "scope": "child",
        "subject_id": ours.child.pk,
        **dict.fromkeys(("token", "key", "uidb36"), "x"),
    }
    ours.objects = {
        "child": ours.child.pk,
        "memory": ours.ids["memory_id"],
        "auditentry": AuditEntry.objects.first().pk,
        "erasurereceipt": erasure.erase(erasure.Scope.CHILD, uuid4(), by=None, now=timezone.now()).pk,
    }
    return ours


def address(route, scene, **instead):
    values = scene.ids | scene.others | instead
    if "object_id" in route:
        values["object_id"] = scene.objects[route.split("/")[2]]
    return "/" + PARAMETER.sub(lambda match: str(values[match[1] or match[2]]), route).replace("^", "").rstrip("$")


def attempt(client, method, url, **options):
    """One request, then undone. Gives the response, with its text as `.words`."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        if method != "get" and url.startswith(("/api/", "/v1/")):
            options = {"data": {}, "content_type": "application/json"} | options
        response = getattr(client, method)(url, **options)
        response.words = response.getvalue().decode(errors="replace").casefold()
        transaction.set_rollback(True)
    client.cookies = cookies
    assert response.status_code < 500 or url.startswith("/v1/"), f"{method} {url}"
    return response


def seen_in(response):
    return {mark for mark in (NAME, FACT, WORDS) if mark.casefold() in response.words}


def is_sent_to_sign_in(response):
    return response.status_code == 302 and response.url.startswith(("/accounts/login/", "/admin/login/"))


def is_refused(response):
    return response.status_code in (401, 403) or is_sent_to_sign_in(response)


def family_ids_in(route):
    return [name for name in re.findall(r":(\w+_id)>", route) if route not in STAFF]


def visitor(who):
    match who:
        case "another family":
            user = User.objects.create_user("other@example.com")
            return signed_in(user), user
        case "a key":
            key, secret = ApiKey.issue("Another bot")
            return Client(headers={"Authorization": f"Bearer {secret}"}), key
    return signed_in(user := hire(who)), user


def test_a_stranger_reaches_only_the_public_routes(routes, scene, client):
    for route, methods in routes.items():
        for method in methods:
            response = attempt(client, method, address(route, scene))
            assert not seen_in(response), route
            if route.startswith(("api/", "v1/")) and route not in PUBLIC:
                assert response.status_code == 401, (method, route)
            elif route not in PUBLIC:
                assert is_sent_to_sign_in(response), (method, route)


def test_the_owner_reaches_every_route_that_others_must_not(routes, scene, parent):
    """Without this, a 404 for someone else might only mean that the test had built a wrong address."""
    client, seen = signed_in(parent), set()
    for route in filter(family_ids_in, routes):
        response = attempt(client, routes[route][0], address(route, scene))
        assert response.status_code != 404 and not is_refused(response), route
        seen |= seen_in(response)
    assert seen == {NAME, FACT, WORDS}


@pytest.mark.parametrize("who", ["another family", "a key", *roles.ROLES])
def test_nobody_else_reaches_a_family_and_staff_reach_only_their_own_tools(routes, scene, who):
    client, _ = visitor(who)
    seen = set()
    for route, methods in routes.items():
        for method in methods:
            response = attempt(client, method, address(route, scene))
            if route in STAFF and who in (*STAFF[route], ADMINISTRATOR):
                seen |= seen_in(response)
                assert method != "get" or (response.status_code != 404 and not is_refused(response)), route
                continue
            assert not seen_in(response), (method, route)
            if route in STAFF:
                assert is_refused(response) or response.status_code == 405, (method, route)
            elif family_ids_in(route) and who == "a key" and not route.startswith("api/"):
                assert is_sent_to_sign_in(response), (method, route)
            elif family_ids_in(route):
                assert response.status_code in (404, 405), (method, route)
    assert seen == MAY_SEE.get(who, set())


@pytest.mark.parametrize("who", ["another family", "a key"])
def test_ones_own_child_is_no_way_to_someone_elses_records(routes, scene, who):
    client, owner = visitor(who)
    theirs = household(owner, name="Ola", fact="music", words="piano")
    nested = [route for route in routes if len(family_ids_in(route)) > 1]
    for route in filter(lambda route: who != "a key" or route.startswith("api/"), nested):
        for method in routes[route]:
            response = attempt(client, method, address(route, scene, child_id=theirs.child.pk))
            assert response.status_code in (404, 405), (method, route)

    # Ids that travel in a body or a header.
    ours, move = str(scene.child.pk), f"/api/children/{theirs.child.pk}/memories/{theirs.ids['memory_id']}/move"
    for url, body in [("/api/memory/add", {"child_id": ours, "text": "Loves trains"}), (move, {"child_id": ours})]:
        assert attempt(client, "post", url, data=body).status_code == 404, url
    chat = {"messages": [{"role": "user", "content": "Hello"}]}
    for headers in [
        {"X-Spektra-Child": ours},
        {"X-Spektra-Child": str(theirs.child.pk), "X-Spektra-Conversation": str(scene.ids["conversation_id"])},
    ]:
        response = attempt(client, "post", "/v1/chat/completions", data=chat, headers=headers)
        assert response.status_code == (404 if who == "a key" else 403)


def test_off_loopback_a_password_alone_opens_no_staff_route(routes, scene, settings):
    settings.LOOPBACK_ONLY = False
    client, _ = visitor(ADMINISTRATOR)
    for route in STAFF:
        for method in routes[route]:
            assert is_refused(attempt(client, method, address(route, scene))), (method, route)


def test_only_staff_pages_allow_inline_styles_and_none_allows_inline_scripts(scene, parent):
    staff = visitor(ADMINISTRATOR)[0].get("/admin/system-health")["Content-Security-Policy"]
    assert [rule.split()[0] for rule in staff.split("; ") if "unsafe" in rule] == ["style-src"]
    assert "unsafe" not in signed_in(parent).get("/account")["Content-Security-Policy"]
