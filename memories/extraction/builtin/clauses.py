"""Mends spans that were cut too short to be true: "is tearful" is not "is tearful on the days after contact"."""

import re
from dataclasses import replace

from memories.extraction.builtin.grammar import CIRCUMSTANCE, TITLE, opens_with_verb
from memories.extraction.builtin.people import ROLE
from memories.extraction.builtin.references import BODY
from memories.extraction.builtin.spans import Span
from memories.vocabulary import Category

LOOK_BACK = 70  # characters

_CONDITION = r"(?:if|when(?:ever)?|since|after|before|unless|once|until|on (?:the )?\w*days|the (?:day|morning|night) (?:after|before))\b"
_CONDITION_BEFORE = re.compile(
    rf"(?:^|[.!?\n,] *|\b(?:and|but) )({_CONDITION}(?:(?!\b(?:and|but|so|I|we)\b)[\w' ’]){{1,50}},? ?)$", re.I
)
_SUBJECT_BEFORE = re.compile(
    rf"((?:(?:the|his|her|our|my) )?(?:{ROLE.pattern}|{BODY.pattern}|{TITLE} \w+)(?: (?:has|have|also|now|are|is))* )$",
    re.I,
)
_CONDITIONAL = (Category.BEHAVIOUR, Category.PREFERENCE)


def mended(spans: list[Span]) -> list[Span]:
    whole: list[Span] = []
    for span in spans:
        if whole and _continues(whole[-1], span):
            first = whole.pop()
            main = span if _is_only_a_condition(first) else first
            span = replace(main, start=first.start, end=span.end)  # noqa: PLW2901
        floor = max(whole[-1].end if whole else 0, span.start - LOOK_BACK)
        whole.append(_with_its_subject(_with_its_condition(span, floor), floor))
    return whole


def _continues(first: Span, second: Span) -> bool:
    if not re.fullmatch(r",? *", first.text[first.end : second.start]):
        return False
    only_circumstance = CIRCUMSTANCE.match(second.quote) and not any(map(opens_with_verb, second.quote.split()[1:]))
    names_something = re.match(r"(?i)(?:at|in|on|under|with|to)\b(?! (?:the )?\w*days)", second.quote)
    return bool(only_circumstance and not names_something) or _is_only_a_condition(first)


def _is_only_a_condition(span: Span) -> bool:
    subjects = re.findall(r"(?i)\b(?:he|she|they|it|you)(?:['’]?s)?\b", span.quote)
    is_short = len(span.quote.split()) <= 5
    return (
        span.category in _CONDITIONAL
        and is_short
        and len(subjects) < 2
        and bool(re.match(_CONDITION, span.quote, re.I))
    )


def _with_its_condition(span: Span, floor: int) -> Span:
    if span.category not in _CONDITIONAL:
        return span
    found = _CONDITION_BEFORE.search(span.text, floor, span.start)
    return replace(span, start=found.start(1)) if found else span


def _with_its_subject(span: Span, floor: int) -> Span:
    """A span that opens with a verb is read as being about the child, so any other subject must be taken in."""
    found = opens_with_verb(span.quote) and _SUBJECT_BEFORE.search(span.text, floor, span.start)
    return replace(span, start=found.start(1)) if found else span
