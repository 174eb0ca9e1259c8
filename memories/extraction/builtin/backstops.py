"""Plain statements that matter too much to depend on the tagger: a diagnosis, a medicine, the date of a review."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from memories.extraction.builtin.confidence import WORTH_STORING, WORTH_WORDING
from memories.extraction.builtin.joining import joined
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.subjects import first_name
from memories.extraction.types import Person
from memories.language import lexicon
from memories.language.dates import absolute
from memories.language.words import term_set
from memories.vocabulary import Category

# As the tagger's probabilities: the first is stored, and the second put to the parent.
SURE, UNSURE = 0.9, (WORTH_WORDING + WORTH_STORING) / 2

_OPENING = r"(?:^|(?<=[.!?] )|(?<=\n))"
_HAS = re.compile(
    rf"{_OPENING}(?P<who>[^\W\d]+) (?:also )?(?P<verb>has|takes) (?P<what>[\w'’/ -]{{2,40}}?)(?=[.!,\n]| and |$)", re.I
)
_EVENT = re.compile(
    rf"{_OPENING}the (?P<event>(?:annual |emergency |appeal )?(?:review|hearing|tribunal|mediation) (?:was|is) "
    r"[\w /]{3,30})(?=[.!,]|$)",
    re.I,
)


def with_backstops(spans: list[Span], text: str, person: Person, said_at: datetime) -> list[Span]:
    """A backstop takes the place of the spans that it touches, unless the tagger was as sure of one of them.

    Even then, it may lend that one its wording.
    """
    for plain in (*_health(text, person), *_events(text, said_at)):
        surer = next((span for span in spans if span.overlaps(plain) and span.probability >= plain.probability), None)
        if not surer:
            spans = [*(span for span in spans if not span.overlaps(plain)), plain]
        elif plain.wording and plain.start <= surer.start and surer.end <= plain.end:
            spans = [replace(span, wording=plain.wording) if span is surer else span for span in spans]
    return spans


def _health(text: str, person: Person) -> Iterator[Span]:
    """A sentence that opens "Alfie has epilepsy". With "he" it could be anyone, so the parent is asked."""
    for found in _HAS.finditer(text):
        is_named = found["who"].casefold() == first_name(person).casefold()
        is_condition = found["verb"].lower() == "has"
        names, said = lexicon.CONDITIONS if is_condition else lexicon.MEDICINES, term_set(found["what"])
        if (is_named or found["who"].lower() == person.pronouns) and len(said) == 1 and said <= names.keys():
            category = Category.DIAGNOSIS if is_condition else Category.PROVISION
            yield Span(text, *found.span(), category, "current", SURE if is_named else UNSURE)


def _events(text: str, said_at: datetime) -> Iterator[Span]:
    """A bare "the review was yesterday" looks like small talk, but an appeal may turn on that date."""
    for found in _EVENT.finditer(text):
        if absolute(found[0], said_at) != found[0]:  # so it holds a date
            wording = joined(tuple(found["event"].split()))
            yield Span(text, *found.span(), Category.HISTORY, "current", SURE, wording=wording)
