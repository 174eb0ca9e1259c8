"""How sure the extractor is of a fact, on the scale that screening uses: 0.6 is stored, and 0.4 is asked about."""

import numpy as np

from memories.extraction.builtin import references
from memories.extraction.builtin.spans import Span

# The tagger's probability, and the confidence that it earns.
PROBABILITIES = (0.0, 0.55, 0.7, 1.0)
CONFIDENCES = (0.0, 0.4, 0.6, 0.95)
LEANS_ON_CONTEXT = 0.35


def confidence_in(fact: str, span: Span) -> float:
    confidence = round(float(np.interp(span.probability, PROBABILITIES, CONFIDENCES)), 2)
    return min(confidence, LEANS_ON_CONTEXT) if references.dangles(fact) else confidence
