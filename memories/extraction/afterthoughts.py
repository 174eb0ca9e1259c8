"""A parent may take back what they said a message or two ago. It was never true, so it is not kept as history.

The slip may be a finding of this window, or a memory that the last one stored. Both are treated alike.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from uuid import UUID

from memories import reconciling
from memories.extraction.types import Finding, Known, Retraction, Window
from memories.language import cues, lexicon
from memories.language.corrections import correction_of
from memories.language.words import any_of, plain, term_set, terms
from memories.vocabulary import Doubt

_CHANGED = any_of(
    rf"""{cues.ENDED.pattern}, now, cut, upped, increased, reduced, raised, lowered, doubled, halved, dropped,
    (?:gone|went) (?:up|down), moved, switched, changed"""
)


def look_back(
    findings: Sequence[Finding], window: Window, *, doubted: frozenset[UUID] = frozenset()
) -> tuple[list[Finding], list[Retraction]]:
    """The findings that stand, and the memories that do not. `doubted` are those that the extractor suspects."""
    if not window.is_chat:
        return list(findings), []
    fresh = {UUID(int=number): finding for number, finding in enumerate(findings)}
    doubted |= {key for key, finding in fresh.items() if finding.doubt is Doubt.TAKEN_BACK}
    slips = {key: Retraction(key) for key in doubted - _changed(fresh, window)} if doubted else {}
    for slip in _slips(fresh, window):
        slips[slip.memory_id] = slip if slip.is_plain else slips.get(slip.memory_id, slip)

    standing = []
    for key, finding in fresh.items():
        doubt = None if finding.doubt is Doubt.TAKEN_BACK else finding.doubt
        is_a_denial = slips and finding.fact.startswith("No longer ")  # which would say that a slip was once true
        if key in slips:
            standing += [] if slips[key].is_plain else [replace(finding, doubt=doubt or Doubt.TAKEN_BACK)]
        elif is_a_denial and (denied := next(filter(slips.get, _outdated_by(finding, fresh, window)), None)):
            slips[denied] = replace(slips[denied], otherwise=finding)
        else:
            standing.append(replace(finding, doubt=doubt))
    return standing, [slip for key, slip in slips.items() if key not in fresh]


def _changed(fresh: dict[UUID, Finding], window: Window) -> set[UUID]:
    changes = (finding for finding in fresh.values() if not finding.doubt and _is_a_change(finding, window))
    return {key for finding in changes for key in _outdated_by(finding, fresh, window)}


def _outdated_by(finding: Finding, fresh: dict[UUID, Finding], window: Window) -> tuple[UUID, ...]:
    recent = _said_before(finding.turn, finding.sibling_id, fresh, window)
    return finding.replaces + reconciling.compare(finding, recent).conflicts


def _slips(fresh: dict[UUID, Finding], window: Window) -> Iterator[Retraction]:
    texts = {turn: plain(window.turns[turn].text) for turn in {finding.turn for finding in fresh.values()}}
    correcting = {turn for turn, text in texts.items() if cues.CORRECTION.search(text)}
    for finding in (finding for finding in fresh.values() if finding.turn in correcting):
        said, recent = texts[finding.turn], _said_before(finding.turn, finding.sibling_id, fresh, window)
        if recent and not _is_a_change(finding, window):
            yield from _corrected_by(finding, recent, said)
        if finding.sibling_id and cues.OWNS_A_SLIP.search(said):  # "my mistake, it's Tom who has asthma"
            misfiled = reconciling.compare(finding, _said_before(finding.turn, None, fresh, window)).same
            yield from [Retraction(misfiled)] if misfiled else []


def _said_before(turn: int, sibling_id: UUID | None, fresh: dict[UUID, Finding], window: Window) -> list[Known]:
    """This sitting's facts about the child, or about that sibling, oldest first."""
    found = [
        Known(key, one.category, one.fact, one.status, one.key, one.said_at, one.turn)
        for key, one in fresh.items()
        if one.turn < turn and one.sibling_id == sibling_id
    ]
    known = found if sibling_id else [*window.known, *found]
    return sorted((fact for fact in known if window.is_one_sitting(fact.turn, turn)), key=lambda fact: fact.turn or 0)


def _corrected_by(finding: Finding, recent: list[Known], said: str) -> Iterator[Retraction]:
    is_sure = finding.doubt in (None, Doubt.SIBLING) and not _CHANGED.search(said)
    yield from (Retraction(key, is_plain=is_sure) for key in reconciling.compare(finding, recent).conflicts)

    latest = [old for old in recent if old.turn in (finding.turn - 1, finding.turn - 2)]
    mistyped = [old for old in latest if _is_retyped(old, finding, said)]
    yield from (Retraction(old.id, is_plain=is_sure and len(mistyped) == 1) for old in mistyped)

    if cues.OWNS_A_SLIP.search(said) and not cues.ADDITION.search(said):
        suspects = (
            old for old in recent if old.id in finding.replaces or (old in latest and _is_another(old, finding))
        )
        yield from (Retraction(old.id) for old in suspects)


def _is_a_change(finding: Finding, window: Window) -> bool:
    """ "Sorry, they have cut it to 15 hours" leaves the 25 hours true of the past."""
    said = window.turns[finding.turn].text
    return bool(_CHANGED.search(plain(finding.quote))) and not cues.OWNS_A_SLIP.search(plain(said))


def _is_retyped(earlier: Known, later: Finding, said: str) -> bool:
    """Whether the message opens like "sorry, dysgraphia, autocorrect", and the finding is of that word."""
    correction = correction_of(earlier.fact, said) if earlier.category is later.category else None
    return bool(correction and term_set(correction.right.text) <= term_set(later.fact))


def _is_another(earlier: Known, later: Finding) -> bool:
    """Whether each names a condition or a medicine, and not the same one."""
    before, now = _named(earlier.fact), _named(later.fact)
    return earlier.category is later.category and bool(before and now) and before.isdisjoint(now)


def _named(fact: str) -> set[str]:
    """Whatever is taken counts as a medicine, as the lexicon lacks many."""
    taken = [term for term in terms(fact) if len(term) > 3 and term.isalpha()][:1] if fact.startswith("Takes ") else []
    return {*taken, *lexicon.CONDITIONS_AND_MEDICINES.intersection(terms(fact))}
