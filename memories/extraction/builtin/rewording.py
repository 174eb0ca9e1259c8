"""Gives an unclear wording a second chance, by taking in more of the sentence that it came from."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memories.extraction.builtin.clarity import Clarity, clarity_of
from memories.extraction.builtin.grammar import is_clause, opens_with_verb
from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.wording import Setting, word
from memories.language.words import any_of
from memories.vocabulary import Category

REACH = 70  # characters on each side

_BREAK = re.compile(r"[.!?\n,;:(] *| - | (?:and|but|so|because|cos) ", re.I)
_PRONOUN_BEFORE = re.compile(
    r"\bs?he(?:['’]?s|['’]d| is| has| was| did| would)(?: (?:also|still|been|got|started))* $", re.I
)
_ADVICE = any_of(r"recommend\w*, suggest\w*, mention\w*, advis\w*, offer\w*")


def clearest(span: Span, setting: Setting, *, room: tuple[int, int]) -> tuple[str, Span]:
    """The span's own wording, unless only a wider span's is clear. `room` is the stretch between its neighbours."""
    wording = word(span, setting)
    may_widen = wording and setting.heading is None and span.category is not Category.PROFESSIONAL
    if may_widen and clarity_of(wording, span) is not Clarity.GOOD:
        for wider in _widenings(span, *room):
            sentence = word(wider, setting)
            is_safe = wider.start == span.start or (not is_clause(wording) and _keeps_to_the_child(sentence, span))
            if is_safe and is_clause(sentence) and clarity_of(sentence, wider) is Clarity.GOOD:
                return sentence, wider
    return wording, span


def _keeps_to_the_child(sentence: str, span: Span) -> bool:
    """Words taken in at the front may bring in someone else, and their news."""
    if span.category is Category.PREFERENCE and re.search(r"\w+s (?:him|her)\b", sentence):
        return True
    return opens_with_verb(sentence) or (span.status == "pending" and bool(_ADVICE.search(sentence)))


def _widenings(span: Span, floor: int, ceiling: int) -> Iterator[Span]:
    """With the "he is" before it, with the rest of its clause, with the start of its clause, and with both."""
    text, floor, ceiling = span.text, max(floor, span.start - REACH), min(ceiling, span.end + REACH)
    pronoun, closing = _PRONOUN_BEFORE.search(text, floor, span.start), _BREAK.search(text, span.end, ceiling)
    start = max((found.end() for found in _BREAK.finditer(text, floor, span.start)), default=span.start if floor else 0)
    end = closing.start() if closing else ceiling if ceiling == len(text) else span.end
    may_be_the_subject = start == span.start or span.category is Category.PREFERENCE
    options = [
        (pronoun.start() if pronoun else span.start, span.end),
        (span.start, end if may_be_the_subject else span.end),
        (start, span.end),
        (start, end),
    ]
    for first, last in dict.fromkeys(options):
        if (first, last) != (span.start, span.end):  # without openers, so that the verb is the parent's own
            yield replace(span, start=first, end=last, lead_in=0, openers=dict.fromkeys(span.openers, 0.0))
