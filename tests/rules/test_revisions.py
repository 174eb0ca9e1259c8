from uuid import uuid4

import pytest

from memories.extraction.revisions import revisions
from memories.extraction.types import Person
from memories.extraction.validation import screen
from memories.reconciling import compare
from memories.vocabulary import Doubt
from tests.rules.builders import proposal, window


@pytest.mark.parametrize(
    ("known", "lines", "fact"),
    [
        ("provision: Takes melatonin", ["She's come off the melatonin now."], "No longer takes melatonin"),
        ("provision: Has weekly OT", ["Well, the OT has stopped."], "No longer has weekly OT"),
        (
            "preference: Communicates using Makaton",
            ["doesnt use makaton anymore"],
            "No longer communicates using Makaton",
        ),
        ("behaviour: Spits when cross", ["No spitting since Easter!"], "No longer spits when cross"),
        ("preference: Is scared of lifts", ["She's totally over the lift thing"], "Is no longer scared of lifts"),
        ("professional: SENCO is Mr Bell", ["Mr Bell has retired."], "SENCO is no longer Mr Bell"),
        ("professional: SENCO is Mr Bell", ["A: Ask Mr Bell.", "He left. It's Ms Rao now."], "SENCO is Ms Rao"),
        ("provision: Has 15 hours of 1:1", ["It's now 25 hours."], "Has 25 hours of 1:1"),
        ("school: In Year 4", ["She's in year 5 now, time flies"], "In Year 5"),
        ("ehcp: Review is on 2 April 2026", ["They've moved the review to 9th June"], "Review is on 9 June 2026"),
        (
            "provision: Has OT twice a week",
            ["read: she has OT twice a week", "sorry, twice a month"],
            "Has OT twice a month",
        ),
        ("provision: Has 15 hours of 1:1", ["read: 15 hours 1:1", "sorry 25 not 15"], "Has 25 hours of 1:1"),
    ],
)
def test_a_change_is_worded_from_the_memory_and_retires_it(known, lines, fact):
    shown = window(*lines, known=[known])
    (found,), _ = screen(revisions(shown, []), shown)
    assert (found.fact, found.doubt) == (fact, None)
    assert compare(found, shown.known).conflicts == (shown.known[0].id,)


@pytest.mark.parametrize(
    ("known", "text"),
    [
        ("provision: Takes melatonin", "What if we stopped the melatonin"),
        ("provision: Takes melatonin", "Have we stopped melatonin too soon?"),
        ("provision: Takes melatonin", "We haven't stopped the melatonin."),
        ("provision: Takes melatonin", "We stopped melatonin but she's back on it."),
        ("provision: Has weekly OT", "The private OT has stopped."),
        ("provision: Has weekly OT", "They are threatening no more OT."),
        ("provision: Has weekly OT", "The OT has left."),
        ("provision: Has weekly OT", "Her brother has finished OT."),
        ("behaviour: Bites other children", "She's stopped biting her nails."),
        ("behaviour: Does not eat at school", "She has stopped eating."),
        ("preference: Loves swimming", "Swimming has finished for the holidays."),
        ("preference: Loves swimming", "She hasn't been swimming since May."),
        ("school: Attends Oakfield", "She is off Oakfield with a cold."),
        ("diagnosis: Has epilepsy", "No fits since May!"),
        ("ehcp: EHCP specifies weekly OT", "The OT has stopped."),
        ("professional: SENCO is Mr Bell", "Her new teacher is called Ms Rao."),
        ("school: In Year 4", "Her brother is in year 9 now."),
    ],
)
def test_a_memory_stays_unless_the_parent_says_that_it_has_changed(known, text):
    shown = window(text, known=[known])
    assert screen(revisions(shown, []), shown)[0] == []


def test_a_correction_amends_a_fact_from_the_same_window():
    shown = window("Her SENCO is Mrs Pollard", "Sorry, Mrs Pollitt not Pollard")
    first = [proposal("professional: SENCO is Mrs Pollard", "SENCO is Mrs Pollard", turn=0)]
    assert [found.fact for found in screen(first + revisions(shown, first), shown)[0]] == ["SENCO is Mrs Pollitt"]


def test_nothing_is_added_when_the_tagger_has_seen_the_change():
    shown = window("Mr Bell has retired. The SENCO is Ms Rao.", known=["professional: SENCO is Mr Bell"])
    assert revisions(shown, [proposal("professional: SENCO is Ms Rao", "SENCO is Ms Rao", turn=0)]) == []


def test_a_change_that_fits_two_memories_is_put_to_the_parent():
    shown = window("They upped it to 20mg", known=["provision: Takes Medikinet 10mg", "provision: Takes melatonin 2mg"])
    assert [found.doubt for found in screen(revisions(shown, []), shown)[0]] == [Doubt.UNSURE] * 2


def test_what_a_sibling_has_stopped_is_not_ended_for_the_child():
    known, sister = ["provision: Takes melatonin"], Person(uuid4(), "Ivy", "she")
    assert not revisions(window("Ivy's come off her melatonin.", known=known, siblings=(sister,)), [])
    assert revisions(window("Mia's come off her melatonin.", known=known, siblings=(sister,)), [])
