"""Changes that make sense only beside what was said before: "the melatonin has stopped", "sorry, twice a month".

The tagger reads one message and has no memories. These rules start from each earlier fact instead, look for words that
end or amend it, and propose the result in that fact's own wording. Validation checks them like any other proposal.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from memories import classifying, reconciling
from memories.extraction.types import Known, Proposal, Window
from memories.language import cues
from memories.language.amendments import amended, ending_of
from memories.language.reading import read
from memories.language.standing import no_longer
from memories.language.words import plain
from memories.vocabulary import Category, ContentType

CONFIDENCE = 0.8
TRUSTED = 0.6  # a proposal of the tagger's that is this sure needs no second


@dataclass(frozen=True)
class _Earlier:
    fact: str
    category: Category
    index: int | None = None  # in `Window.known`
    turn: int = -1


def revisions(window: Window, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Proposals to add to those that the tagger has made for this window."""
    sure = [proposal for proposal in proposals if proposal.confidence >= TRUSTED and not proposal.about]
    earlier = [_Earlier(memory.fact, memory.category, index) for index, memory in enumerate(window.known)]
    earlier += [_Earlier(proposal.fact, Category(proposal.category), None, proposal.turn or 0) for proposal in sure]
    return [
        revision
        for number, turn in enumerate(window.turns)
        if turn.role == "user" and turn.unread
        for fact in earlier
        if fact.turn < number
        for revision in _revise(fact, window, number)
        if not _already_replaced(fact, [proposal for proposal in sure if proposal.turn == number], window, number)
    ]


def _revise(earlier: _Earlier, window: Window, number: int) -> Iterator[Proposal]:
    text = window.turns[number].text
    replaces = () if earlier.index is None else (earlier.index,)
    pending = cues.is_pending(earlier.fact, earlier.category)
    if window.content_type is ContentType.CONVERSATION:
        just_said = " ".join(turn.text for turn in window.turns[max(0, number - 2) : number])
        if change := amended(plain(earlier.fact), earlier.category, plain(text), just_said=plain(just_said)):
            yield Proposal(change.fact, earlier.category, change.quote, CONFIDENCE, turn=number, replaces=replaces)
            return
    if earlier.index is None or earlier.category is Category.HISTORY:
        return
    reading = read(earlier.fact, earlier.category, pending=pending)
    wording = _opposite(earlier.fact, bool(reading.person))
    if reading.holds and not reading.on_paper and wording and (quote := ending_of(earlier.fact, reading, plain(text))):
        yield Proposal(wording, earlier.category, quote, CONFIDENCE, "ended", number, replaces=replaces)


def _opposite(fact: str, names_a_person: bool) -> str | None:
    fact = fact.rstrip(". ")
    if names_a_person and " is " in fact:
        return fact.replace(" is ", " is no longer ", 1)
    helps = re.sub(r" (?=(?:helps?|calms?|soothes?|triggers?|upsets?|works?)\b)", " no longer ", fact, count=1)
    return no_longer(fact) or (helps if helps != fact else None)


def _already_replaced(earlier: _Earlier, proposals: list[Proposal], window: Window, number: int) -> bool:
    now = window.turns[number].said_at
    old = classifying.describe(earlier.fact, said_at=now, category=earlier.category)
    since = now if earlier.index is None else window.known[earlier.index].confirmed_at
    known = [Known(UUID(int=0), old.category, old.fact, old.status, old.key, since)]
    findings = (classifying.describe(new.fact, said_at=now, category=Category(new.category)) for new in proposals)
    return any(reconciling.compare(finding, known).conflicts for finding in findings)
