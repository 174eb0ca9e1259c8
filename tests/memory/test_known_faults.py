"""Faults that other memory systems have shipped, tried on the built-in extractor through the whole pipeline.

The kinds that do not depend on an extractor's judgement are beside the store, the pipeline and recall.
"""

import re

import pytest

from memories import timeline
from tests.helpers import add_child, days_ago, facts, on, tell, write


@pytest.fixture
def boy(parent):
    return add_child(parent, "Alfie", "he")


def story(child, *messages):
    """Each message is a week after the one before."""
    for weeks, message in zip(range(len(messages), 0, -1), messages, strict=True):
        tell(child, message, at=days_ago(7 * weeks))
    return facts(child)


def mentions(found, *patterns):
    """There is one fact for each pattern, and no other."""
    return len(found) == len(patterns) and all(any(re.search(p, fact, re.I) for fact in found) for p in patterns)


def test_three_facts_in_one_message_are_filed_apart(boy):
    tell(boy, "Alfie has dyslexia and goes to Oakfield Primary. His SENCO is Mrs Okoro.")
    filed = dict(boy.memories.values_list("category", "fact"))
    assert mentions(facts(boy), "dyslexia", "Oakfield Primary", "Mrs Okoro")
    assert "dyslexia" in filed["diagnosis"] and "Oakfield" in filed["school"] and "Okoro" in filed["professional"]


def test_small_talk_is_not_remembered(child):
    assert story(child, "Thanks, speak tomorrow.") == []


def test_a_recited_memory_is_not_learned_again(child):
    memory = write(child, "Has dyslexia", at=days_ago(30))
    for _ in range(10):
        tell(child, ("assistant", "Has dyslexia"), "ok")
    assert child.memories.get().confirmed_at == memory.confirmed_at


def test_a_suggestion_from_the_assistant_is_not_remembered(child):
    tell(child, ("assistant", "It may be dyspraxia."), "I'll read up.")
    assert facts(child) == []


def test_other_people_s_conditions_are_not_the_child_s(child):
    assert story(child, "Her brother has ADHD and I'm dyslexic.") == []


def test_a_sibling_s_condition_waits_for_the_sibling(child, boy):
    assert story(child, "Her brother Alfie has ADHD.") == []
    assert "ADHD" in boy.candidates.waiting().get().fact


def test_a_new_school_replaces_the_old_one(child):
    assert mentions(story(child, "She's at Oakfield.", "She started at Brookside."), "Brookside")
    assert "Oakfield" in child.memories.active().get().supersedes.fact


def test_a_return_to_a_school_is_a_third_step(child):
    found = story(child, "She's at Oakfield.", "She started at Brookside.", "She's back at Oakfield.")
    assert mentions(found, "Oakfield")
    assert timeline.steps_of(child).count() == 3


def test_a_change_of_heart_replaces_the_old_liking(boy):
    assert mentions(story(boy, "He loves swimming.", "He hates swimming now."), "hates swimming")


def test_a_second_diagnosis_replaces_nothing(child):
    assert mentions(story(child, "She's autistic.", "She has ADHD too."), "autis", "ADHD")


def test_a_discharge_ends_the_therapy(boy):
    tell(boy, "He has weekly OT.", at=days_ago(30))
    therapy = boy.memories.get()
    tell(boy, "OT discharged him.")
    assert not boy.memories.get(pk=therapy.pk).is_active


def test_a_repeat_a_year_later_freshens_the_one_row(child):
    tell(child, "Our SENCO is Mr Okafor", at=days_ago(370))
    assert child.memories.stale(days_ago(0)).count() == 1
    tell(child, "Our SENCO is Mr Okafor")
    assert (child.memories.count(), child.memories.stale(days_ago(0)).count()) == (1, 0)


def test_one_fact_in_three_wordings_is_one_memory(boy):
    story(boy, "He's autistic", "he has ASD", "autism diagnosis")
    assert boy.memories.count() == 1


def test_new_hours_are_an_update_and_not_a_duplicate(boy):
    assert mentions(story(boy, "15 hours of 1:1.", "It's now 25 hours."), "25 hours")
    assert "15 hours" in boy.memories.active().get().supersedes.fact


def test_yesterday_is_the_day_before_the_message(child):
    tell(child, "The review was yesterday.", at=on("2026-03-10"))
    assert mentions(facts(child), "9 March 2026")
