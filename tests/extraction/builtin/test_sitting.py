"""Facts that a later message takes back. The models' part is played by the test."""

from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

import pytest

from memories.extraction.builtin.sitting import read_in_turn
from memories.extraction.types import Extraction, Known, Proposal, Window
from memories.vocabulary import Category, Status
from tests.extraction.builtin.test_extractor import ALFIE, NOW, assistant, parent

ASTHMA = Known(uuid4(), Category.DIAGNOSIS, "Has asthma", Status.CURRENT, "", NOW)


def read(window, index):
    """Each message is a fact. A dose outdates the last, and an "oops" takes back the year group."""
    text = window.turns[index].text
    doses = tuple(place for place, memory in enumerate(window.known) if memory.fact[:5] == text[:5] == "Takes")
    slips = frozenset(memory.id for memory in window.known if "oops" in text and "Year" in memory.fact)
    return Extraction([Proposal(text, "provision", text, 0.9, turn=index, replaces=doses)], taken_back=slips)


@pytest.mark.parametrize(
    ("later", "is_a_slip"),
    [(timedelta(minutes=1), True), (timedelta(days=3), False)],
    ids=["a slip", "a change, which the store keeps as history"],
)
def test_only_a_fact_that_is_outdated_in_the_same_sitting_is_taken_back(later, is_a_slip):
    turns = parent("Takes 50mg"), assistant("Noted."), replace(parent("Takes 15mg"), said_at=NOW + later)
    found = read_in_turn(Window(ALFIE, turns, known=(ASTHMA,)), read)
    assert [fact.is_taken_back for fact in found.proposals] == [is_a_slip, False]


def test_a_message_that_states_nothing_may_still_take_a_fact_back():
    window = Window(ALFIE, (parent("Has a scribe"), parent("In Year 3"), parent("2, oops")))
    assert [fact.is_taken_back for fact in read_in_turn(window, read).proposals] == [False, True, False]


def test_a_stored_fact_is_taken_back_by_its_id():
    year = Known(uuid4(), Category.SCHOOL, "In Year 3", Status.CURRENT, "", NOW, turn=0)
    window = Window(ALFIE, (parent(year.fact, unread=False), parent("2, oops")), known=(ASTHMA, year))
    assert read_in_turn(window, read).taken_back == {year.id}
