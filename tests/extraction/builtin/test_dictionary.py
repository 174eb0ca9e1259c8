"""The forms in which the writer may copy a word."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.extraction.builtin.dictionary import VARIANTS, shipped
from memories.extraction.builtin.labels import ADDED_WORDS
from memories.language import lexicon
from memories.language.words import NUMBER_WORDS, term_set


@pytest.mark.parametrize(
    ("typed", "form", "case", "copied"),
    [
        ("anxiaty", "respelt", "usual", "anxiety"),
        ("freind", "respelt", "usual", "friend"),
        ("skool", "respelt", "usual", "school"),
        ("hrs", "respelt", "usual", "hours"),
        ("ppl", "typed", "typed", "people"),
        ("thurs", "typed", "typed", "Thursday"),
        ("Jan", "typed", "typed", "Jan"),
        ("lorrys", "respelt", "usual", "lorries"),
        ("18mths", "typed", "typed", "18 months"),
        ("y4", "number", "typed", "4"),
        ("biting", "s", "lower", "bites"),
        ("cries", "plain", "lower", "cry"),
        ("calling", "plain", "lower", "call"),
        ("thursady", "respelt", "usual", "Thursday"),
        ("run", "ing", "lower", "running"),
        ("nipping", "s", "lower", "nips"),
        ("runing", "respelt", "usual", "running"),
        ("sindrome", "typed", "typed", "syndrome"),
        ("hydrosefalus", "typed", "typed", "hydrocephalus"),
        ("T1", "typed", "upper", "type 1"),
        ("senco", "typed", "usual", "SENCO"),
        ("o'neill-hart", "typed", "title", "O'Neill-Hart"),
    ],
)
def test_a_word_is_copied_in_the_form_asked_for(typed, form, case, copied):
    assert shipped().variant(typed, form, case) == copied


@pytest.mark.parametrize(
    "rare", ["clobazam", "zonisamide", "aniridia", "fortini", "goalball", "brompton", "casts", "picu"]
)
def test_a_rare_word_is_not_mended_into_a_common_one(rare):
    assert shipped().variant(rare, "respelt", "lower") == rare


def test_no_medicine_or_condition_is_respelt_as_another():
    names = {word for table in (lexicon.MEDICINES, lexicon.CONDITIONS) for word in table if word.isalpha()}
    assert {name for name in names if term_set(shipped().variant(name, "respelt", "lower")) != term_set(name)} == set()


@given(st.text(min_size=1, max_size=12), st.sampled_from(VARIANTS))
def test_any_word_has_every_variant(word, variant):
    assert shipped().variant(word, *variant)


def test_the_writer_cannot_add_a_number_a_condition_or_a_medicine():
    added = term_set(". ".join(ADDED_WORDS))
    assert not added & {*lexicon.CONDITIONS, *lexicon.MEDICINES, *NUMBER_WORDS.values()}
