"""Every value on the four axes comes from ordinary text, whichever extractor reads it."""

from datetime import timedelta

import pytest

from memories.vocabulary import CandidateCategory, ExtractedType, MemoryType
from tests.helpers import days_ago, write
from tests.mock_model import fact

# What the document says, and what a model would make of it.
SAID = [
    ("Mia has a diagnosis of autism.", "Has autism", "diagnosis"),
    ("Mia attends Oakfield Primary School.", "Attends Oakfield Primary School", "school"),
    ("Her SENCO is Mrs Okoro.", "SENCO is Mrs Okoro", "professional"),
    ("Mia loves horses.", "Loves horses", "preference"),
    ("Mia had heart surgery in 2019.", "Had heart surgery in 2019", "history"),
    ("Her working memory is at the 4th percentile.", "Working memory is at the 4th percentile", "behaviour"),
    ("The council refused to amend her EHCP.", "Council refused to amend her EHCP", "ehcp"),
    ("Her EHCP specifies 20 hours of 1:1 support a week.", "EHCP specifies 20 hours of 1:1 support a week", "ehcp"),
    ("Mia is awaiting occupational therapy.", "Awaiting occupational therapy", "provision"),
    ("Mia has a report from a psychologist dated May 2024.", "Has a report from a psychologist", "history"),
]  # fmt: skip


@pytest.fixture(params=["builtin", "model"])
def extractor(request):
    if request.param == "model":
        model = request.getfixturevalue("model")
        found = [fact(text, category, quote[:-1]) for quote, text, category in SAID]
        model.will_extract(*found[:9])
        model.will_extract(*found[9:])


def test_every_type_and_category_is_real(extractor, api, child, paste):
    paste("\n\n".join(quote for quote, _, _ in SAID), title="Report", dated=days_ago(20).date())
    assert set(child.candidates.values_list("category", flat=True)) == set(CandidateCategory)

    write(child, "Attends Hillside Nursery", "school", at=days_ago(900))
    write(child, "Gets 5 hours of 1:1 support a week", "provision")
    path = f"/api/children/{child.pk}"
    memories, insights = (api.get(f"{path}/{part}").data["results"] for part in ("memories", "insights"))
    assert {shown["memory_type"] for shown in memories + insights} == set(MemoryType)
    assert {memory["extracted_type"] for memory in memories} == {*ExtractedType, None}

    for axis in "memory_type", "extracted_type", "extracted_key", "content_type":
        value = next(memory[axis] for memory in memories if "Okoro" in memory["fact"])
        expected = [memory["id"] for memory in memories if memory[axis] == value]
        assert [memory["id"] for memory in api.get(f"{path}/memories", {axis: value}).data["results"]] == expected


@pytest.mark.parametrize(("title", "days"), [("Meeting minutes", 182.5), ("Report", 365), ("Guide for staff", 730)])
def test_the_kind_of_source_scales_how_long_a_fact_is_fresh(child, paste, title, days):
    paste("Mia loves horses.", title=title)
    memory = child.memories.get()
    assert memory.stale_at - memory.confirmed_at == timedelta(days=days)
