"""A lost allergy is dangerous, so a plain statement of one does not depend on the tagger."""

import re

from memories.extraction.builtin.grammar import FINITE_VERBS
from memories.extraction.builtin.labels import OPENERS
from memories.extraction.builtin.patterns import ADVERB, AUXILIARY, DETERMINER, PREPOSITION, one_of
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.subjects import first_name
from memories.extraction.types import Person
from memories.vocabulary import Category

SURE, UNSURE = 0.9, 0.7  # as the tagger's probabilities: the first is stored, and the second put to the parent

_ENDS_A_LIST = one_of(
    rf"""{AUXILIARY}, {PREPOSITION}, {DETERMINER}, {ADVERB}, {", ".join(sorted(FINITE_VERBS))}, s?hes?, they, we, i, im,
    it, its, my, our, and, but, so, or, as, too, which, that, because, cos, when, if, anyway, btw, \w+n['’]?t"""
)
_ITEM = rf"(?!{_ENDS_A_LIST}\b)[\w'’-]+(?: (?!{_ENDS_A_LIST}\b)[\w'’-]+)?"
_ITEMS = rf"{_ITEM}(?:(?:,? and |, ){_ITEM}){{0,9}}"
_ALLERGY = re.compile(
    rf"\b(?P<who>[^\W\d]+?)(?:(?: is| are|['’]?s) +(?:(?!no longer|never){ADVERB} |very )*allergic to {_ITEMS}"
    rf"| (?:also )?has (?:got )?(?:an? )?(?:(?!no\b){_ITEMS} allerg(?:y|ies)\b(?! \w)|allerg(?:y|ies) to {_ITEMS}))",
    re.I,
)


def with_allergies(spans: list[Span], text: str, person: Person) -> list[Span]:
    """The spans, with a whole one for each allergy of this person's that they miss, cut short or are unsure of."""
    for found in _ALLERGY.finditer(text) if re.search("allerg", text, re.I) else ():
        touched = [span for span in spans if span.start < found.end() and found.start() < span.end]
        is_named = found["who"].casefold() == first_name(person).casefold()
        is_found = any(re.search("allerg", span.quote, re.I) and span.probability >= SURE for span in touched)
        if is_found or not (is_named or found["who"].lower() == person.pronouns):
            continue
        # A "he" could be anyone, unless the tagger saw something of the child's in these words.
        probability = SURE if is_named or touched else UNSURE
        allergy = Span(text, *found.span(), Category.DIAGNOSIS, "current", probability, dict.fromkeys(OPENERS, 0.0))
        spans = [*(span for span in spans if span not in touched), allergy]
    return sorted(spans, key=lambda span: span.start)
