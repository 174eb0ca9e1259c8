"""Wording, given a span. The tagger's part is played by the test, so these hold whatever the weights."""

from uuid import uuid4

import pytest

from memories.extraction.builtin import lists
from memories.extraction.builtin.clauses import mended
from memories.extraction.builtin.confidence import confidence_in
from memories.extraction.builtin.framing import is_no_claim
from memories.extraction.builtin.labels import OPENERS
from memories.extraction.builtin.rewording import clearest
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.subjects import is_of_someone_else
from memories.extraction.builtin.wording import Setting, word
from memories.extraction.types import Person
from memories.extraction.validation import PLAUSIBLE, SURE
from memories.vocabulary import Category

CHILD = Person(uuid4(), "Alfie Marsh", "he")


def span(marked, category="behaviour", *, status="current", opener="", lead_in=0):
    """The part of `marked` in square brackets, or else all of it."""
    text = marked.replace("[", "").replace("]", "")
    start, end = (marked.index("["), marked.index("]") - 1) if "[" in marked else (0, len(text))
    openers = dict.fromkeys(OPENERS, 0.0) | {opener: 1.0}
    return Span(text, start, end, Category(category), status, probability=0.99, openers=openers, lead_in=lead_in)


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("Alfie chews his sleeves", "Chews his sleeves"),
        ("my son cant do zips lol", "Cannot do zips"),
        ("DS sleep 5 hrs a night", "Sleeps 5 hours a night"),
        ("hes started biting 😩", "Has started biting"),
        ("he’s obsessed with lifts", "Is obsessed with lifts"),
        ("Alfie's never had a friend", "Has never had a friend"),
        ("Alfie's handwriting is unreadable", "Handwriting is unreadable"),
        ("hand dryers terrify Alfie", "Hand dryers terrify him"),
        ("he hides when I leave", "Hides when the parent leaves"),
        ("we're waiting for an adhd assessment", "Awaiting an ADHD assessment"),
        ("they've given him a toilet pass", "Has been given a toilet pass"),
        ("what he does enjoy is digging", "Enjoys digging"),
        ("anything with wheels he loves", "Loves anything with wheels"),
        ("we've ditched the sticker chart", "No longer uses the sticker chart"),
        ("he cannot remember", "Cannot remember"),
        ("he has fragile x", "Has fragile X"),
        ("he has DS", "Has DS"),
        ("his IQ is 121", "IQ is 121"),
        ("we are appealing section i", "Family is appealing Section I"),
        ("put him on Elvanse", "Was put on Elvanse"),
        ("they've cut his physio down to once a term", "Physio has been cut down to once a term"),
        ("he hates queues as you know", "Hates queues"),
        ("not toilet trained yet", "Is not toilet trained yet"),
    ],
)
def test_a_statement_is_put_in_the_third_person_and_keeps_its_meaning(said, fact):
    assert word(span(said), Setting(CHILD)) == fact


@pytest.mark.parametrize(
    ("said", "category", "opener", "fact"),
    [
        ("Coloured paper", "provision", "Uses", "Uses coloured paper"),
        ("wobble cushion", "provision", "Has a", "Has a wobble cushion"),
        ("ear defenders", "provision", "Has a", "Has ear defenders"),
        ("the trampoline", "preference", "Calmed by", "Calmed by the trampoline"),
        ("dyslexic", "diagnosis", "Has", "Is dyslexic"),
        ("his epilepsy", "diagnosis", "Has", "Has epilepsy"),
        ("yr 4", "school", "Attends", "In Year 4"),
        ("at brackenlea primary", "school", "In", "Attends Brackenlea Primary"),
        ("balloons, he is terrified", "preference", "Loves", "Balloons, he is terrified"),
        ("the fire bell makes him scream", "preference", "Calmed by", "Fire bell makes him scream"),
    ],
)
def test_only_a_bare_phrase_is_given_a_verb(said, category, opener, fact):
    assert word(span(said, category, opener=opener), Setting(CHILD)) == fact


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("the GP started him on melatonin", "Takes melatonin"),
        ("the GP might start him on melatonin", "GP might start him on melatonin"),
        ("the GP will not give him melatonin", "GP will not give him melatonin"),
    ],
)
def test_words_are_cut_away_only_if_the_fact_stays_true(said, fact):
    assert word(span(said, "provision", opener="Takes", lead_in=said.index("melatonin")), Setting(CHILD)) == fact


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("his senco is a mrs cattermole", "SENCO is Mrs Cattermole"),
        ("Helen the physio", "Physio is Helen"),
        ("Dr. Anand (paediatrician)", "Paediatrician is Dr Anand"),
        ("our social worker, Bernadette", "Social worker is Bernadette"),
        ("The SENCO retired and [it's Mr Quaye now]", "SENCO is Mr Quaye"),
        ("under a cardiologist, Dr Roy", "Cardiologist is Dr Roy"),
        ("his mentor comes on Wednesday", "Mentor comes on Wednesday"),
    ],
)
def test_a_professional_is_always_worded_one_way(said, fact):
    assert word(span(said, "professional"), Setting(CHILD)) == fact


@pytest.mark.parametrize(
    ("question", "answer", "status", "fact"),
    [
        ("Does Alfie have epilepsy as well?", "Yes.", "current", "Has epilepsy"),
        ("Does he have an EHCP?", "no not yet", "current", "Does not have an EHCP yet"),
        ("Is he still having music therapy?", "no it finished", "ended", "Is no longer having music therapy"),
        ("Does he see a dietitian?", "yes, every month", "current", "Sees a dietitian every month"),
        ("What year is he in?", "4", "current", "In Year 4"),
        ("When is his annual review?", "9th May", "current", "Annual review is on 9th May"),
        ("How many hours of support does he get?", "20", "current", "Gets 20 hours of support"),
        ("How does he get to school?", "taxi", "current", "Gets to school by taxi"),
        ("Does he get extra time?", "we asked for it", "pending", "Family asked for extra time"),
        ("Does he have any allergies?", "yes, kiwi and latex", "current", "Is allergic to kiwi and latex"),
        ("Is it dyslexia or dyspraxia?", "yes", "current", ""),
        ("Is he autistic? Does he have an EHCP?", "yes", "current", ""),
        ("Does he have ADHD?", "yes we think so", "pending", ""),
    ],
)
def test_a_short_answer_counts_with_a_question_that_makes_it_plain(question, answer, status, fact):
    assert word(span(answer, "history", status=status), Setting(CHILD, question=question)) == fact


def test_an_ending_names_what_was_just_spoken_of():
    ending = span("we stopped it", "provision", status="ended")
    assert word(ending, Setting(CHILD, previous="Was on melatonin")) == "Family stopped melatonin"
    assert word(ending, Setting(CHILD)) == ""


@pytest.mark.parametrize(
    ("heading", "said", "category", "fact"),
    [
        ("Summary", "I have referred Alfie to the dietitian", "history", "Has been referred to the dietitian"),
        ("Summary", "I recommend a writing slope", "provision", "Recommended: a writing slope"),
        ("Section A: my views", "I like drawing my maps", "preference", "Likes drawing his maps"),
        ("Parents' views", "We want a smaller school", "school", "Family wants a smaller school"),
        ("Section F", "A daily sensory circuit", "ehcp", "Plan specifies a daily sensory circuit"),
        ("Scores", "Working memory; Percentile: 4", "behaviour", "Working memory (percentile: 4)"),
    ],
)
def test_a_document_is_read_by_its_section(heading, said, category, fact):
    assert word(span(said, category), Setting(CHILD, heading=heading)) == fact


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
    ("marked", "quote"),
    [
        ("When he is tired [he scratches his arms]", "When he is tired he scratches his arms"),
        ("We saw her and the OT [wants a sloped desk]", "the OT wants a sloped desk"),
        ("School should consider [using a scribe]", "School should consider using a scribe"),
        ("Last year he was [in Oakfield School]", "he was in Oakfield School"),
        ("He went to the OT and [wants a sloped desk]", "wants a sloped desk"),
    ],
)
def test_a_span_takes_in_the_condition_or_subject_that_makes_it_true(marked, quote):
    assert [found.quote for found in mended([span(marked)])] == [quote]


@pytest.mark.parametrize(
    ("marked", "is_anothers"),
    [
        ("my neighbour said her son did that and it was [epilepsy]", True),
        ("I teach [Year 2]", True),
        ("Her mum tells me Tilly [has hearing aids]", True),
        ("The baby has reflux and [screams all evening]", True),
        ("Sami's at Parkside and [sees Dr Roy]", True),
        ("another mum at the gate got [a taxi] and [an escort]", True),
        ("and baby [has got croup]", True),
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


def test_a_pronoun_straight_after_a_brother_became_the_topic_is_the_brother():
    tom = [Person(uuid4(), "Tom", "he")]
    assert is_of_someone_else(span("Tom went first, all fine hes [in the top set]"), CHILD, tom)
    assert not is_of_someone_else(span("he hits Tom at times, [he cannot share]"), CHILD, tom)
    assert not is_of_someone_else(span("unlike Tom really [he hates football]"), CHILD, tom)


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


def test_what_could_wrongly_retire_a_memory_is_not_stored():
    assert confidence_in("Wheelchair services", span("wheelchair services", "provision", status="ended")) < PLAUSIBLE
    assert confidence_in("Attends Otters", span("same school, but he is in [Otters]", "school")) < SURE
    assert confidence_in("Attends Bramble", span("Fridays at [Bramble], the other days at school", "school")) < SURE


@pytest.mark.parametrize(
    "fact", ["Died last winter", "Has retired", "Left in July 2026", "Is mad for", "Emailed the council"]
)
def test_an_adults_going_or_half_a_phrase_is_not_said_of_the_child(fact):
    assert confidence_in(fact, span(fact, "history")) < PLAUSIBLE


def test_a_relatives_diagnosis_is_put_to_the_parent():
    assert PLAUSIBLE <= confidence_in("Is autistic", span("His gran insists [he is autistic]", "diagnosis")) < SURE


def test_a_later_item_of_a_plans_list_is_also_only_what_the_plan_says():
    setting = Setting(CHILD, governing=lists.governing_words("IDP says a scribe"))
    assert word(span("daily reading", "ehcp", opener="Has"), setting) == "IDP says daily reading"


@pytest.mark.parametrize("fact", ["Finds it painful", "Swimming", "On the Mondays"])
def test_a_wording_that_leans_on_its_context_is_not_even_asked_about(fact):
    assert confidence_in(fact, span(fact)) < PLAUSIBLE < confidence_in("Finds writing painful", span(fact))


@pytest.mark.parametrize(
    ("fact", "category"),
    [
        ("Would like him to have a standing frame", "provision"),
        ("They want him to drop French", "school"),
        ("Worse when he is rushed", "preference"),
        ("Gets loads more of them when he is tired", "behaviour"),
        ("Is good as gold there", "behaviour"),
        ("Maps and puzzles", "preference"),
        ("Being left alone under the table", "preference"),
        ("Diagnosed in June", "diagnosis"),
        ("Awaiting the results", "provision"),
        ("Is the new SENCO", "professional"),
        ("ADHD assessment", "ehcp"),
        ("If the parent gives him two choices he gets", "preference"),
    ],
)
def test_a_wording_that_only_the_parent_would_understand_is_put_to_them(fact, category):
    assert PLAUSIBLE <= confidence_in(fact, span(fact, category)) < SURE


@pytest.mark.parametrize(
    "fact", ["Chews her hair", "Needs his chewy with him", "Being touched upsets him", "Likes school and eats there"]
)
def test_a_wording_that_stands_alone_is_stored(fact):
    assert confidence_in(fact, span(fact, "preference")) >= SURE


@pytest.mark.parametrize(
    ("marked", "category", "fact"),
    [
        ("He's [sharp as a tack], bless him", "behaviour", "Is sharp as a tack"),
        ("Honestly, [a deep bath] calms him down. Any ideas?", "preference", "A deep bath calms him down"),
        ("My friend is big on [star charts].", "provision", "Star charts"),
    ],
)
def test_an_unclear_wording_is_mended_from_its_sentence_if_that_is_about_the_child(marked, category, fact):
    assert clearest(span(marked, category), Setting(CHILD), room=(0, len(marked) - 2))[0] == fact


def test_a_date_of_diagnosis_names_the_condition_just_spoken_of():
    setting = Setting(CHILD, previous="Has epilepsy")
    assert word(span("diagnosed at 6", "history"), setting) == "Was diagnosed with epilepsy at 6"
