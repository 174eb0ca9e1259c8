"""Mends spans that were cut too short to be true: "is tearful" is not "is tearful on the days after contact"."""

import re
from dataclasses import replace

from memories.extraction.builtin.grammar import has_own_subject, is_clause, opens_with_verb
from memories.extraction.builtin.patterns import CIRCUMSTANCE, TITLE, one_of
from memories.extraction.builtin.people import ROLE
from memories.extraction.builtin.references import BODY, PAPER
from memories.extraction.builtin.spans import Span
from memories.vocabulary import Category

LOOK_BACK = 70  # characters
SHORT_CONDITION = 5  # words

_CONDITIONAL = (Category.BEHAVIOUR, Category.PREFERENCE)
_CONDITION = one_of(
    r"if, when(?:ever)?, since, after, before, unless, once, on (?:the )?\w*days, the (?:day|night) (?:after|before)"
)
_CONDITION_BEFORE = re.compile(
    rf"(?:^|[.!?\n,] *|\b(?:and|but) )({_CONDITION}\b(?:(?!\b(?:and|but|so|I|we)\b)[\w' ’]){{1,50}},? ?)$", re.I
)
_SOMEONE = rf"(?:(?:the|his|her|our|my) )?(?:{ROLE.pattern}|{BODY.pattern}|{PAPER.pattern}|{TITLE} \w+)"
_SUBJECT_BEFORE = re.compile(
    rf"(?:^|[.!?\n,;] *|\b(?:and|but|so|then) )({_SOMEONE}(?: (?:has|have|also|now))* )$", re.I
)
_MODAL_BEFORE = re.compile(
    r"\b(\w+ (?:should|could|would|might|may) (?:(?!(?:and|but|so|that|because|s?he|say|like)\b)\w+ ){0,3})$", re.I
)
_NAMES_SOMETHING = re.compile(r"(?:at|in|on|under|with|to)\b(?! (?:the )?\w*days)", re.I)
_ELABORATES = re.compile(r"(?:mostly|mainly|especially|particularly)\b", re.I)
_PAST_BEFORE = re.compile(r"\b(s?he (?:was|did) |s?he['’]d )$", re.I)


def mended(spans: list[Span]) -> list[Span]:
    whole: list[Span] = []
    for found in spans:
        span = _joined(whole.pop(), found) if whole and _belong_together(whole[-1], found) else found
        floor = max(whole[-1].end if whole else 0, span.start - LOOK_BACK)
        if span.category in _CONDITIONAL:
            span = _widened(span, _CONDITION_BEFORE, floor)
        if opens_with_verb(span.quote):  # which would be read as being about the child
            span = _widened(span, _SUBJECT_BEFORE, floor)
        if not re.match(r"s?he|his|her\b", span.quote, re.I):  # "school should consider [applying for extra time]"
            span = _widened(span, _MODAL_BEFORE, floor)
        if not is_clause(span.quote):  # "he was [in Oakfield]" is not "in Oakfield"
            span = _widened(span, _PAST_BEFORE, floor)
        whole.append(span)
    return whole


def _belong_together(first: Span, second: Span) -> bool:
    between = first.text[first.end : second.start]
    if second.end - first.start > 2 * LOOK_BACK:
        return False
    if between == " and ":  # "school reckon ADHD and have referred him"
        return (
            bool(re.match(_SOMEONE, first.quote, re.I))
            and has_own_subject(first.quote)
            and opens_with_verb(second.quote)
        )
    if between == " at " and first.category is second.category is Category.PROVISION:
        return not is_clause(second.quote)
    if not re.fullmatch(r",? *", between):
        return False
    if _ELABORATES.match(second.quote):
        return not is_clause(second.quote)
    only_says_when = CIRCUMSTANCE.match(second.quote) and not any(map(opens_with_verb, second.quote.split()[1:]))
    return bool(only_says_when and not _NAMES_SOMETHING.match(second.quote)) or _is_only_a_condition(first)


def _is_only_a_condition(span: Span) -> bool:
    subjects = re.findall(r"\b(?:he|she|they|it|you)(?:['’]?s)?\b", span.quote, re.I)
    is_short = len(span.quote.split()) <= SHORT_CONDITION and len(subjects) < 2
    return span.category in _CONDITIONAL and is_short and bool(re.match(rf"{_CONDITION}\b", span.quote, re.I))


def _joined(first: Span, second: Span) -> Span:
    return replace(second if _is_only_a_condition(first) else first, start=first.start, end=second.end)


def _widened(span: Span, lead_in: re.Pattern[str], floor: int) -> Span:
    found = lead_in.search(span.text, floor, span.start)
    return replace(span, start=found.start(1), lead_in=0) if found else span
