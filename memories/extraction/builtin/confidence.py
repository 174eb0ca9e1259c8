"""How sure the extractor is of a fact, on the scale that screening uses: 0.6 is stored, and 0.4 is asked about."""

import numpy as np

from memories.extraction.builtin.clarity import Clarity, clarity_of
from memories.extraction.builtin.framing import is_hearsay, is_within_the_school
from memories.extraction.builtin.spans import Span

# The tagger's probability, and the confidence that it earns. docs/model-card.md has the measurements behind them.
PROBABILITIES = (0.0, 0.6, 0.78, 1.0)
CONFIDENCES = (0.0, 0.4, 0.6, 0.95)
DROPPED, ASKED = 0.35, 0.5
_AT_MOST = {Clarity.NONE: DROPPED, Clarity.POOR: ASKED, Clarity.GOOD: 1.0}


def confidence_in(fact: str, span: Span, *, in_a_chat: bool = True) -> float:
    confidence = round(float(np.interp(span.probability, PROBABILITIES, CONFIDENCES)), 2)
    if is_hearsay(span) or is_within_the_school(span, fact):
        confidence = min(confidence, ASKED)
    return min(confidence, _AT_MOST[clarity_of(fact, span, in_a_chat=in_a_chat)])
