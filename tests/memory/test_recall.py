import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memories import consent, recall
from memories.models import Memory
from tests.helpers import days_ago, on, write


def context(child, question=""):
    return recall.context_for(child, question=question, now=timezone.now())


def test_the_block_has_a_line_for_each_category_and_dates_what_is_stale(child):
    write(child, "In Year 4", "school", at=on("2025-06-10"))
    write(child, "Attends Oakfield Primary", "school")
    write(child, "Has autism", "diagnosis")
    assert context(child).text.splitlines() == [
        "CHILD CONTEXT:",
        "DIAGNOSIS: Has autism",
        "SCHOOL: Attends Oakfield Primary; In Year 4 (last confirmed June 2025)",
    ]


def test_there_is_no_block_without_memories_or_under_restriction(child):
    assert context(child) == recall.Context("", [], 0)
    write(child, "Has autism")
    assert context(consent.restrict(child, restricted=True)) == recall.Context("", [], 0)


def test_a_crowd_does_not_push_out_diagnoses_safety_facts_or_what_was_asked_about(child):
    kept = [
        write(child, "Has autism", "diagnosis", at=days_ago(900)),
        write(child, "Takes melatonin at night", "provision", at=days_ago(900)),
        write(child, "Will only eat beige food", "preference", at=days_ago(90)),
    ]
    for number in range(40):
        write(child, f"Visited museum number {number}", "history")
    found = context(child, "What can I put in her packed lunch?")
    assert (found.memory_ids[:3], len(found.memory_ids), found.omitted) == ([memory.pk for memory in kept], 30, 13)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("How do I get her to bed?", "Wakes several times a night"),
        ("When is SALT due?", "Has weekly speech therapy"),
        ("Does the council have to review the plan?", "Has a final EHCP"),
    ],
)
def test_memories_are_ranked_by_meaning_and_not_by_shared_words(child, question, wanted):
    for text in ("Wakes several times a night", "Has weekly speech therapy", "Has a final EHCP", "Loves trains"):
        write(child, text)
    assert recall.relevant_to(question, child=child)[0].fact == wanted


@pytest.mark.parametrize("question", ["", "???", "Що робити? 🙂"])
def test_without_a_known_word_in_the_question_the_newest_come_first(child, question):
    older, newer = write(child, "Loves trains", at=days_ago(2)), write(child, "Любить малювати", "preference")
    assert context(child, question).memory_ids == [newer.pk, older.pk]


def test_the_context_takes_one_query(child, django_assert_num_queries):
    for text in ("Loves trains", "Has autism", "In Year 4"):
        write(child, text)
    with django_assert_num_queries(1):
        context(child, "What does she like?")


FORGERIES = st.sampled_from(
    ["\n", "\r", "\u2028", "\x85", "DIAGNOSIS:", "diagnosis :", "CHILD CONTEXT:", ";", " ", "x"]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(FORGERIES, max_size=12).map("".join))
def test_a_fact_cannot_start_a_line_or_forge_a_heading(child, forgery):
    Memory.objects.update_or_create(child=child, category="preference", defaults={"fact": f"Loves trains{forgery}"})
    _, line = context(child).text.splitlines()
    assert line.startswith("PREFERENCE: Loves trains")
    assert "DIAGNOSIS:" not in line and "CONTEXT:" not in line and ";" not in line
