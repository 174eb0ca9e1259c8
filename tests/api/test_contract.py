"""Each request of the REST API, as a caller sees it."""

import pytest
from rest_framework.test import APIClient

from children import registering
from children.models import Child, Family, Message
from tests.api.wire import assistant, transcript, user, waiting
from tests.helpers import add_child, days_ago, facts, learn, send, write

MEMORY_FIELDS = {
    *("id", "category", "fact", "status", "confidence", "quote", "origin", "pinned", "is_stale", "stale_reason"),
    *("supersedes", "tags", "source", "extracted_type", "extracted_key", "memory_type", "content_type"),
    *("created_at", "updated_at", "confirmed_at", "stale_at", "deleted_at"),
}


@pytest.fixture
def C(child):
    return f"/api/children/{child.pk}"


@pytest.fixture
def talk(child):
    return f"/api/conversations/{child.conversations.create().pk}"


def listed(api, path, field="fact"):
    return [row[field] for row in api.get(path).json()["results"]]


def test_health_needs_no_login(db):
    assert APIClient().get("/healthz").status_code == 200


class TestChildren:
    def test_a_child_is_created_read_and_changed(self, keyed):
        details = {"name": "Alfie", "consent": True, "date_of_birth": "2018-03-14", "pronouns": "he", "family": "f"}
        created = keyed.post("/api/children", details)
        assert created.status_code == 201
        assert details.items() <= created.json().items()
        path = f"/api/children/{created.json()['id']}"
        assert keyed.get(path).json() == created.json()
        assert keyed.patch(path, {"name": "Alf"}).json() == created.json() | {"name": "Alf"}

    def test_null_means_none_for_optional_details(self, keyed):
        nothing = dict.fromkeys(["date_of_birth", "pronouns", "family", "external_id"])
        assert keyed.post("/api/children", {"name": "Mia", "consent": False} | nothing).status_code == 201

    def test_only_a_shared_label_makes_siblings(self, keyed):
        for name, family in {"A": {"family": "one"}, "B": {"family": "one"}, "C": {}, "D": {}}.items():
            keyed.post("/api/children", {"name": name, "consent": True} | family)
        assert {child.name: child.siblings.count() for child in Child.objects.all()} == {"A": 1, "B": 1, "C": 0, "D": 0}
        assert listed(keyed, "/api/children?family=one", "name") == ["B", "A"]

    def test_a_child_is_found_by_external_id_among_the_callers_own(self, keyed, parent):
        add_child(parent, "Theirs", external_id="7")
        add_child(keyed.key, "Ours", external_id="7")
        add_child(keyed.key, "Other", external_id="70")
        assert listed(keyed, "/api/children?external_id=7&limit=5", "name") == ["Ours"]

    @pytest.mark.parametrize("query", ["external_id=", "externalId=7", "external_id=%00"])
    def test_a_broken_lookup_never_returns_some_other_child(self, keyed, query):
        add_child(keyed.key)
        assert keyed.get(f"/api/children?{query}").status_code == 400

    def test_an_external_id_in_use_is_a_conflict_and_writes_nothing(self, keyed):
        add_child(keyed.key, external_id="7")
        other = add_child(keyed.key, "Sam")
        assert keyed.post("/api/children", {"name": "A", "consent": True, "external_id": "7"}).status_code == 409
        assert keyed.patch(f"/api/children/{other.pk}", {"consent": False, "external_id": "7"}).status_code == 409
        assert Family.objects.count() == 1
        assert Child.objects.filter(consent=True).count() == 2

    def test_an_account_cannot_hold_any_number_of_children(self, api, child, monkeypatch):
        monkeypatch.setattr(registering, "MAX_FAMILY_SIZE", 2)
        statuses = [api.post("/api/children", {"name": "Sam", "consent": True}).status_code for _ in range(2)]
        assert statuses == [201, 409]

    def test_withdrawing_consent_removes_memories(self, api, child, C):
        write(child, "Has dyslexia")
        assert api.patch(C, {"consent": False}).json()["consent"] is False
        assert listed(api, f"{C}/memories?state=all") == []

    def test_restriction_empties_the_context_until_it_is_lifted(self, api, child, C):
        write(child, "Has dyslexia")
        assert api.patch(C, {"restricted": True}).json()["restricted"] is True
        assert api.get(f"{C}/context").json() == {"context": "", "memory_ids": [], "omitted": 0}
        api.patch(C, {"restricted": False})
        assert "Has dyslexia" in api.get(f"{C}/context").json()["context"]

    def test_erasure_gives_a_receipt(self, api, child, C):
        write(child, "Has dyslexia")
        receipt = api.delete(C)
        assert receipt.status_code == 200
        assert {"id", "erased_at", "counts"} <= receipt.json().keys()
        assert receipt.json()["counts"]["memories"] == 1
        assert api.get(C).status_code == api.delete(C).status_code == 404

    def test_the_export_holds_messages_and_deleted_memories(self, api, child, C):
        learn(child, "Has dyslexia", "diagnosis")
        api.delete(f"{C}/memories")
        export = api.get(f"{C}/export").json()
        assert export["memories"][0]["fact"] == export["messages"][0]["content"] == "Has dyslexia"


class TestConversations:
    def test_they_are_started_listed_newest_first_and_deleted(self, api, C):
        first, second = (api.post(f"{C}/conversations") for _ in range(2))
        assert first.status_code == 201
        assert listed(api, f"{C}/conversations", "id") == [second.json()["id"], first.json()["id"]]
        assert api.delete(f"/api/conversations/{first.json()['id']}").status_code == 204
        assert listed(api, f"{C}/conversations", "id") == [second.json()["id"]]

    @pytest.mark.parametrize(("query", "left"), [("", ["Has dyslexia"]), ("?memories=true", [])])
    def test_deleting_one_takes_its_memories_only_if_asked(self, api, child, talk, query, left):
        learn(child, "Has dyslexia", "diagnosis")
        api.delete(talk + query)
        assert facts(child) == left

    def test_unread_and_failed_count_the_parents_messages(self, api, talk):
        response = api.post(f"{talk}/messages", {"messages": [user("One"), assistant("Two"), user("3"), user("4")]})
        assert (response.status_code, response.json()) == (202, {"stored": 4, "repeated": 0})
        Message.objects.filter(content="4").update(reading="failed")
        assert {"title": "One", "unread": 2, "failed": 1}.items() <= api.get(talk).json().items()
        assert listed(api, f"{talk}/messages", "content") == ["4", "3", "Two", "One"]

    def test_an_external_id_is_stored_once_in_each_conversation(self, api, child, talk):
        batch = {"messages": [user("Hello") | {"external_id": "1"}] * 2 + [user("Again") | {"external_id": None}]}
        assert api.post(f"{talk}/messages", batch).json() == {"stored": 2, "repeated": 1}
        assert api.post(f"{talk}/messages", batch).json() == {"stored": 1, "repeated": 2}
        other = child.conversations.create()
        assert api.post(f"/api/conversations/{other.pk}/messages", batch).json()["stored"] == 2

    def test_dates_are_kept_but_a_future_one_becomes_now(self, api, child, talk):
        dated = [user("Old") | {"sent_at": "2020-06-01T12:00:00Z"}, user("New") | {"sent_at": "2999-01-01T00:00:00Z"}]
        api.post(f"{talk}/messages", {"messages": dated})
        old, new = child.messages.order_by("id")
        assert (old.sent_at.isoformat(), new.sent_at) == ("2020-06-01T12:00:00+00:00", new.received_at)

    def test_without_consent_messages_are_accepted_and_never_read(self, api, child, C, talk):
        api.patch(C, {"consent": False})
        assert api.post(f"{talk}/messages", {"messages": [user("She has ADHD")]}).status_code == 202
        api.patch(C, {"consent": True})
        assert (api.get(talk).json()["unread"], transcript(child)) == (0, [("user", "She has ADHD")])


class TestMemories:
    def test_a_memory_has_every_promised_field(self, api, child, C):
        memory = learn(child, "Has dyslexia", "diagnosis")
        (shown,) = api.get(f"{C}/memories").json()["results"]
        assert shown.keys() >= MEMORY_FIELDS
        assert (shown["origin"]["kind"], shown["origin"]["id"]) == ("message", str(memory.origin_id))
        assert api.get(f"{C}/memories/{memory.pk}").json() == shown

    @pytest.mark.parametrize(
        ("query", "expected"),
        [
            ("", ["Loves 100% cotton", "Attends Brookside School"]),
            ("category=school", ["Attends Brookside School"]),
            ("q=SCHOOL+brook", ["Attends Brookside School"]),
            ("q=%25", ["Loves 100% cotton"]),
            ("tag=Home", ["Loves 100% cotton"]),
            ("state=superseded", ["Attends Oakfield School"]),
            ("state=deleted", ["Has asthma"]),
            ("state=all&category=school", ["Attends Brookside School", "Attends Oakfield School"]),
        ],
    )
    def test_the_list_and_the_count_take_the_same_filters(self, api, child, C, query, expected):
        learn(child, "Attends Oakfield School", "school", at=days_ago(9))
        learn(child, "Attends Brookside School", "school")
        write(child, "Loves 100% cotton", "preference", tags=["home"])
        api.delete(f"{C}/memories/{write(child, 'Has asthma').pk}")
        assert listed(api, f"{C}/memories?{query}") == expected
        assert api.get(f"{C}/memories/count?{query}").json() == {"count": len(expected)}

    def test_confirming_takes_a_memory_off_the_stale_list(self, api, child, C):
        old = write(child, "Loves trains", "preference", at=days_ago(400))
        write(child, "Has dyslexia", "diagnosis", at=days_ago(400))
        assert listed(api, f"{C}/memories/stale", "stale_reason") == ["age"]
        assert api.post(f"{C}/memories/{old.pk}/confirm").json()["is_stale"] is False
        assert listed(api, f"{C}/memories/stale") == []

    def test_a_correction_replaces_the_wording(self, api, child, C):
        path = f"{C}/memories/{write(child, 'Loves trains').pk}"
        changes = {"fact": "Loves buses", "category": "behaviour", "pinned": True}
        shown = api.patch(path, changes | {"tags": ["Play", "play"]}).json()
        assert (changes | {"tags": ["play"]}).items() <= shown.items()
        assert facts(child) == ["Loves buses"]

    @pytest.mark.parametrize("change", [{"child_id": "x"}, {"memory_type": "fact"}, {"fact": "Ring 07700 900123"}])
    def test_a_refused_correction_names_its_field(self, api, child, C, change):
        response = api.patch(f"{C}/memories/{write(child, 'Loves trains').pk}", change)
        assert (response.status_code, response.json()["fields"].keys()) == (400, change.keys())

    def test_a_deleted_memory_is_restored_once(self, api, child, C):
        path = f"{C}/memories/{write(child, 'Loves trains').pk}"
        assert (api.delete(path).status_code, facts(child)) == (204, [])
        assert api.post(f"{path}/confirm").status_code == 409
        assert api.post(f"{path}/restore").json()["deleted_at"] is None
        assert api.post(f"{path}/restore").json()["code"] == "conflict"

    def test_a_memory_is_ended_and_resumed(self, api, child, C):
        path = f"{C}/memories/{write(child, 'Loves trains').pk}"
        assert (api.post(f"{path}/end").json()["state"], facts(child)) == ("superseded", [])
        assert api.post(f"{path}/resume").json()["state"] == "active"

    def test_a_memory_moves_to_a_sibling(self, api, parent, child, C):
        brother = add_child(parent, "Sam")
        api.post(f"{C}/memories/{write(child, 'Loves trains').pk}/move", {"child_id": brother.pk})
        assert (facts(child), facts(brother)) == ([], ["Loves trains"])

    def test_deleting_all_counts_superseded_ones_and_takes_no_filter(self, api, child, C):
        learn(child, "Attends Oakfield School", "school", at=days_ago(9))
        learn(child, "Attends Brookside School", "school")
        for query in ("category=diagnosis", "catagory=diagnosis"):
            assert api.delete(f"{C}/memories?{query}").status_code == 400
        assert api.delete(f"{C}/memories").json() == {"deleted": 2}

    def test_the_timeline_keeps_earlier_schools(self, api, child, C):
        learn(child, "Attends Oakfield School", "school", at=days_ago(9))
        learn(child, "Attends Brookside School", "school")
        assert listed(api, f"{C}/timeline") == ["Attends Brookside School", "Attends Oakfield School"]
        assert api.get(f"{C}/timeline").json()["results"][0].keys() >= {"at", "event", "memory_id", "fact", "origin"}

    def test_the_context_is_the_same_by_get_and_by_post(self, api, child, C):
        ids = [str(write(child, "Has dyslexia", "diagnosis").pk)]
        expected = {"context": "CHILD CONTEXT:\nDIAGNOSIS: Has dyslexia", "memory_ids": ids, "omitted": 0}
        assert api.get(f"{C}/context?q=reading").json() == expected
        assert api.post(f"{C}/context", {"q": "reading " * 2000}).json() == expected

    def test_a_waiting_fact_is_accepted_or_rejected_once(self, api, child, C):
        trains, maths = (waiting(child, fact).pk for fact in ("Loves trains", "Loves maths"))
        assert listed(api, f"{C}/candidates") == ["Loves maths", "Loves trains"]
        assert api.post(f"{C}/candidates/{trains}/accept").json()["fact"] == "Loves trains"
        assert api.post(f"{C}/candidates/{maths}/reject").status_code == 204
        assert api.post(f"{C}/candidates/{maths}/accept").status_code == 409
        assert (listed(api, f"{C}/candidates"), facts(child)) == ([], ["Loves trains"])


class TestLists:
    def test_pages_are_50_long_and_500_at_most(self, api, child, talk):
        send(child.conversations.get(), *map(str, range(501)))
        first = api.get(f"{talk}/messages").json()
        assert (first["count"], len(first["results"]), first["previous"]) == (501, 50, None)
        assert listed(api, first["next"], "content")[0] == "450"
        longest = api.get(f"{talk}/messages?limit=9999").json()
        assert (len(longest["results"]), listed(api, longest["next"], "content")) == (500, ["0"])
        assert listed(api, f"{talk}/messages?offset=999999999") == []

    @pytest.mark.parametrize("size", [1, 6])
    def test_query_counts_do_not_grow(self, keyed, size, django_assert_num_queries):
        for number in range(size):
            child = add_child(keyed.key, family=str(number))
        for thing in ["trains", "maths", "pasta", "dogs", "rain", "chess"][:size]:
            learn(child, f"Loves {thing}", "preference", at=days_ago(400))
            waiting(child, f"Hates {thing}")
            child.conversations.create()
        C, conversation = f"/api/children/{child.pk}", child.messages.first().conversation_id
        keyed.get(C)  # notes the key's use
        lists = ["memories", "memories/stale", "timeline", "candidates", "conversations"]
        counts = {f"{C}/{name}": 4 for name in lists} | {f"/api/conversations/{conversation}/messages": 4}
        counts |= {"/api/children": 3, f"{C}/context?q=school": 3, f"{C}/memories/count": 3}
        for path, count in (counts | {f"/api/conversations/{conversation}": 2}).items():
            with django_assert_num_queries(count, info=path):
                assert keyed.get(path).json().get("count") != 0
