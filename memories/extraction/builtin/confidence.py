"""How sure the extractor is of a fact, on the scale that screening uses: 0.6 is stored, and 0.4 is asked about."""

import re

import numpy as np

from memories.extraction.builtin import references
from memories.extraction.builtin.grammar import is_clause
from memories.extraction.builtin.patterns import PREPOSITION
from memories.extraction.builtin.spans import Span
from memories.vocabulary import Category

# The tagger's probability, and the confidence that it earns. docs/model-card.md has the measurements behind them.
PROBABILITIES = (0.0, 0.6, 0.78, 1.0)
CONFIDENCES = (0.0, 0.4, 0.6, 0.95)
DROPPED = 0.35


def confidence_in(fact: str, span: Span) -> float:
    confidence = round(float(np.interp(span.probability, PROBABILITIES, CONFIDENCES)), 2)
    return min(confidence, DROPPED) if references.dangles(fact) or _is_a_scrap(fact, span) else confidence


def _is_a_scrap(fact: str, span: Span) -> bool:
    """A few words with no verb, such as "Swimming", which will mean nothing a year from now."""
    if re.match(r"(?:If|When) ", fact) and "," not in fact:  # a condition must lead to something
        return len(re.findall(r"\b(?:s?he|they|it|people|parent|family)\b", fact)) < 2 and len(fact.split()) < 12
    opens_well = re.match(r"(?:In|On|At|Under|Awaiting|Possible|Suspected|No|Not|Never)\b", fact)
    if opens_well or is_clause(fact):
        return not references.substance(fact)
    if span.category is Category.PROFESSIONAL or re.match(r"(?:Him|Them|That)\b", fact):
        return True
    return len(references.substance(fact)) < 2 or bool(re.match(rf"{PREPOSITION} \w+(?: \w+){{0,2}}$", fact, re.I))
