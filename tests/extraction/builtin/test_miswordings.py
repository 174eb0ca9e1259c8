"""Wordings that read well but should not be trusted. The writer's part is played by the test."""

from dataclasses import replace

import pytest

from memories.extraction.builtin.guesses import is_a_guess, is_made_up
from memories.extraction.builtin.misleading import misleads
from memories.extraction.builtin.writer import Wording
from tests.extraction.builtin.test_guards import span


@pytest.mark.parametrize(
    ("said", "fact", "is_misleading"),
    [
        ("he is not sleeping well", "Sleeps well", True),
        ("he is not troubled by [noise]", "Is troubled by noise", True),
        ("she doesnt eat lunch", "Eats lunch", True),
        ("no, [only SEN support]", "EHCP gives only SEN support", True),
        ("no splints, he manages", "Wears splints", True),
        ("No, [crowds are fine]", "Finds big crowds distressing", True),
        ("no, [he loves it now]", "Loves swimming", False),
        ("no, [it was dyspraxia]", "Has dyspraxia", False),
        ("he is not sleeping well", "Does not sleep well", False),
        ("she doesnt like buses", "Dislikes buses", False),
        ("he wont sleep without his rabbit", "Needs his rabbit to sleep", False),
        ("not by taxi. [he travels by bus]", "Travels by bus", False),
        ("she rings almost never and [hes in year 9]", "In Year 9", False),
        ("no, [he manages it himself]", "Needs help with dressing himself", True),
        ("hes not shy, he sings to everyone", "Sings to everyone", False),
    ],
)
def test_a_wording_may_not_drop_a_not(said, fact, is_misleading):
    assert misleads(fact, span(said)) is is_misleading


@pytest.mark.parametrize(
    ("said", "asked", "is_guess"),
    [("[he has Mr Roe now]", "", True), ("new teacher! [he has Mr Roe now]", "", False), ("Mr Roe", "Teacher?", False)],
)
def test_a_role_that_nobody_named_is_a_guess(said, asked, is_guess):
    wording = Wording("Teacher is Mr Roe", 0.9, is_far_fetched=False)
    assert is_a_guess(wording, span(said, "professional"), asked=asked, in_a_chat=True) is is_guess


@pytest.mark.parametrize(
    ("fact", "is_guess"),
    [
        ("Humming stops it", True),
        ("Had an operation in May", True),
        ("Awaiting a test", True),
        ("Humming stops his tics", False),
        ("Had a hip operation in May", False),
    ],
)
def test_a_wording_that_leaves_the_reader_asking_what_is_a_guess(fact, is_guess):
    assert is_a_guess(Wording(fact, 0.9, is_far_fetched=False), span(fact), asked="", in_a_chat=True) is is_guess


@pytest.mark.parametrize(("fact", "is_guess"), [("Has a scribe", True), ("Was promised a scribe", False)])
def test_what_is_only_promised_may_not_be_worded_as_settled(fact, is_guess):
    promised = replace(span("they promised him a scribe", "provision"), status="pending")
    assert is_a_guess(Wording(fact, 0.9, is_far_fetched=False), promised, asked="", in_a_chat=True) is is_guess


@pytest.mark.parametrize(
    ("said", "fact", "is_misleading"),
    [
        ("hes on PIP", "Takes PIP", True),
        ("she is off the physio", "No longer takes physio", True),
        ("hes on Keppra", "Takes Keppra", False),
        ("hes on vigabatrin", "Takes vigabatrin", False),
        ("he takes CBD", "Takes CBD", False),
    ],
)
def test_only_a_medicine_is_taken(said, fact, is_misleading):
    assert misleads(fact, span(said, "provision")) is is_misleading


@pytest.mark.parametrize(
    ("said", "status", "fact", "is_misleading"),
    [
        ("no more pads except in bed", "ended", "No longer wears pads", True),
        ("no more pads except in bed", "ended", "No longer wears pads except in bed", False),
        ("no more pads in the daytime", "ended", "No longer wears pads", True),
        ("OT is up from once a month to every week", "current", "Has OT once a month every week", True),
        ("OT twice a week and physio once", "current", "Has OT twice a week and physio once a week", False),
        ("we swapped her off the Ritalin onto Elvanse", "current", "Takes Ritalin", True),
        ("we swapped her off the Ritalin onto Elvanse", "current", "Takes Elvanse", False),
        ("a timer would sort it", "current", "A timer helps", True),
        ("we have changed dietitian", "ended", "No longer has a dietitian", True),
        ("the dietitian discharged him", "ended", "No longer sees the dietitian", False),
        ("his IDP [gives him a scribe]", "current", "EHCP gives a scribe", True),
        ("his IDP [gives him a scribe]", "current", "IDP gives a scribe", False),
    ],
)
def test_a_wording_may_not_say_more_than_was_said(said, status, fact, is_misleading):
    assert misleads(fact, replace(span(said, "provision"), status=status)) is is_misleading


@pytest.mark.parametrize(("fact", "is_misleading"), [("Has palsy", True), ("Has cerebral palsy", False)])
def test_a_diagnosis_keeps_the_whole_name_of_its_condition(fact, is_misleading):
    assert misleads(fact, span("he has cerebral palsy", "diagnosis")) is is_misleading


@pytest.mark.parametrize(
    ("asked", "is_swapped"),
    [("Is the SENCO still Mrs Day?", True), ("Who does he have this year?", False), ("Teacher or SENCO?", False)],
)
def test_the_holder_of_another_post_is_not_made_a_teacher(asked, is_swapped):
    said = span("it is Mr Roe now", "professional")
    assert is_made_up("Teacher is Mr Roe", said, asked=asked, in_a_chat=True) is is_swapped


@pytest.mark.parametrize(
    ("said", "fact", "is_misleading"),
    [
        ("[no plan yet], school are coping", "Awaiting a plan", True),
        ("we applied for one but [no plan yet]", "Awaiting a plan", False),
        ("the physio is Ann Roe, Tom sit down", "Physio is Tom Roe", True),
        ("the physio is Ann Roe, Tom sit down", "Physio is Ann Roe", False),
        ("Miss Roe", "EHCP is Miss Roe", True),
        ("no, [just physio]", "Does not have an EHCP", True),
    ],
)
def test_a_wording_may_not_be_pieced_together_from_what_is_near(said, fact, is_misleading):
    assert misleads(fact, span(said, "provision")) is is_misleading


def test_what_nobody_has_diagnosed_is_no_diagnosis():
    assert misleads("Diagnosed with dyslexia", span("nobody has diagnosed dyslexia", "diagnosis"))


@pytest.mark.parametrize(
    ("said", "fact", "is_misleading"),
    [
        ("she can barely hold a pen", "Cannot hold a pen", True),
        ("he almost chokes on crusts", "Chokes on crusts", True),
        ("he wakes nearly every night", "Wakes every night", False),
    ],
)
def test_what_is_not_quite_so_is_not_worded_as_so(said, fact, is_misleading):
    assert misleads(fact, span(said)) is is_misleading


@pytest.mark.parametrize(
    ("asked", "said", "fact", "is_invented"),
    [
        ("Is it the corridors?", "not really, lunch. [he gags at the smell]", "Gags at the smell of corridors", True),
        ("Is it the corridors?", "yes [he gags at the smell]", "Gags at the smell of corridors", False),
        ("What helps him sleep?", "a bath. [a long story]", "A long story helps him sleep", False),
        ("", "[being hurried] gets us nowhere", "Being hurried helps", True),
        ("", "[being sung to] works every time", "Being sung to helps", False),
    ],
)
def test_a_wording_may_not_supply_a_point_that_the_parent_did_not_make(asked, said, fact, is_invented):
    assert is_made_up(fact, span(said), asked=asked, in_a_chat=True) is is_invented
