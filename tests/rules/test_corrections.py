import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.language.corrections import as_meant, corrections_in
from memories.vocabulary import Refusal
from tests.rules.builders import outcome, proposal, window


def meant(text):
    return as_meant(text, [*corrections_in(text)])


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("he takes 20mg of fluoxetine, sorry 10mg", "he takes 10mg of fluoxetine"),
        ("he takes 2mg of melatonin, oops 4", "he takes 4mg of melatonin"),
        ("he takes melatonin 3mg *2mg", "he takes melatonin 2mg"),
        ("she has 15 hours of 1:1 (sorry 25)", "she has 25 hours of 1:1"),
        ("2 sessions of 30 minutes, sorry, 20 minutes", "2 sessions of 20 minutes"),
        ("hes in y4 sorry y5 at Oakdene", "hes in y5 at Oakdene"),
        ("the review is on the 4th of March, sorry the 14th", "the review is on the 14th of March"),
        ("OT is on tuesdays no wait thursdays", "OT is on thursdays"),
        ("he has dyslexia — sorry, dyspraxia, and hates PE", "he has dyspraxia , and hates PE"),
        ("He's on Concerta, I mean Equasym", "He's on Equasym"),
        ("Her teacher is Mrs Hall. Sorry, Mrs Hill I mean", "Her teacher is Mrs Hill"),
        ("he goes to Elm Park, or rather Elm Grove Primary", "he goes to Elm Grove Primary"),
        ("hes at Elm infants sorry juniors", "hes at Elm juniors"),
        ("allergic to peanuts, sorry I meant cashews", "allergic to cashews"),
    ],
)
def test_a_slip_gives_way_to_its_correction(typed, read):
    assert meant(typed).split() == read.split()


@pytest.mark.parametrize(
    "typed",
    [
        "he takes sertraline 20mg, sorry 2 questions in one",
        "he takes 20mg, sorry 2 hours late replying",
        "he has autism. sorry, ADHD too",
        "he has 10 hours, I mean 20 hours would be better",
        "he sees the physio on Mondays. Sorry Claire, I do go on",
        "I say Mrs Penn when I mean Mr Rao",
        "he's at Park Vale I mean, Park View is the surgery",
        "she has epilepsy, sorry, long message",
        "he has asthma so *hates* running",
    ],
)
def test_an_apology_for_something_else_changes_nothing(typed):
    assert meant(typed) == typed


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("She takes 20mg of fluoxetine, sorry, 10mg", "Takes fluoxetine 20mg"),
        ("She has 2 sessions of 30 minutes of OT, sorry, 3", "Has 2 sessions of OT"),
        ("She has 2 sessions of 30 minutes of OT, sorry, 3", "Has 30 minutes of OT"),
    ],
)
def test_no_extractor_may_store_a_slip(said, fact):
    quote = said.partition(",")[0]
    assert outcome(proposal(f"provision: {fact}", quote), window(quote)).fact == fact
    assert outcome(proposal(f"provision: {fact}", quote), window(said)) == Refusal.NOT_SUPPORTED


def test_the_correction_may_be_stored():
    said = "She takes 20mg of fluoxetine, sorry, 10mg"
    assert outcome(proposal("provision: Takes fluoxetine 10mg", said), window(said)).doubt is None


WORDS = ["5", "10mg", "y4", "sorry", "I meant", "*", "ADHD", "dyslexia", "Mr", "Elm", "May", "é", ",", ".", "(", "\n"]


@given(st.lists(st.sampled_from(WORDS), max_size=20).map(" ".join))
def test_every_word_outside_a_correction_keeps_its_place(text):
    corrections = [*corrections_in(text)]
    changed = [place for place, pair in enumerate(zip(text, meant(text), strict=True)) if len(set(pair)) > 1]
    assert all(any(correction.touches(place, place + 1) for correction in corrections) for place in changed)
