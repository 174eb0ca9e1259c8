"""A bare "the review was yesterday" looks like small talk to the tagger, but an appeal may turn on that date."""

import re
from datetime import datetime

from memories.extraction.builtin.labels import OPENERS
from memories.extraction.builtin.spans import Span
from memories.language.dates import absolute
from memories.vocabulary import Category

PROBABILITY = 0.85

_EVENT = re.compile(
    r"(?:^|(?<=[.!?] ))the (?:annual |emergency |appeal )?(?:review|hearing|tribunal|mediation) (?:was|is) "
    r"[\w /]{3,30}(?=[.!,]|$)",
    re.I,
)


def with_dated_events(spans: list[Span], text: str, said_at: datetime) -> list[Span]:
    events = [
        Span(text, *found.span(), Category.HISTORY, "current", PROBABILITY, dict.fromkeys(OPENERS, 0.0))
        for found in _EVENT.finditer(text)
        if absolute(found[0], said_at) != found[0]  # so it holds a date
    ]
    missed = [event for event in events if not any(map(event.overlaps, spans))]
    return sorted([*spans, *missed], key=lambda span: span.start)
