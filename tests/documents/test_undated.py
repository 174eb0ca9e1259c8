"""A document with no date may be of any age, so it adds what is unknown and changes nothing that is known."""

from django.utils import timezone

from memories import store
from tests.helpers import days_ago, facts, write

OAKFIELD = "School: Oakfield Primary School"


def test_the_caller_can_ask_to_be_asked_for_the_date(api, child, documents):
    refused = api.post(documents, {"text": OAKFIELD, "require_date": True})
    assert (refused.status_code, list(refused.data["fields"]), child.documents.count()) == (400, ["dated"], 0)
    found = api.post(documents, {"text": f"Date: 01/02/2026\n{OAKFIELD}", "require_date": True})
    assert found.data["dated"] == "2026-02-01"


def test_it_adds_what_is_unknown(child, paste):
    assert paste(OAKFIELD)["dated"] is None
    assert facts(child) == ["Attends Oakfield Primary School"]


def test_a_disagreement_waits_for_the_parent(child, paste):
    write(child, "Attends Brookside Primary School", "school", at=days_ago(400))
    paste(OAKFIELD)
    assert facts(child) == ["Attends Brookside Primary School"]
    assert child.candidates.waiting().get().reason == "undated"


def test_it_does_not_make_an_old_fact_fresh(child, paste):
    memory = write(child, "Attends Oakfield Primary School", "school", at=days_ago(400))
    paste(OAKFIELD)
    assert child.memories.get().confirmed_at == memory.confirmed_at


def test_it_does_not_bring_back_a_deleted_fact(parent, child, paste):
    store.forget(write(child, "Attends Oakfield Primary School", "school"), by=parent, now=timezone.now())
    paste(OAKFIELD)
    assert facts(child) == []


def test_a_dated_document_added_later_replaces_it(child, paste):
    paste(OAKFIELD)
    paste("School: Brookside Primary School", dated=days_ago(30).date())
    assert facts(child) == ["Attends Brookside Primary School"]


def test_it_does_not_revive_what_the_parent_ended(parent, child, paste):
    store.end(write(child, "Attends Oakfield Primary School", "school"), by=parent, now=timezone.now())
    paste(OAKFIELD)
    assert (facts(child), child.candidates.waiting().get().reason) == ([], "undated")
