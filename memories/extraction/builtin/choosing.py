"""Chooses among the writer's wordings of a span, by having the tagger read each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from memories.extraction.builtin.labels import true_to
from memories.extraction.builtin.slips import is_a_guess, misleads
from memories.extraction.builtin.spans import Span, chance
from memories.extraction.builtin.tagger import Tagger
from memories.extraction.builtin.writer import Wording
from memories.language.words import term_set

# A wording that the writer is this sure of is true to its quote. In a chat it must still be clear by itself. In a
# document, which is long and whose sentences need less mending, it is not read again at all.
OBVIOUS, OBVIOUS_ON_PAPER = 0.5, 0.6
PLAINLY_CLEAR = 0.5  # short of this, a rare word may be to blame, so the quote is shown too
GOOD_ENOUGH = 0.8
HOPELESS = 0.02  # a chance of the writer's so low that no reading could save the wording
EVEN_CHANCE, WRITERS_SAY = 0.2, 0.9  # the writer's chance that leaves the tagger's odds alone, and its weight
GUESS = 0.3  # what a guess does to the odds


@dataclass(frozen=True)
class Choice:
    fact: str
    soundness: float  # the chance that it is good English, true to the quote and clear by itself


def choose(wordings: Sequence[Wording], span: Span, tagger: Tagger, *, asked: str, in_a_chat: bool) -> Choice:
    def soundness(wording: Wording) -> float:
        is_guess = is_a_guess(wording, span, asked=asked, in_a_chat=in_a_chat)
        is_obvious = wording.chance >= (OBVIOUS if in_a_chat else OBVIOUS_ON_PAPER) and not is_guess
        if is_obvious and not in_a_chat:
            return wording.chance
        verdicts = [_verdict(tagger, "clear", wording.fact)] if is_obvious else []
        if not verdicts or verdicts[0] < PLAINLY_CLEAR:
            verdicts.append(_verdict(tagger, "sound", wording.fact, true_to(span.quote)))
        return _weighed(fmean(verdicts), wording, is_guess=is_guess)

    return _best(wordings, span, soundness)


def choose_beside(memory: str, wordings: Sequence[Wording], span: Span, tagger: Tagger) -> Choice:
    """Among wordings of news that may copy from the memory that it replaces, and so say more than the quote."""

    def soundness(wording: Wording) -> float:
        is_guess = is_a_guess(wording, span, asked=memory, in_a_chat=True)
        return _weighed(_verdict(tagger, "clear", wording.fact), wording, is_guess=is_guess)

    news = (wording for wording in wordings if term_set(wording.fact) - term_set(memory))
    return _best(news, span, soundness)


def _best(wordings: Iterable[Wording], span: Span, soundness: Callable[[Wording], float]) -> Choice:
    best = Choice("", 0.0)
    for wording in wordings:
        is_worth_reading = best.soundness < GOOD_ENOUGH and wording.chance >= HOPELESS
        if is_worth_reading and not misleads(wording.fact, span):
            best = max(best, Choice(wording.fact, soundness(wording)), key=lambda choice: choice.soundness)
    return best


def _verdict(tagger: Tagger, head: str, fact: str, asked: str = "") -> float:
    read = tagger.tag(fact, child="", pronouns="", asked=asked).text
    return chance(read, head, range(len(read.words)))


def _weighed(verdict: float, wording: Wording, *, is_guess: bool = False) -> float:
    support = verdict * (wording.chance / EVEN_CHANCE) ** WRITERS_SAY * (GUESS if is_guess else 1)
    return float(support / (support + 1 - verdict))
