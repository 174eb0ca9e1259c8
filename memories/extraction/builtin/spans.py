"""Finds the stretches of a text that state facts, from the tagger's scores for its words."""

import re
from dataclasses import dataclass

import numpy as np

from memories.extraction.builtin.labels import CATEGORIES, HEADS, STATUSES
from memories.extraction.builtin.tagger import Read
from memories.vocabulary import Category

# Doubt about where a fact ends should not lose the fact, so being inside one counts for more than its edges.
INSIDE_WEIGHT, INSIDE_HEAD_START = 1.5, 1.0
LONGEST_SPAN, NEARBY = 260, 80  # characters

_NO_BUT = re.compile(r"no,? (?=(?:just|only) \w)", re.I)  # "no, just SEN support" does not deny the support
_YEAR = re.compile(r" (?:(?:last|next) year|20\d\d|ago)\b")  # without which "in March" would be the wrong March
_YEAR_FIRST = re.compile(r"(?:^|(?<=[.!?] )|(?<=\n))(?:last|next) year,? $", re.I)


@dataclass(frozen=True)
class Span:
    text: str  # the whole message or passage
    start: int
    end: int
    category: Category
    status: str
    probability: float
    news: float = 0.0  # the chance that it tells of a change
    wording: str = ""  # if it needs no writer

    @property
    def quote(self) -> str:
        return self.text[self.start : self.end]

    @property
    def surroundings(self) -> str:
        return self.text[max(0, self.start - NEARBY) : self.end + NEARBY]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def find_spans(read: Read) -> list[Span]:
    spans = (describe(read, first, end) for first, end in _best_cuts(read))
    return [span for span in spans if len(span.quote) <= LONGEST_SPAN]


def _best_cuts(read: Read) -> list[tuple[int, int]]:
    """The set of spans with the highest total score, found in one pass (Viterbi's algorithm)."""
    inside, first, last = (read.scores[:, HEADS[head].start].tolist() for head in ("inside", "first", "last"))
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


def describe(read: Read, first: int, end: int) -> Span:
    """The span of words `first` up to `end`, labelled by their mean scores."""
    scores, last = read.scores[first:end].mean(0), int(read.words.offsets[end - 1, 1])
    start = int(read.words.offsets[first, 0])
    answer, year = _NO_BUT.match(read.words.text, start, last), _YEAR.match(read.words.text, last)
    opening = _YEAR_FIRST.search(read.words.text, max(0, start - len(" next year, ")), start)
    return Span(
        read.words.text,
        start=answer.end() if answer else opening.start() if opening else start,
        end=year.end() if year else last,
        category=CATEGORIES[scores[HEADS["category"]].argmax()],
        status=STATUSES[scores[HEADS["status"]].argmax()],
        probability=chance(read, "inside", range(first, end)),
        news=chance(read, "news", range(first, end)),
    )


def log_odds(read: Read, head: str, words: range) -> float:
    """What a yes-or-no head says of these words together."""
    return float(read.scores[words, HEADS[head].start].mean())


def chance(read: Read, head: str, words: range) -> float:
    return chance_from(log_odds(read, head, words))


def chance_from(odds: float) -> float:
    """The chance that goes with these log odds."""
    return float(1 / (1 + np.exp(-odds)))
