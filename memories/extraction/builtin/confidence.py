"""How sure the extractor is of a fact, on the scale that screening uses: 0.6 is stored, and 0.4 is asked about."""

import numpy as np

from memories.extraction.builtin import framing
from memories.extraction.builtin.choosing import Choice
from memories.extraction.builtin.spans import Span

# Each model's chance, and the confidence that it earns. docs/model-card.md has the measurements behind them.
CONFIDENCES = (0.0, 0.4, 0.6, 0.95)
PROBABILITIES = (0.0, 0.5, 0.7, 1.0)
SOUNDNESS = (0.0, 0.3, 0.65, 1.0)
WORTH_WORDING, WORTH_STORING = PROBABILITIES[1:3]
WELL_WORDED = SOUNDNESS[2]
ASKED = 0.5


def confidence_in(choice: Choice, span: Span) -> float:
    """A fact is as sure as the weaker of two claims: that the span is a fact, and that it is one rightly worded."""
    if framing.is_an_adults_going(choice.fact) or framing.is_only_a_going(choice.fact):
        return 0.0
    found = np.interp(span.probability, PROBABILITIES, CONFIDENCES)
    worded = np.interp(choice.soundness * span.probability, SOUNDNESS, CONFIDENCES)
    doubts = framing.is_hearsay, framing.may_go_on, framing.may_share_the_post, framing.answers_by_position
    is_doubtful = any(doubt(span) for doubt in doubts) or framing.may_not_be_the_school(span, choice.fact)
    return round(float(min(found, worded, ASKED if is_doubtful else 1)), 2)
