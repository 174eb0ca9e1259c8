import tomllib
from datetime import date, timedelta
from pathlib import Path

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from children.models import Child
from memories import consent, store
from memories.documents.formats.plain import read_text
from memories.documents.lines import lines_of
from memories.documents.passages import passages_of
from memories.documents.subject import subject_of
from memories.evaluation import cases
from memories.extraction import pipeline, windows
from memories.vocabulary import Doubt
from tests.helpers import add_child, facts, learn, write
from tests.mock_model import fact

HERE = Path(__file__).parent
INVENTED = tomllib.loads((HERE / "files/subjects.toml").read_text())
CASES = [case for name in ("documents", "long-documents") for case in cases.load(HERE.parent / f"cases/{name}.jsonl")]
BORN = date(2016, 5, 3)
UNNAMED = "Many pupils find it hard. Some pupils do not.\n\nHas autism. Loves trains.\n\nHates loud noises."
FOUND = (
    fact("Has autism", "diagnosis", "Has autism"),
    fact("Loves trains", "preference", "Loves trains"),
    fact("Hates loud noises", "preference", "Hates loud noises"),
)


@pytest.fixture
def sam(db):
    return Child(name="Sam Okoro", pronouns="he", date_of_birth=BORN)


def subject(text, child, title=""):
    lines = lines_of(read_text(text).blocks)
    return subject_of(lines, passages_of(lines), title=title, child=child, today=date(2027, 1, 1))


def test_what_is_plainly_about_the_child_is_not_held_back(sam):
    assert [name for name, text in INVENTED["about_the_child"].items() if not subject(text, sam).is_child] == []


def test_what_is_about_something_else_is_held_back_and_not_as_another_childs(sam):
    assert [name for name, text in INVENTED["about_something_else"].items() if subject(text, sam) != (False, "")] == []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_a_whole_document_is_its_childs_even_with_the_name_struck_out(case, sam):
    text, name, pronouns = case.document.text, case.child.name, case.child.pronouns
    assert subject(text, Child(name=name)) == (True, "")
    assert subject(text, sam) == (False, name)
    assert subject(text.replace(name, "XX"), Child(name=name, pronouns=pronouns)).is_child


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Oliver has a diagnosis of autism.", (False, "Oliver")),
        ("Name: Mia Okoro\n\nMia is kind to her brother Sam. Mia has ADHD.", (False, "Mia")),
        ("Name: OKORO, Sam\n\nMia has ADHD.", (True, "")),
        ("Sam is deaf. His sister Mia has ADHD.", (True, "")),
        ("He has autism. Attendance is 90%. Mum finds it hard. Mrs Day likes him.", (True, "")),
        ("Re: Annual Review\n\nHe has autism.", (True, "")),
        ("Name: Samuel Okoro\nDOB: 04/09/2014\n\nSamuel has ADHD.", (False, "Samuel")),
        ("Samantha has epilepsy. She takes lamotrigine.", (False, "Samantha")),
        ("Name: Sameer Khan\n\nSameer has epilepsy. He takes lamotrigine.", (False, "Sameer")),
        ("Dear Sam,\n\nRe: Oliver Smith, DOB 01/02/2015\n\nOliver has autism. Oliver loves trains.", (False, "Oliver")),
        ("Name: Tom Okoro\nDOB: 03/05/2016\n\nTom has ADHD. He is a twin.", (False, "Tom")),
        ("Name: Tom Okoro\nDOB: 04/09/2014\nHis brother's DOB: 03/05/2016\n\nTom has ADHD.", (False, "Tom")),
    ],
)
def test_whether_it_is_about_another_child(text, expected, sam):
    assert subject(text, sam) == expected


@pytest.mark.parametrize("sibling", [{"name": "Samira"}, {"name": "Sami"}, {"name": "Mimi", "date_of_birth": BORN}])
def test_a_longer_name_is_not_the_childs_if_it_may_be_a_siblings(parent, sibling):
    child = add_child(parent, "Sam", date_of_birth=BORN)
    assert subject("Samira has ADHD.", child).is_child
    add_child(parent, **sibling)
    assert not subject("Samira has ADHD.", child).is_child


@pytest.mark.parametrize(("name", "title", "expected"), [("Sam", "Sam’s plan", True), ("May", "May news", False)])
def test_the_parent_may_say_whose_it_is_in_its_title(name, title, expected):
    assert subject(UNNAMED, Child(name=name), title).is_child == expected


@given(name=st.text(min_size=1, max_size=8), born=st.text("0123456789/.- May", max_size=12))
def test_no_name_or_date_of_birth_is_too_odd(name, born):
    assert subject(f"He has autism.\n\nHe has a DOB: {born}", Child(name=name)).other_name == ""


def test_an_unrelated_document_is_one_question_and_no_memories(api, model, child, paste):
    model.will_extract(*FOUND)
    document = paste(UNNAMED, title="Leaflet")
    assert [document[key] for key in ("is_about_child", "names_another_child", "memories")] == [False, False, 0]
    assert [candidate.reason for candidate in child.candidates.waiting()] == ["unrelated"] * 3

    to_check = api.get(f"/children/{child.pk}/check")
    assert "Leaflet" in to_check.text and "trains" not in to_check.text
    assert to_check.context_data["to_check"]() == 1
    page = api.get(f"/children/{child.pk}/documents/{document['id']}").text
    assert "does not seem to be about" in page and "Loves trains" in page


def test_once_the_parent_vouches_for_it_it_is_read_like_any_other(api, child, documents, paste):
    write(child, "Attends Brookside Primary School", "school")
    document = paste("Name: Ottilie Grant\n\nSchool: Oakfield Primary School\n\nOttilie has a diagnosis of autism.")
    confirmed = api.post(f"{documents}/{document['id']}/confirm")
    assert (confirmed.status_code, confirmed.data["is_about_child"], confirmed.data["waiting"]) == (202, True, 0)
    pipeline.drain(child.documents.get().pk)
    assert "autism" in child.memories.get(category="diagnosis").fact
    assert child.candidates.waiting().get().reason == "undated"  # its school may be the older


def test_a_fact_that_was_declined_does_not_come_back_with_the_rest(api, model, child, documents, paste):
    model.will_extract(*FOUND)
    document = paste(UNNAMED, dated="2026-03-02")
    api.post(f"/api/children/{child.pk}/candidates/{child.candidates.get(fact='Has autism').pk}/reject")
    assert api.post(f"{documents}/{document['id']}/confirm").data["unread"] == 1
    model.will_extract(FOUND[2])
    pipeline.drain(child.documents.get().pk)
    assert facts(child) == ["Hates loud noises"]
    assert [candidate.fact for candidate in child.candidates.asked_singly()] == ["Loves trains"]


def confirm(api, document):
    return api.post(f"/api/children/{document['child_id']}/documents/{document['id']}/confirm").data


def test_a_declined_fact_does_not_come_back_from_another_passage(api, model, child, paste):
    model.will_extract(*FOUND, fact("Has autism", "diagnosis", "Has autism, we hear"))
    document = paste(f"{UNNAMED} Has autism, we hear.", dated="2026-03-02")
    assert child.candidates.get(decision="duplicate").origin == child.candidates.get(fact=FOUND[2]["fact"]).origin
    store.reject(child.candidates.get(fact="Has autism"))
    assert confirm(api, document)["unread"] == 0
    assert child.candidates.asked_singly().count() == 2


def test_a_passage_whose_fact_was_accepted_is_not_read_again_and_nor_is_any_twice(api, model, child, parent, paste):
    model.will_extract(*FOUND)
    document = paste(UNNAMED, dated="2026-03-02")
    store.accept(child.candidates.get(fact="Has autism"), by=parent, now=timezone.now())
    assert confirm(api, document)["unread"] == 1
    model.will_extract(FOUND[2])
    pipeline.drain(child.documents.get().pk)
    assert confirm(api, document)["unread"] == 0


def test_vouching_counts_for_passages_that_are_being_read(api, model, child, documents):
    added = api.post(documents, {"text": UNNAMED, "dated": "2026-03-02"}).data
    thread = child.documents.get()
    messages = windows.next_messages(thread)
    confirm(api, added)
    model.will_extract(*FOUND)
    pipeline.learn_from(messages, thread)
    assert len(facts(child)) == 3 and not child.candidates.waiting()


def test_what_one_document_holds_back_is_not_lost_from_another_or_from_a_chat(model, child, paste):
    for text in (UNNAMED, f"{UNNAMED} That is all."):
        model.will_extract(*FOUND)
        assert paste(text)["waiting"] == 3
    learn(child, "Loves trains", "preference", doubt=Doubt.UNSURE)
    assert child.candidates.asked_singly().get().fact == "Loves trains"


def test_held_facts_that_expire_use_up_no_questions_and_can_still_be_vouched_for(api, model, child, paste):
    model.will_extract(*FOUND)
    document = paste(UNNAMED)
    store.purge(now=timezone.now() + timedelta(days=91))
    learn(child, "Loves ballet", "preference", doubt=Doubt.UNSURE)
    assert child.candidates.waiting().get().fact == "Loves ballet"
    assert "Yes, learn from it" in api.get(f"/children/{child.pk}/documents/{document['id']}").text
    assert confirm(api, document)["unread"] == 2


@pytest.mark.parametrize("is_restricted", [False, True])
def test_vouching_is_refused_without_consent_or_under_restriction(is_restricted, api, model, child, paste):
    model.will_extract(*FOUND)
    document = paste(UNNAMED)
    consent.answer(consent.restrict(child, restricted=is_restricted), given=is_restricted, now=timezone.now())
    assert confirm(api, document)["code"] == "conflict"
    assert not child.documents.get().is_about_child and not child.messages.filter(reading="unread")


def test_text_that_a_program_sends_is_taken_to_be_about_the_child(api, child):
    assert api.post("/api/memory/add", {"child_id": child.pk, "text": UNNAMED, "extract": True}).data["is_about_child"]
