"""A parent may take back what they said a message or two ago. It was never true, so it is not kept as history.

The slip may be a finding of this window, or a memory that the last one stored. Both are treated alike.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from uuid import UUID

from memories import reconciling
from memories.extraction.types import Finding, Known, Retraction, Window
from memories.language import cues, lexicon
from memories.language.corrections import correction_of
from memories.language.words import plain, terms
from memories.vocabulary import Doubt


def look_back(
    findings: Sequence[Finding], window: Window, *, doubted: frozenset[UUID] = frozenset()
) -> tuple[list[Finding], list[Retraction]]:
    """The findings that stand, and the memories that do not. `doubted` are those that the extractor suspects."""
    fresh = {UUID(int=number): finding for number, finding in enumerate(findings)}
    earlier = [*window.known, *(_as_memory(key, finding) for key, finding in fresh.items() if not finding.sibling_id)]
    is_plain = dict.fromkeys(doubted, False)
    for index, turn in enumerate(window.turns):
        recent = [memory for memory in earlier if window.is_one_sitting(memory.turn, index)]
        if recent and turn.role == "user" and turn.unread:
            news = [finding for finding in findings if finding.turn == index and not finding.sibling_id]
            for slip in _slips(recent, news, plain(turn.text)):
                is_plain[slip.memory_id] = slip.is_plain or is_plain.get(slip.memory_id, False)
    standing = [
        replace(finding, doubt=finding.doubt or Doubt.TAKEN_BACK) if key in is_plain else finding
        for key, finding in fresh.items()
        if not is_plain.get(key) and not _makes_a_past_of(is_plain.keys(), finding)
    ]
    return standing, [Retraction(key, plainly) for key, plainly in is_plain.items() if key not in fresh]


def _slips(recent: list[Known], news: list[Finding], said: str) -> Iterator[Retraction]:
    if not cues.CORRECTION.search(said):
        return
    yield from (Retraction(memory.id, is_plain=True) for memory in recent if correction_of(memory.fact, said))
    for finding in news:
        conflicts = reconciling.compare(finding, recent).conflicts
        yield from (Retraction(conflict, is_plain=not finding.doubt) for conflict in conflicts)
        yield from (Retraction(old.id, is_plain=False) for old in recent if _may_be_the_slip(old, finding, said))


def _makes_a_past_of(slips: Set[UUID], finding: Finding) -> bool:
    """ "No longer has asthma" would say that she once had, when it is her sister who has."""
    ends_a_slip = finding.fact.startswith("No longer ") and not slips.isdisjoint(finding.replaces)
    return ends_a_slip and not cues.ENDED.search(plain(finding.quote))


def _may_be_the_slip(earlier: Known, later: Finding, said: str) -> bool:
    """Whether the parent has owned to a mistake, and then replaced this, or named another condition or medicine."""
    if not cues.OWNS_A_SLIP.search(said) or cues.ADDITION.search(said):
        return False
    before, now = _named(earlier.fact), _named(later.fact)
    is_another = earlier.category is later.category and bool(before and now) and before.isdisjoint(now)
    return earlier.id in later.replaces or (is_another and earlier.turn in (later.turn - 1, later.turn - 2))


def _named(fact: str) -> set[str]:
    """Its conditions and medicines. Whatever is taken counts as one, as the lexicon lacks many."""
    taken = [term for term in terms(fact) if len(term) > 3 and term.isalpha()][:1] if fact.startswith("Takes ") else []
    return {*taken, *lexicon.CONDITIONS_AND_MEDICINES.intersection(terms(fact))}


def _as_memory(key: UUID, finding: Finding) -> Known:
    return Known(key, finding.category, finding.fact, finding.status, finding.key, finding.said_at, finding.turn)
