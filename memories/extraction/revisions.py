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
from memories.language.amendments import Ending, amended, endings_in, may_amend
from memories.language.attribution import named
from memories.language.reading import read
from memories.language.standing import no_longer
from memories.language.words import plain, term_set
from memories.vocabulary import Category, ContentType

CONFIDENCE = 0.8
AMBIGUOUS = 0.5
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
        for fact, revision in _revised([fact for fact in earlier if fact.turn < number], window, number)
        if not _already_replaced(fact, [proposal for proposal in sure if proposal.turn == number], window, number)
        and not _is_a_siblings(revision, turn.text, window)
    ]


def _is_a_siblings(revision: Proposal, message: str, window: Window) -> bool:
    """Whether the words follow a sibling's name. A sister's stopping a medicine does not stop the child's."""
    start = plain(message).find(revision.quote)
    opening = re.split(r"[.!?,]", message[max(0, start - 20) : start])[-1].split()[-2:] + revision.quote.split()[:1]
    names = [named(word, (window.child, *window.siblings)) for word in opening]
    return any(names) and window.child not in names


def _revised(earlier: list[_Earlier], window: Window, number: int) -> Iterator[tuple[_Earlier, Proposal]]:
    message = plain(window.turns[number].text)
    endings = list(endings_in(message)) if window.known else []
    amends = window.content_type is ContentType.CONVERSATION and may_amend(message)
    just_said = plain(" ".join(turn.text[-1000:] for turn in window.turns[max(0, number - 2) : number]))
    changes = {old: amends and amended(plain(old.fact), old.category, message, just_said=just_said) for old in earlier}
    quotes = [change.quote for change in changes.values() if change]
    for old, change in changes.items():
        replaces = () if old.index is None else (old.index,)
        if change:
            # "It's now 25 hours" could be said of either of two facts, and then the parent is asked.
            confidence = CONFIDENCE if quotes.count(change.quote) == 1 else AMBIGUOUS
            yield old, Proposal(change.fact, old.category, change.quote, confidence, turn=number, replaces=replaces)
        elif replaces and (quote := _ended_by(endings, old)) and (wording := _opposite(old)):
            yield old, Proposal(wording, old.category, quote, CONFIDENCE, "ended", number, replaces=replaces)


def _ended_by(endings: list[Ending], old: _Earlier) -> str | None:
    said = term_set(old.fact) if endings and old.category is not Category.HISTORY else frozenset()
    near = [ending for ending in endings if ending.thing & said]
    if not near:
        return None
    reading = read(old.fact, old.category, pending=cues.is_pending(old.fact, old.category))
    return next((ending.quote for ending in near if ending.applies_to(old.fact, reading)), None)


def _opposite(old: _Earlier) -> str | None:
    fact = old.fact.rstrip(". ")
    if old.category is Category.PROFESSIONAL and " is " in fact:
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
