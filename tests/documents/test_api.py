import pytest

from memories import consent
from memories.extraction import pipeline
from tests.helpers import add_child, days_ago, facts, tell, write
from tests.mock_model import fact

LETTER = "Diagnosis\n\nMia has a diagnosis of autism.\n\nFamily history\n\nHer father has dyslexia."


def test_a_document_shows_its_progress_and_what_was_learned(api, child, documents):
    added = api.post(documents, {"title": "Clinic letter", "text": LETTER, "dated": "2026-03-02"})
    assert (added.status_code, added.data["passages"], added.data["unread"]) == (202, 1, 1)

    pipeline.drain(child.documents.get().pk)
    (shown,) = api.get(documents).data["results"]
    assert (shown["unread"], shown["failed"], shown["memories"], shown["content_type"]) == (0, 0, 1, "letter")
    (memory,) = api.get(f"/api/children/{child.pk}/memories?document={shown['id']}").data["results"]
    assert "autism" in memory["fact"]
    assert (memory["origin"]["section"], memory["confirmed_at"][:10]) == ("Diagnosis", "2026-03-02")


def test_a_quote_from_a_pdf_names_its_page_and_section(api, child, upload, sample):
    added = upload("EHCP 2026.pdf", sample("plan.pdf")).data
    assert (added["title"], added["dated"], added["content_type"]) == ("EHCP 2026", "2026-03-16", "plan")
    pipeline.drain(child.documents.get().pk)
    (memory,) = api.get(f"/api/children/{child.pk}/memories?q=20 hours").data["results"]
    assert (memory["origin"]["page"], memory["origin"]["section"]) == (2, "Section F: Special educational provision")
    assert not [
        fact for fact in facts(child) if any(word in fact for word in ("dyslexia", "paragraph", "Tanner", "appeal"))
    ]


def test_adding_it_again_in_another_format_adds_nothing(child, upload, sample):
    first, again = upload("plan.txt", sample("plan.txt")), upload("plan.docx", sample("plan.docx"))
    assert (again.status_code, again.data["id"], again.data["is_new"]) == (202, first.data["id"], False)
    assert child.messages.filter(reading="unread").count() == first.data["passages"]


def test_sections_that_are_not_read_never_reach_the_model(model, child, paste):
    paste(LETTER + "\n\nInterests\n\nMia loves horses.")
    assert "horses" in model.last_prompt
    assert "dyslexia" not in model.last_prompt
    assert child.messages.filter(content__contains="dyslexia").exists()


def test_a_model_cannot_turn_a_recommendation_into_provision(model, child, paste):
    model.will_extract(fact("Uses a laptop", "provision", "A laptop for written work"))
    paste("Recommendations\nLiteracy\n• A laptop for written work.")
    assert child.memories.get().status == "pending"


@pytest.mark.parametrize(("query", "left"), [("", 1), ("?memories=true", 0)])
def test_deleting_a_document_takes_its_memories_only_if_asked(api, child, documents, paste, query, left):
    document = paste(LETTER)
    assert api.delete(f"{documents}/{document['id']}{query}").status_code == 204
    assert (len(facts(child)), child.messages.count(), child.documents.count()) == (left, 0, 0)


def test_an_old_report_does_not_override_newer_news(child, paste):
    tell(child, "She goes to Brookside Primary School.", at=days_ago(10))
    paste("Date of report: 3 May 2022\n\nSchool: Oakfield Primary School")
    assert facts(child) == list(child.memories.filter(fact__contains="Brookside").values_list("fact", flat=True))
    assert child.memories.get(fact__contains="Oakfield").state == "superseded"


def test_a_future_date_becomes_today(child, paste):
    paste(LETTER, dated="2999-01-01")
    assert child.memories.get().confirmed_at <= days_ago(0)


def test_a_document_about_another_child_waits_for_the_parent(child, paste):
    document = paste("Name: Oliver Grant\n\nOliver has a diagnosis of autism.")
    assert (document["names_another_child"], document["memories"], document["waiting"]) == (True, 0, 1)
    assert child.candidates.waiting().get().reason == "other_child"


def test_a_child_who_is_not_being_remembered_takes_no_documents(child, api, documents, upload):
    consent.restrict(child, restricted=True)
    assert api.post(documents, {"text": LETTER}).status_code == upload("a.txt", b"Mia has autism.").status_code == 409


def test_a_document_is_reached_only_through_its_own_child(api, keyed, parent, documents, paste):
    document, sibling = paste(LETTER), add_child(parent, "Sam")
    assert keyed.get(f"{documents}/{document['id']}").status_code == 404
    assert api.delete(f"/api/children/{sibling.pk}/documents/{document['id']}").status_code == 404


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "text"),
        ({"text": " \n\u200b "}, "text"),
        ({"text": "a\n" * 30_001}, "text"),
        ({"text": "Hello", "dated": "1066-10-14"}, "dated"),
        ({"text": "Hello", "content_type": "plan"}, "content_type"),
        ({"file": "plan.pdf"}, "file"),
    ],
)
def test_bad_input_names_its_field(api, documents, body, field):
    refused = api.post(documents, body)
    assert (refused.status_code, list(refused.data["fields"])) == (400, [field])


def test_text_can_be_sent_as_a_form(api, documents):
    assert api.post(documents, {"text": LETTER, "dated": "", "title": ""}, format="multipart").status_code == 202


def test_the_list_takes_the_same_queries_however_long(api, documents, django_assert_max_num_queries):
    for number in range(5):
        api.post(documents, {"text": f"Mia has {number} pets."})
    with django_assert_max_num_queries(5):
        assert api.get(documents).data["count"] == 5


def add(api, child, text, **fields):
    return api.post("/api/memory/add", {"child_id": child.pk, "text": text, **fields})


def test_a_direct_write_is_stored_as_written_with_tidy_tags(api, child):
    first = add(api, child, "Loves trains", tags=["Hobby", "hobby", "Home"], source="crm")
    assert (first.status_code, first.data["tags"], first.data["source"]) == (201, ["hobby", "home"], "crm")
    assert (first.data["extracted_type"], first.data["category"]) == (None, "preference")
    assert add(api, child, "loves trains.", extract=False).status_code == 200


@pytest.mark.parametrize("field", ["extracted_type", "extracted_key", "memory_type", "content_type", "confidence"])
def test_a_server_managed_field_is_refused_by_name(api, child, field):
    refused = add(api, child, "Loves trains", **{field: "fact"})
    assert refused.status_code == 400
    assert refused.data["detail"] == f"{field}: The server sets this field; it cannot be sent."


def test_extract_makes_a_document_whose_facts_have_its_tags_and_time(api, child):
    text, at = "Mia has a diagnosis of autism. " + "It was a long wait. " * 60, days_ago(3)
    assert add(api, child, text).status_code == 400
    added = add(api, child, text, extract=True, tags=["Import"], source="crm", observed_at=at)
    again = add(api, child, text, extract=True, observed_at=at)
    assert (added.status_code, again.data["id"]) == (202, added.data["id"])
    pipeline.drain(child.documents.get().pk)
    memory = child.memories.get(category="diagnosis")
    assert (memory.tags, memory.source, memory.confirmed_at, memory.extracted_type) == (["import"], "crm", at, "fact")


def test_extract_with_no_time_is_news(api, child):
    write(child, "Attends Oakfield Primary School", "school")
    add(api, child, "Mia now attends Brookside Primary School.", extract=True)
    pipeline.drain(child.documents.get().pk)
    assert ["Brookside" in fact for fact in facts(child)] == [True]
