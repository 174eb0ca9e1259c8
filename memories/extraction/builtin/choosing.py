"""Chooses among the writer's wordings of a span, by having the tagger read each."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from memories.extraction.builtin.guesses import is_a_guess, is_made_up
from memories.extraction.builtin.labels import true_to
from memories.extraction.builtin.misleading import misleads
from memories.extraction.builtin.spans import Span, chance_from, log_odds
from memories.extraction.builtin.tagger import Tagger
from memories.extraction.builtin.writer import Wording
from memories.language.cues import REFUSED
from memories.language.support import ANSWER_REACH
from memories.language.words import term_set

# A wording that the writer is this sure of is not read again. A document is long, and its sentences need less mending.
OBVIOUS, OBVIOUS_ON_PAPER = 0.9, 0.6
GOOD_ENOUGH, BEYOND_DOUBT = 0.75, 0.99
HOPELESS = 0.05  # a chance of the writer's so low that no reading could save the wording
# The log odds that a wording is right, by logistic regression on wordings that the models were not trained on.
BASE, TAGGERS_SAY, WRITERS_SAY, GUESS = 0.7, 0.63, 0.65, -0.5
# And once it has been read by itself. A regression on tuning cases gave the two says their proportion, not their size.
ALONE_BASE, SO_FAR, CLARITYS_SAY = -0.4, 0.75, 0.45


@dataclass(frozen=True)
class Choice:
    fact: str
    soundness: float  # the chance that it is good English, true to the quote and clear by itself


def choose(wordings: Sequence[Wording], span: Span, tagger: Tagger, *, asked: str, in_a_chat: bool) -> Choice:
    is_answer = in_a_chat and bool(asked) and span.start < ANSWER_REACH
    said = f"{asked} {span.text[: span.end]}" if is_answer else span.quote

    def soundness(wording: Wording) -> float:
        is_guess = is_a_guess(wording, span, asked=asked, in_a_chat=in_a_chat)
        if wording.chance >= (OBVIOUS if in_a_chat else OBVIOUS_ON_PAPER) and not (is_guess or is_answer):
            return max(wording.chance, GOOD_ENOUGH)
        return _weighed(_verdict(tagger, "sound", wording.fact, true_to(said)), wording, is_guess=is_guess)

    founded = (one for one in wordings if not is_made_up(one.fact, span, asked=asked, in_a_chat=in_a_chat))
    best = _best(founded, span, soundness)
    return _read_alone(best, tagger) if in_a_chat and HOPELESS < best.soundness < BEYOND_DOUBT else best


def choose_beside(memory: str, wordings: Sequence[Wording], span: Span, tagger: Tagger) -> Choice:
    """Among wordings of news that may copy from the memory that it replaces, and so say more than the quote."""

    def soundness(wording: Wording) -> float:
        is_guess = is_a_guess(wording, span, asked=memory, in_a_chat=True)
        return _weighed(_verdict(tagger, "clear", wording.fact), wording, is_guess=is_guess)

    def is_news(wording: Wording) -> bool:
        keeps_a_refusal = all(map(REFUSED.search, (memory, wording.fact))) and not REFUSED.search(span.quote)
        return bool(term_set(wording.fact) - term_set(memory)) and not keeps_a_refusal

    return _best(filter(is_news, wordings), span, soundness)


def _best(wordings: Iterable[Wording], span: Span, soundness: Callable[[Wording], float]) -> Choice:
    best = Choice("", 0.0)
    for wording in wordings:
        is_worth_reading = best.soundness < GOOD_ENOUGH and wording.chance >= HOPELESS
        if is_worth_reading and not misleads(wording.fact, span):
            best = max(best, Choice(wording.fact, soundness(wording)), key=lambda choice: choice.soundness)
    return best


def _read_alone(choice: Choice, tagger: Tagger) -> Choice:
    """A wording can be true to its quote, and mean nothing without it."""
    odds = math.log(choice.soundness / (1 - choice.soundness))
    total = ALONE_BASE + SO_FAR * odds + CLARITYS_SAY * _verdict(tagger, "clear", choice.fact)
    return Choice(choice.fact, chance_from(total))


def _verdict(tagger: Tagger, head: str, fact: str, asked: str = "") -> float:
    read = tagger.tag(fact, child="", pronouns="", asked=asked).text
    return log_odds(read, head, range(len(read.words)))


def _weighed(verdict: float, wording: Wording, *, is_guess: bool) -> float:
    return chance_from(BASE + TAGGERS_SAY * verdict + WRITERS_SAY * math.log(wording.chance) + GUESS * is_guess)
