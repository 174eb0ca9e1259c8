"""How sure the extractor is of a fact, on the scale that screening uses: 0.6 is stored, and 0.4 is asked about."""

import re

import numpy as np

from memories.extraction.builtin import references
from memories.extraction.builtin.framing import is_hearsay, is_within_the_school
from memories.extraction.builtin.grammar import is_clause
from memories.extraction.builtin.spans import Span
from memories.language import cues
from memories.vocabulary import Category

# The tagger's probability, and the confidence that it earns. docs/model-card.md has the measurements behind them.
PROBABILITIES = (0.0, 0.6, 0.78, 1.0)
CONFIDENCES = (0.0, 0.4, 0.6, 0.95)
DROPPED, ASKED = 0.35, 0.5

# Openings that need no verb after them, and the shapes of a form's entry.
_NEEDS_NO_VERB = re.compile(r"(?:In|On|At|Under|Awaiting|Possible|Suspected|No longer|No more|Never)\b|.*[:(\d]")
_POINTS_ELSEWHERE = re.compile(
    r"(?:Him|Them|That|This one)\b"
    r"|.*\b(?:on that \w+|(?:his|her|the|a) \w+ one|as before|until then|over then|no \w+ there)$"
)
_SAYS_IT_ENDED = re.compile(r"^(?:No|Not|Never)\b(?! a )|\w+ed\b")
_SUBJECT = re.compile(r"\b(?:s?he|they|it|people|parent|family)\b")


def confidence_in(fact: str, span: Span) -> float:
    confidence = round(float(np.interp(span.probability, PROBABILITIES, CONFIDENCES)), 2)
    if references.dangles(fact) or _is_a_scrap(fact, span):
        return min(confidence, DROPPED)
    return (
        min(confidence, ASKED)
        if is_hearsay(span) or is_within_the_school(span, fact) or _lacks_a_verb(fact, span)
        else confidence
    )


def _is_a_scrap(fact: str, span: Span) -> bool:
    """Whether this is something like "Swimming" or "If he is tired", which will mean nothing a year from now."""
    if re.match(r"(?:If|When) ", fact) and "," not in fact:
        return len(_SUBJECT.findall(fact)) < 2 and len(fact.split()) < 12
    if _POINTS_ELSEWHERE.match(fact) or not references.substance(fact):
        return True
    if span.status == "ended" and not (is_clause(fact) or _SAYS_IT_ENDED.search(fact) or cues.ENDED.search(fact)):
        return True  # an ending retires a memory, so it must be in the words and not only in the tagger's status
    is_slight = span.category is Category.PROFESSIONAL or len(references.substance(fact)) < 2
    return is_slight and not is_clause(fact) and not re.match(r"No|In |On |At |Under|Awaiting|Possible", fact)


def _lacks_a_verb(fact: str, span: Span) -> bool:
    """Such a fact is often true but unclear, like "Making beats on his laptop", so the parent sees it first."""
    is_plain_anyway = span.category in (Category.DIAGNOSIS, Category.EHCP, Category.HISTORY) or span.status != "current"
    may_hold_a_verb = any(is_clause(word) for word in fact.split()) or re.match(r"\w+[^s]s\b|No ", fact)
    return not (is_plain_anyway or may_hold_a_verb or is_clause(fact) or _NEEDS_NO_VERB.match(fact))
