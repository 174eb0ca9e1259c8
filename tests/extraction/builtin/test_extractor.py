"""The built-in extractor with its real weights."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from memories.extraction.builtin.extractor import BuiltinExtractor
from memories.extraction.builtin.pieces import cut
from memories.extraction.builtin.tagger import WEIGHTS
from memories.extraction.types import Known, Person, Proposal, Turn, Window
from memories.extraction.validation import SURE
from memories.vocabulary import Category, Status

NOW = datetime(2026, 10, 14, tzinfo=UTC)
ALFIE, MAYA = Person(uuid4(), "Alfie", "he"), Person(uuid4(), "Maya", "she")
INTRODUCTION = "Alfie has dyslexia and goes to Oakfield Primary. His SENCO is Mrs Okoro."
CHATTER = "and then the bus was late again so we all got soaked and i still had the shopping to do "


@pytest.fixture(scope="module")
def extractor():
    return BuiltinExtractor()


def parent(text, *, unread=True):
    return Turn("user", text, NOW, unread)


def assistant(text):
    return Turn("assistant", text, NOW, True)


def sure(extractor, *turns, child=ALFIE, siblings=()):
    proposals = extractor.propose(Window(child, turns, siblings)).proposals
    return [proposal for proposal in proposals if proposal.confidence >= SURE]


@pytest.mark.parametrize("child", [ALFIE, Person(uuid4(), "Alfie Marsh")], ids=["with pronouns", "without"])
def test_three_facts_are_found_worded_and_filed(extractor, child):
    assert [(found.category, found.fact) for found in sure(extractor, parent(INTRODUCTION), child=child)] == [
        ("diagnosis", "Has dyslexia"),
        ("school", "Attends Oakfield Primary"),
        ("professional", "SENCO is Mrs Okoro"),
    ]


def test_only_a_parents_unread_words_are_a_source(extractor):
    assert not sure(extractor, parent(INTRODUCTION, unread=False), assistant(INTRODUCTION), parent("Thanks, bye."))


def test_a_name_answers_the_assistants_question(extractor):
    (found,) = sure(extractor, assistant("I can draft that. Who is the SENCO?"), parent("Mrs Okoro"))
    assert (found.fact, found.quote, found.turn) == ("SENCO is Mrs Okoro", "Mrs Okoro", 1)


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("hes in yr 4", "In Year 4"),
        ("we're waiting for an adhd assessment", "Awaiting an ADHD assessment"),
        ("his senco is a mrs cattermole", "SENCO is Mrs Cattermole"),
        ("we've stopped the melatonin", "No longer takes melatonin"),
        ("he has epilepsi", "Has epilepsy"),
        ("he has ME/CFS", "Has ME/CFS"),
        ("he has a EHCP", "Has an EHCP"),
        ("he cant do zips", "Cannot do zips"),
    ],
)
def test_hurried_words_become_a_clean_line(extractor, said, fact):
    assert [found.fact for found in sure(extractor, parent(said))] == [fact]


@pytest.mark.parametrize(
    ("said", "replaces"),
    [("he doesnt do a runner any more", (1,)), ("he does a runner whenever the bell goes", ())],
)
def test_a_change_is_matched_to_a_memory_that_shares_no_word_with_it(extractor, said, replaces):
    facts = ("Chews his sleeves", "Runs out of the classroom most days")
    known = tuple(Known(uuid4(), Category.BEHAVIOUR, fact, Status.CURRENT, "", NOW) for fact in facts)
    proposals = extractor.propose(Window(ALFIE, (parent(said),), known=known)).proposals
    assert {found.replaces for found in proposals} == {replaces}


@pytest.mark.parametrize(
    ("memory", "category", "said", "fact"),
    [
        ("Takes baclofen 5mg", Category.PROVISION, "they've put it up to 10mg", "Takes 10mg of baclofen"),
        ("Dietitian is Una Shaw", Category.PROFESSIONAL, "Una has left so it's Raj from now on", "Dietitian is Raj"),
    ],
)
def test_news_is_completed_from_the_memory_that_it_replaces(extractor, memory, category, said, fact):
    known = (Known(uuid4(), category, memory, Status.CURRENT, "", NOW),)
    proposals = extractor.propose(Window(ALFIE, (parent(said),), known=known)).proposals
    assert (fact, (0,)) in [(found.fact, found.replaces) for found in proposals if found.confidence >= SURE]


def test_an_ending_that_a_rule_gives_to_the_wrong_memory_is_only_put_to_the_parent(extractor, monkeypatch):
    facts, said = ("Has a prompter in exams", "Takes melatonin"), "They've dropped the prompter for exams"
    known = tuple(Known(uuid4(), Category.PROVISION, fact, Status.CURRENT, "", NOW) for fact in facts)
    endings = [Proposal(f"Ending {place}", "provision", said, 0.8, "ended", 0, replaces=(place,)) for place in (0, 1)]
    monkeypatch.setattr("memories.extraction.builtin.extractor.revisions", lambda *_: endings)
    proposals = extractor.propose(Window(ALFIE, (parent(said),), known=known)).proposals
    assert [found.confidence >= SURE for found in proposals[-2:]] == [True, False]


def test_a_line_opens_in_the_singular_whatever_the_pronouns(extractor):
    found = sure(extractor, parent("They are very good at chess"), child=Person(uuid4(), "Sky", "they"))
    assert [proposal.fact.split()[0] for proposal in found] == ["Is"]


def test_a_no_that_answers_the_question_does_not_deny_what_follows(extractor):
    found = sure(extractor, assistant("Does he have an EHCP?"), parent("no just sen support"))
    assert [proposal.fact for proposal in found if "SEN" in proposal.fact] in (
        ["Has SEN support"],
        ["Gets SEN support"],
        ["Is on SEN support"],
    )


def test_a_medicine_that_was_swapped_is_never_the_one_taken(extractor):
    found = sure(extractor, parent("We have swapped the Equasym for Intuniv (2mg)"))
    assert not [proposal for proposal in found if proposal.fact.startswith("Takes Equasym")]


def test_a_siblings_fact_is_marked_as_the_siblings(extractor):
    found = sure(extractor, parent("His sister Maya has ADHD. Alfie has asthma."), siblings=(MAYA,))
    assert {(proposal.about, proposal.fact) for proposal in found} == {("", "Has asthma"), ("Maya", "Has ADHD")}


@pytest.mark.parametrize("said", ["Alfie and Maya both have autism.", "Maya and Alfie have autism."])
def test_what_is_said_of_two_children_is_a_fact_about_each(extractor, said):
    found = sure(extractor, parent(said), siblings=(MAYA,))
    assert [(proposal.about, proposal.fact) for proposal in found] == [("", "Has autism"), ("Maya", "Has autism")]


def test_what_only_a_pair_can_do_is_not_stored_as_half_a_sentence(extractor):
    found = sure(extractor, parent("Alfie and Tom are best friends"), siblings=(MAYA,))
    assert all("Tom" in proposal.fact and "Alfie" in proposal.fact for proposal in found)


@pytest.mark.parametrize(
    ("said", "facts"),
    [
        (
            "Alfie is allergic to peanuts. Alfie is allergic to penicillin.",
            ["Is allergic to peanuts", "Is allergic to penicillin"],
        ),
        (
            "He is allergic to peanuts, eggs and penicillin.",
            [f"Is allergic to {it}" for it in ("peanuts", "eggs", "penicillin")],
        ),
        ("My husband can't have cats, he is allergic to fur", []),
        ("Alfie is allergic to homework", []),
    ],
)
def test_a_plainly_stated_allergy_is_kept_if_it_is_the_childs(extractor, said, facts):
    assert [found.fact for found in sure(extractor, parent(said))] == facts


def test_a_review_is_an_event_only_if_it_is_dated(extractor):
    assert [found.fact for found in sure(extractor, parent("The review was yesterday."))] == ["Review was yesterday"]
    assert not sure(extractor, parent("The review was awful."))


def test_a_shouted_message_is_read_and_quoted_as_typed(extractor):
    (found,) = sure(extractor, parent("HE IS TERRIFIED OF THE HAND DRYERS"))
    assert found.fact in ("Is terrified of hand dryers", "Is terrified of the hand dryers")
    assert found.quote.isupper()


def test_a_fact_deep_in_a_message_without_punctuation_is_found(extractor):
    found = sure(extractor, parent(f"{CHATTER * 15}anyway alfie has been diagnosed with epilepsy {CHATTER * 3}"))
    assert ["epilepsy" in proposal.fact for proposal in found] == [True]


def test_threads_that_share_an_extractor_get_the_same_answer(extractor):
    turns = [parent(INTRODUCTION), parent("He takes melatonin at night.")] * 4
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda turn: sure(extractor, turn), turns))
    assert together == [sure(extractor, turn) for turn in turns]


FRAGMENTS = st.sampled_from(
    [
        "he has",
        "Alfie's",
        "we",
        "not",
        "yes",
        "it",
        "Mrs",
        "SENCO",
        "autism",
        "year 4",
        "(",
        '"',
        "'",
        ",",
        "😩",
        "İ",
        "\n",
    ]
)
TEXTS = st.lists(FRAGMENTS | st.text(max_size=4), max_size=12).map(" ".join)


@given(text=TEXTS, question=TEXTS, name=st.sampled_from(["Alfie", "Will", "Zoë (Zo)", "J.", "李"]))
@example(text="", question="", name="Alfie")
@example(text="he has autism \ud83d", question="\x00", name="Alfie")
def test_any_text_gives_quotes_that_are_really_in_it(extractor, text, question, name):
    window = Window(Person(uuid4(), name), (assistant(f"{question}?"), parent(text)), (MAYA,))
    for proposal in extractor.propose(window).proposals:
        assert proposal.quote in text
        assert proposal.fact


@pytest.mark.parametrize("text", [CHATTER * 225, "x" * 20_000, "😩" * 20_000], ids=["words", "one word", "emoji"])
def test_the_longest_message_is_cut_into_short_pieces_that_cover_it(text):
    tokenizer = Tokenizer.from_file(str(WEIGHTS / "tokenizer.json")).compile()
    pieces = list(cut(tokenizer, text, child="Alfie", pronouns="he", asked=text))
    ends = [end for piece in pieces for end in piece.ends]
    assert max(len(piece.ids) for piece in pieces) < 256
    assert ends == sorted(ends)
    assert ends[-1] == len(text.rstrip())


def test_the_weights_fit_in_the_package():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) <= 70_000_000


def test_a_slip_is_read_as_corrected_and_quoted_as_typed(extractor):
    said = "he gets 40 minutes of physio a week, sorry, 14"
    (found,) = sure(extractor, parent(said))
    assert (found.fact, found.quote) == ("Gets 14 minutes of physio a week", said)


def test_talk_after_a_list_of_allergens_is_no_allergy(extractor):
    found = sure(extractor, parent("he is allergic to peanuts, nightmare at parties"))
    assert [proposal.fact for proposal in found] == ["Is allergic to peanuts"]


def test_an_unnamed_post_is_the_one_that_was_just_spoken_of(extractor):
    facts = "Educational psychologist is Dr Amin", "Speech therapist is Mrs Doyle"
    known = tuple(Known(uuid4(), Category.PROFESSIONAL, fact, Status.CURRENT, "", NOW) for fact in facts)
    turns = assistant("I have Mrs Doyle as his speech therapist."), parent("She's retired. It's a Mr Penn now.")
    proposals = extractor.propose(Window(ALFIE, turns, known=known)).proposals
    assert {place for found in proposals for place in found.replaces} == {1}


def test_later_news_does_not_bring_back_what_earlier_news_replaced(extractor):
    known = (Known(uuid4(), Category.PROVISION, "Has two hours a week of mentoring", Status.CURRENT, "", NOW),)
    said = parent("his mentoring has gone up to four hours and it's at the library now")
    facts = [found.fact for found in extractor.propose(Window(ALFIE, (said,), known=known)).proposals]
    assert any("four" in fact for fact in facts)
    assert not any("two" in fact for fact in facts)


def test_news_that_overturns_a_refusal_does_not_copy_it(extractor):
    known = (Known(uuid4(), Category.EHCP, "LA refused to issue an EHCP", Status.CURRENT, "", NOW),)
    said = parent("They caved at mediation. They've agreed to issue a plan")
    proposals = extractor.propose(Window(ALFIE, (said,), known=known)).proposals
    assert proposals
    assert not any("refused" in found.fact for found in proposals)


def test_section_i_is_not_taken_for_the_parent(extractor):
    (found,) = sure(extractor, parent("We are appealing Section I of his EHCP."))
    assert "Section I" in found.fact


@pytest.mark.parametrize(
    ("reply", "is_taken_back"),
    [
        ("dont know why i typed kiwi, its banana he reacts to", True),
        ("that was his cousin, not him. ignore me", True),
        ("yes they have, and he reacts to banana as well", False),
        ("no", False),
    ],
)
def test_a_stored_fact_is_taken_back_only_by_a_message_that_corrects_it(extractor, reply, is_taken_back):
    facts = "Is allergic to kiwi", "Has dyslexia"
    known = tuple(Known(uuid4(), Category.DIAGNOSIS, fact, Status.CURRENT, "", NOW, turn=0) for fact in facts)
    first = parent("Alfie is allergic to kiwi and has dyslexia", unread=False)
    window = Window(ALFIE, (first, assistant("Have school got an allergy plan?"), parent(reply)), known=known)
    assert extractor.propose(window).taken_back == ({known[0].id} if is_taken_back else set())
