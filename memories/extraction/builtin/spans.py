"""Finds the stretches of a text that state facts, from the tagger's scores for its words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from memories.extraction.builtin.labels import CATEGORIES, HEADS, OPENERS, STATUSES
from memories.extraction.builtin.tagger import Tagged
from memories.vocabulary import Category

# Doubt about where a fact ends should not lose the fact, so being inside one counts for more than its edges.
INSIDE_WEIGHT, INSIDE_HEAD_START = 1.5, 1.0
LONGEST_SPAN = 260  # characters
KEPT = -0.85  # the score, a chance of 0.3, at which a word belongs in the wording


@dataclass(frozen=True)
class Span:
    text: str  # the whole message or passage
    start: int
    end: int
    category: Category
    status: str
    probability: float
    openers: Mapping[str, float]  # the chance of each way in which a clean wording might begin
    lead_in: int = 0  # how many of its first characters a clean wording would leave out

    @property
    def quote(self) -> str:
        return self.text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def find_spans(tagged: Tagged) -> list[Span]:
    spans = (describe(tagged, first, end) for first, end in _best_cuts(tagged))
    return [span for span in spans if len(span.quote) <= LONGEST_SPAN]


def _best_cuts(tagged: Tagged) -> list[tuple[int, int]]:
    """The set of spans with the highest total score, found in one pass (Viterbi's algorithm)."""
    inside, first, last = (tagged.scores[:, HEADS[head].start].tolist() for head in ("inside", "first", "last"))
    closed, opened, opened_at = 0.0, -np.inf, 0  # the best totals with no span, and with one, still open
    start_of: dict[int, int] = {}
    for place in range(len(inside)):
        if closed + first[place] > opened:
            opened, opened_at = closed + first[place], place
        opened += INSIDE_WEIGHT * inside[place] + INSIDE_HEAD_START
        if opened + last[place] > closed:
            closed, start_of[place + 1] = opened + last[place], opened_at
    cuts: list[tuple[int, int]] = []
    for end, start in reversed(start_of.items()):
        if not cuts or end <= cuts[-1][0]:
            cuts.append((start, end))
    return cuts[::-1]


def describe(tagged: Tagged, first: int, end: int) -> Span:
    """The span of words `first` up to `end`, labelled by their mean scores."""
    scores = tagged.scores[first:end].mean(0)
    openers = np.exp(scores[HEADS["opener"]] - scores[HEADS["opener"]].max())
    kept = [tagged.offsets[place] for place in range(first, end) if tagged.scores[place, HEADS["kept"].start] > KEPT]
    return Span(
        tagged.text,
        start=tagged.offsets[first][0],
        end=tagged.offsets[end - 1][1],
        category=CATEGORIES[scores[HEADS["category"]].argmax()],
        status=STATUSES[scores[HEADS["status"]].argmax()],
        openers=dict(zip(OPENERS, (openers / openers.sum()).tolist(), strict=True)),
        lead_in=kept[0][0] - tagged.offsets[first][0] if kept else 0,
        probability=float(1 / (1 + np.exp(-scores[HEADS["inside"].start]))),
    )
