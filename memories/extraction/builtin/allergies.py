"""A lost allergy is dangerous, so a plain statement of one depends on neither the tagger nor the writer."""

import re
from collections.abc import Iterator

from memories.extraction.builtin.backstops import SURE, UNSURE
from memories.extraction.builtin.choosing import Choice
from memories.extraction.builtin.confidence import WELL_WORDED
from memories.extraction.builtin.labels import ADDED_WORDS
from memories.extraction.builtin.patterns import ADVERB, one_of
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.subjects import first_name
from memories.extraction.types import Person
from memories.vocabulary import Category

TO_BE_ASKED = WELL_WORDED  # which falls just short of being stored, as no span is certain

_ENDS_A_LIST = one_of(
    rf"""{", ".join(filter(str.isalpha, ADDED_WORDS))}, (?!jelly){ADVERB}, s?hes, we, i, im, it, its, my, our, so,
    which, cos, anyway, btw, sorry, \w+n['’]?t, \w+s(?= (?:an?|the|his|her|two|\w+ing)\b)"""
)
_ITEM = rf"(?!{_ENDS_A_LIST}\b)[\w'’-]+(?: (?!{_ENDS_A_LIST}\b)[\w'’-]+)?"
_AND = "(?:,? and |, )"
_ITEMS = rf"{_ITEM}(?:{_AND}{_ITEM}){{0,9}}"
_ALLERGY = re.compile(
    rf"\b(?P<who>[^\W\d]+?)(?:(?: is| are|['’]?s) +(?:(?!possibly|probably|supposedly){ADVERB} |very )*"
    rf"allergic to (?P<to>{_ITEMS})"
    rf"| (?:also )?has (?:got )?(?:an? )?(?:(?P<kinds>{_ITEMS}) allerg(?:y|ies)\b(?! \w)"
    rf"|allerg(?:y|ies) to (?P<things>{_ITEMS})))",
    re.I,
)
_WHAT_TO = re.compile(r"\bwhat (?:is|are) (?P<who>\w+) allergic to\b", re.I)
_ANSWER = re.compile(rf"(?!nothing|none|dunno|unsure|lots|loads)(?P<to>{_ITEMS})(?=[.!\n]|$)", re.I)


def allergies(text: str, person: Person, tagged: list[Span], asked: str = "") -> Iterator[tuple[Span, list[Choice]]]:
    """Each statement of this person's allergies, with a fact for each allergen."""
    question = _WHAT_TO.search(asked)
    answer = question and _ANSWER.match(text)
    if question and answer and question["who"].casefold() in (first_name(person).casefold(), person.pronouns):
        # The words may be no answer at all ("good question"), so the parent is asked unless the tagger marked them.
        is_seen = any(span.start < answer.end() and span.category is Category.DIAGNOSIS for span in tagged)
        span = Span(text, *answer.span(), Category.DIAGNOSIS, "current", SURE if is_seen else UNSURE)
        yield span, [*_listed(answer["to"], tagged)]
    for found in _ALLERGY.finditer(text) if re.search("allerg", text, re.I) else ():
        is_named = found["who"].casefold() == first_name(person).casefold()
        if is_named or found["who"].lower() == person.pronouns:
            # A "he" could be anyone, unless the tagger saw something of the child's in these words.
            is_seen = any(span.start < found.end() and found.start() < span.end for span in tagged)
            span = Span(text, *found.span(), Category.DIAGNOSIS, "current", SURE if is_named or is_seen else UNSURE)
            yield span, [*_allergens(found, tagged)]


def _allergens(found: re.Match[str], tagged: list[Span]) -> Iterator[Choice]:
    if found["kinds"]:
        return (Choice(f"Has {_a(kind)} allergy", 1.0) for kind in re.split(_AND, found["kinds"]))
    return _listed(found["to"] or found["things"], tagged)


def _listed(items: str, tagged: list[Span]) -> Iterator[Choice]:
    """A list may run on into other talk ("peanuts, nightmare at parties"), so the tagger must have marked its end."""
    for number, item in enumerate(re.split(_AND, items, flags=re.I)):
        is_marked = any(span.category is Category.DIAGNOSIS and item in span.quote for span in tagged)
        allergen = item.lower() if items.isupper() and " " in items else item
        yield Choice(f"Is allergic to {allergen}", 1.0 if is_marked or not number else TO_BE_ASKED)


def _a(item: str) -> str:
    return f"an {item}" if item[0] in "aeiou" else f"a {item}"
