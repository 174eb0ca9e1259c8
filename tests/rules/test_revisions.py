from uuid import uuid4

import pytest

from memories.extraction.revisions import revisions
from memories.extraction.types import Person
from memories.extraction.validation import screen
from memories.reconciling import compare
from memories.vocabulary import Doubt
from tests.rules.builders import proposal, standing, window


@pytest.mark.parametrize(
    ("known", "lines", "fact"),
    [
        ("provision: Takes melatonin", ["She's come off the melatonin now."], "No longer takes melatonin"),
        ("diagnosis: Has asthma", ["You have it down as asthma but that is wrong"], "No longer has asthma"),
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
        ("provision: Takes melatonin 2mg", ["Paed has doubled the melatonin, she's on 4mg"], "Takes melatonin 4mg"),
        ("provision: Takes Concerta 18mg", ["She's come off the stimulant."], "No longer takes the stimulant"),
        ("provision: Takes Ritalin", ["Ritalin made her flat so we agreed to stop it."], "No longer takes Ritalin"),
        ("provision: Uses a walker", ["The walker has gone back to stores"], "No longer uses a walker"),
        (
            "provision: Uses a visual timer",
            ["A: Does she still use her timer?", "No."],
            "No longer uses a visual timer",
        ),
        ("preference: Loves dinosaurs", ["Dinosaurs are old news."], "No longer loves dinosaurs"),
        ("preference: Loves Peppa Pig", ["No Peppa please, she can't stand it now"], "No longer loves Peppa Pig"),
        ("preference: Hates lifts", ["Lifts don't bother her any more"], "No longer hates lifts"),
        ("professional: TA is Miss Cole", ["miss cole left friday"], "TA is no longer Miss Cole"),
        ("professional: Class teacher is Mr Fry", ["New teacher! She's got Ms Rao."], "Class teacher is Ms Rao"),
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
        ("provision: Takes melatonin", "My friend's son came off melatonin."),
        ("provision: Takes melatonin", "We've taken away her tablet."),
        ("provision: Carries an EpiPen", "She's come off her meds."),
        ("provision: Uses Makaton", "No sign of the report for weeks."),
        ("provision: Takes Movicol", "We stopped the Movicol for two days."),
        ("provision: Takes Concerta", "School asked whether she'd come off the Concerta."),
        ("school: Attends Oakfield", "Oakfield was closed on Friday for snow."),
        ("provision: Takes Epilim", "The seizures have stopped."),
        ("provision: Takes Concerta", "We don't give the Concerta at weekends now."),
        ("provision: Uses a wheelchair", "The wheelchair has gone back for repairs."),
        ("provision: Has weekly OT", "We had no OT for three weeks because Jo was ill but it's back."),
        ("professional: SENCO is Mr Bell", "Mr Bell left me a voicemail."),
        ("professional: SENCO is Mr Bell", "Mr Bell has moved our meeting."),
        ("preference: Loves swimming", "Swimming has stopped."),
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
    assert [found.fact for found in standing(first + revisions(shown, first), shown)] == ["SENCO is Mrs Pollitt"]


def test_a_mistyped_diagnosis_is_dropped_if_just_said_and_questioned_if_stored():
    lines = "She has dyslexia", "A: Since when?", "sorry, dysgraphia, autocorrect"
    said = [proposal(f"diagnosis: Has {it}", it, turn=turn) for turn, it in ((0, "dyslexia"), (2, "dysgraphia"))]
    assert [found.fact for found in standing(said, window(*lines))] == ["Has dysgraphia"]

    shown = window(f"read: {lines[0]}", *lines[1:], known=["diagnosis: Has dyslexia"])
    (found,) = screen(revisions(shown, said[1:]), shown)[0]
    assert (found.doubt, compare(found, shown.known).conflicts) == (Doubt.UNSURE, (shown.known[0].id,))


@pytest.mark.parametrize(
    ("afterthought", "doubt"),
    [("wait no, wrong box. It is clobazam", Doubt.TAKEN_BACK), ("Hang on, she has clobazam as well", None)],
)
def test_a_medicine_is_questioned_if_the_parent_owns_to_a_slip_and_names_another(afterthought, doubt):
    said = [proposal(f"provision: Takes {it}", it, turn=turn) for turn, it in ((0, "baclofen"), (2, "clobazam"))]
    findings = standing(said, window("She takes baclofen", "A: Since when?", afterthought))
    assert [found.doubt for found in findings] == [doubt, None]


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


def retired(text, known, *tagged):
    shown = window(text, known=known)
    findings = screen([*tagged, *revisions(shown, tagged)], shown)[0]
    gone = {place for found in findings if not found.doubt for place in compare(found, shown.known).conflicts}
    return [memory.fact for memory in shown.known if memory.id in gone]


@pytest.mark.parametrize(
    ("text", "medicine", "gone"),
    [
        ("She takes Elvanse now.", "Elvanse", ["Takes Concerta"]),
        ("She takes Intuniv instead.", "Intuniv", ["Takes Concerta"]),
        ("She takes Intuniv now.", "Intuniv", []),  # the two are often given together
        ("She takes Elvanse now as well.", "Elvanse", []),
        ("She takes Elvanse.", "Elvanse", []),
        ("She takes Movicol instead.", "Movicol", []),
    ],
)
def test_a_new_medicine_replaces_one_for_the_same_need_if_the_parent_says_it_is_a_change(text, medicine, gone):
    tagged = proposal(f"provision: Takes {medicine}", f"takes {medicine}", turn=0)
    assert retired(text, ["provision: Takes Concerta", "provision: Takes melatonin"], tagged) == gone


@pytest.mark.parametrize(
    ("text", "gone"),
    [
        ("She's come off the tablets.", []),
        ("She's come off the sleep tablets.", ["Takes melatonin"]),
        ("Jen has retired.", []),
        ("OT Jen has retired.", ["OT is Jen Marsh"]),
    ],
)
def test_a_hint_ends_a_memory_only_if_it_fits_no_other(text, gone):
    medicines = ["provision: Takes Concerta", "provision: Takes melatonin"]
    people = ["professional: OT is Jen Marsh", "professional: Physio is Jen Obi"]
    assert retired(text, medicines + people) == gone


def test_any_verb_will_do_where_the_tagger_has_seen_an_ending():
    text = "Physio has fetched the standing frame back"
    known = ["provision: Has physio", "provision: Uses a standing frame"]
    assert retired(text, known) == []
    assert retired(text, known, proposal(f"provision: {text}", text, status="ended", turn=0)) == [
        "Uses a standing frame"
    ]


@pytest.mark.parametrize(("slip", "amended"), [("splints", ["Wears insoles"]), ("invoices", [])])
def test_a_word_that_the_parent_meant_replaces_only_the_one_that_they_name(slip, amended):
    shown = window("read: She wears splints", f"sorry I meant insoles, not {slip}", known=["provision: Wears splints"])
    assert [revision.fact for revision in revisions(shown, [])] == amended


@pytest.mark.parametrize(("news", "doubt"), [("they cut her 1:1 to 15 hours", None), ("1:1 is 15 hours", "taken_back")])
def test_an_extractor_s_suspicion_of_a_slip_gives_way_to_a_plain_change(news, doubt):
    first = proposal("provision: Has 25 hours of 1:1", "25 hours of 1:1", is_taken_back=True)
    said = [first, proposal("provision: Has 15 hours of 1:1", news)]
    assert [found.doubt for found in standing(said, window("she has 25 hours of 1:1", news))] == [doubt, None]
