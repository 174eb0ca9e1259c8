"""The rules around the models. The models' part is played by the test, so these hold whatever the weights."""

from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from memories.extraction.builtin import lists
from memories.extraction.builtin.allergies import allergies
from memories.extraction.builtin.backstops import UNSURE, with_backstops
from memories.extraction.builtin.bystanders import is_of_someone_else
from memories.extraction.builtin.choosing import Choice
from memories.extraction.builtin.confidence import confidence_in
from memories.extraction.builtin.framing import is_no_claim
from memories.extraction.builtin.names import with_whole_name
from memories.extraction.builtin.spans import Span
from memories.extraction.types import Person
from memories.extraction.validation import PLAUSIBLE, SURE
from memories.vocabulary import Category

CHILD = Person(uuid4(), "Alfie Marsh", "he")


def span(marked, category="behaviour", *, probability=0.99):
    """The part of `marked` in square brackets, or else all of it."""
    text = marked.replace("[", "").replace("]", "")
    start, end = (marked.index("["), marked.index("]") - 1) if "[" in marked else (0, len(text))
    return Span(text, start, end, Category(category), "current", probability)


@pytest.mark.parametrize(
    ("fact", "category", "facts"),
    [
        ("In Year 2 at Hollybush", "school", ["In Year 2", "Attends Hollybush"]),
        ("Attends Hollybush, Year 2", "school", ["In Year 2", "Attends Hollybush"]),
        ("Attends Hollybush from Year 7", "school", ["Attends Hollybush from Year 7"]),
        ("Has autism, ADHD and epilepsy", "diagnosis", ["Has autism", "Has ADHD", "Has epilepsy"]),
        ("Has a speech and language delay", "diagnosis", ["Has a speech and language delay"]),
        ("Has CBT with a therapist called Nuala", "provision", ["Has CBT", "Therapist is Nuala"]),
    ],
)
def test_a_list_becomes_single_facts(fact, category, facts):
    assert [part for part, _ in lists.split(fact, Category(category))] == facts


def test_leaving_the_roll_is_filed_with_the_school_that_it_ends():
    assert lists.split("Was deregistered", Category.EHCP) == [("Was deregistered", Category.SCHOOL)]


@pytest.mark.parametrize(
    ("marked", "is_anothers"),
    [
        ("my neighbour said her son did that and it was [epilepsy]", True),
        ("I teach [Year 2]", True),
        ("Her mum tells me Tilly [has hearing aids]", True),
        ("The baby has reflux and [screams all evening]", True),
        ("The toddler's fine, thank heavens, but [has croup]", True),
        ("Sami's at Parkside and [sees Dr Roy]", True),
        ("another mum at the gate got [a taxi] and [an escort]", True),
        ("and baby [has got croup]", True),
        ("it began after I was in hospital with [pneumonia]", True),
        ("I was in hospital and [he stopped eating]", False),
        ("[her physio is Jo]", True),
        ("[her name is Jo]", False),
        ("another mum got a taxi but he [walks]", False),
        ("someone has given him [a wobble cushion]", False),
        ("Alfie's at Parkside and [sees Dr Roy]", False),
        ("so today Alf [has hearing aids]", False),
        ("her son has a scribe but Alfie [has a laptop]", False),
        ("I work nights and [he wakes at 3]", False),
    ],
)
def test_what_follows_on_from_someone_else_is_theirs(marked, is_anothers):
    assert is_of_someone_else(span(marked), CHILD) is is_anothers


@pytest.mark.parametrize(
    ("marked", "is_anothers"),
    [("she's autistic", True), ("she is being tested for ADHD", True), ("she's diagnosed ADHD", False)],
)
def test_a_boy_does_not_have_the_condition_that_a_she_has_but_may_have_one_that_she_diagnosed(marked, is_anothers):
    assert is_of_someone_else(span(marked, "diagnosis"), CHILD) is is_anothers


@pytest.mark.parametrize(
    ("marked", "category", "is_anothers"),
    [
        ("his dad now wonders if [he is dyslexic] himself", "diagnosis", True),
        ("his dad agrees that [he is dyslexic]", "diagnosis", False),
        ("he sits by a boy called Leo and likes [leos TA, Mrs Roe]", "professional", True),
        ("my boy Alfie likes [Alfie's TA, Mrs Roe]", "professional", False),
        ("[the school's SENCO is Mrs Roe]", "professional", False),
        ("His aunt is ill. She sees [a neurologist, Dr Roy]", "professional", True),
        ("He sees [a neurologist, Dr Roy]", "professional", False),
    ],
)
def test_an_adult_or_a_classmate_keeps_their_own_conditions_and_helpers(marked, category, is_anothers):
    assert is_of_someone_else(span(marked, category), CHILD) is is_anothers


def test_a_pronoun_straight_after_a_brother_became_the_topic_is_the_brother():
    tom = [Person(uuid4(), "Tom", "he")]
    assert is_of_someone_else(span("Tom went first, all fine hes [in the top set]"), CHILD, tom)
    assert is_of_someone_else(span("Tom is the one with glasses, and [he is still limping]"), CHILD, tom)
    assert not is_of_someone_else(span("Tom is away and [he cannot sleep without him]"), CHILD, tom)
    assert not is_of_someone_else(span("he hits Tom at times, [he cannot share]"), CHILD, tom)
    assert not is_of_someone_else(span("unlike Tom really [he hates football]"), CHILD, tom)


def test_a_brother_who_is_not_on_record_keeps_his_own_support():
    assert is_of_someone_else(span("His brother, Tom, is deaf. Tom [uses a radio aid]", "provision"), CHILD)
    assert not is_of_someone_else(span("His brother, Tom, is deaf. Alfie [uses a radio aid]", "provision"), CHILD)


def test_a_siblings_medicine_is_theirs_but_their_humming_may_be_the_childs_trigger():
    maya = [Person(uuid4(), "Maya", "she")]
    assert is_of_someone_else(span("Maya's [on melatonin]", "provision"), CHILD, maya)
    assert not is_of_someone_else(span("[Maya's humming sets him off]", "preference"), CHILD, maya)


@pytest.mark.parametrize(
    ("marked", "is_claim"),
    [
        ("Write me a short story where Alfie [is scared of whales]", False),
        ('A forum post said "our boy is nine and [has Tourettes] too"', False),
        ('The report says "Alfie is a bright boy who [has dyslexia]"', True),
        ('School call him "naughty" but [he has ADHD]', True),
        ("He likes a story at bedtime and [he has ADHD]", True),
    ],
)
def test_a_story_or_a_strangers_quoted_words_claim_nothing(marked, is_claim):
    assert is_no_claim(span(marked, "diagnosis")) is not is_claim


@pytest.mark.parametrize(
    ("said", "facts"),
    [
        ("Alfie is allergic to eggs, kiwi fruit and latex", ["eggs", "kiwi fruit", "latex"]),
        ("hes severely allergic to sesame and loves trains", ["sesame"]),
        ("he is allergic to wasps and carries an EpiPen", ["wasps"]),
        ("he is no longer allergic to milk", []),
        ("he is probably allergic to milk", []),
        ("he has no allergies", []),
        ("Maya is allergic to cats", []),
    ],
)
def test_each_allergen_is_a_fact_of_its_own(said, facts):
    found = [choice.fact for _, worded in allergies(said, CHILD, []) for choice in worded]
    assert found == [f"Is allergic to {thing}" for thing in facts]


@pytest.mark.parametrize(
    ("asked", "said", "facts"),
    [
        ("What is he allergic to?", "KIWI AND LATEX. sorry, in a rush", ["kiwi", "latex"]),
        ("What is he allergic to?", "nothing", []),
        ("What is he allergic to?", "not sure", []),
        ("What is Maya allergic to?", "cats", []),
    ],
)
def test_an_allergen_may_be_the_answer_to_a_question(asked, said, facts):
    found = [choice.fact for _, worded in allergies(said, CHILD, [], asked) for choice in worded]
    assert found == [f"Is allergic to {thing}" for thing in facts]


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("he goes to Fuller's Mead Juniors", "Fuller's Mead Juniors"),
        ("hes at thrupwick mead juniors", "Thrupwick Mead Juniors"),
        ("Attends Mead Juniors", "Mead Juniors"),
        ("he atends mead juniors", "Mead Juniors"),
    ],
)
def test_a_school_keeps_the_start_of_its_name(said, name):
    assert with_whole_name("Attends Mead Juniors", span(said, "school")) == f"Attends {name}"


@pytest.mark.parametrize("who", ["Alfie", "he"])
def test_a_later_allergen_that_the_tagger_did_not_mark_is_asked_about_and_never_lost(who):
    ((found, (_, second)),) = allergies(f"{who} is allergic to eggs, kiwi", CHILD, [])
    assert PLAUSIBLE <= confidence_in(second, found) < SURE


@pytest.mark.parametrize("fact", ["Died last winter", "Has retired", "Passed away in March", "Mrs Roe has left"])
def test_an_adults_going_is_not_said_of_the_child(fact):
    assert confidence_in(Choice(fact, 1.0), span(fact, "history")) < PLAUSIBLE


@pytest.mark.parametrize(
    ("said", "found"),
    [
        (
            "He is nine. Alfie has epilepsy. He takes baclofen.",
            [("Alfie has epilepsy", 0.9), ("He takes baclofen", UNSURE)],
        ),
        ("Alfie has no epilepsy. Maya has asthma. Alfie has epilepsy?", []),
        ("I wonder if Alfie has epilepsy.", []),
    ],
)
def test_a_plain_sentence_about_health_is_found_without_the_tagger(said, found):
    spans = with_backstops([], said, CHILD, datetime(2026, 10, 14, tzinfo=UTC))
    assert [(span.quote, span.probability) for span in spans] == found


def test_a_fact_is_stored_only_if_both_the_span_and_its_wording_are_sure():
    assert confidence_in(Choice("Chews his cuffs", 0.95), span("chews his cuffs")) >= SURE
    assert confidence_in(Choice("Chews his", 0.05), span("chews his cuffs")) < PLAUSIBLE
    assert PLAUSIBLE <= confidence_in(Choice("Chews his cuffs", 0.95), span("chews", probability=0.55)) < SURE


@pytest.mark.parametrize(
    ("fact", "marked", "category"),
    [
        ("Attends Otters", "same school, but he is in [Otters]", "school"),
        ("Attends Bramble", "Fridays at [Bramble], the other days at school", "school"),
        ("Attends Netherby", "at his old school [Netherby] he had a tent", "school"),
        ("Attends Coldbrook", "they told us to apply to [Coldbrook]", "school"),
        ("Attends Coldbrook", "a neighbour says [Coldbrook] is lovely", "school"),
        ("Attends Coldbrook", "i phoned [Coldbrook] and they are full", "school"),
        ("Attends Ashby", "we deregistered him from [Ashby]", "school"),
        ("Attends Ashby", "[He joined us in May from Ashby]", "school"),
        ("Attends Coldbrook", "We do not think that [Coldbrook] is right for him", "school"),
        ("Attends Coldbrook", "[our first choice, Coldbrook], has no lift", "school"),
        ("Does Fridays at Bramble Nursery", "[Fridays at Bramble Nursery], rest of the week as usual", "school"),
        ("TA is Mrs Roe", "[Mrs Roe is his TA] after lunch, it is a job share", "professional"),
        ("Attends Netherby", "[She went to Netherby] and did well", "school"),
        ("Has a scribe", "just the second one", "provision"),
        ("Is autistic", "His gran insists [he is autistic]", "diagnosis"),
        ("Has OCD", "[she has OCD]. We havent taken her to anyone yet", "diagnosis"),
        ("Has ADHD", "he has decided [he has ADHD]", "diagnosis"),
    ],
)
def test_a_doubtful_school_or_a_relatives_diagnosis_is_put_to_the_parent(fact, marked, category):
    assert PLAUSIBLE <= confidence_in(Choice(fact, 1.0), span(marked, category)) < SURE


@pytest.mark.parametrize("fact", ["Loves Disney movies", "Has CP left side", "Speech therapist Jo has left"])
def test_a_fact_that_only_looks_like_someones_going_is_stored(fact):
    assert confidence_in(Choice(fact, 1.0), span(fact)) >= SURE


def test_a_second_setting_on_set_days_is_stored():
    said = span("[Fridays at Bramble], the other days at school", "school")
    assert confidence_in(Choice("Attends Bramble on Fridays", 1.0), said) >= SURE


@pytest.mark.parametrize(
    ("said", "is_stored"), [("Lego has not faded", False), ("he has not touched Lego since May", True)]
)
def test_an_ending_that_may_be_its_opposite_is_put_to_the_parent(said, is_stored):
    ending = replace(span(said, "preference"), status="ended")
    assert (confidence_in(Choice("No longer loves Lego", 1.0), ending) >= SURE) is is_stored
