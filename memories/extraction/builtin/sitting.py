"""Reads a chat's messages in turn, so that a fact from a moment ago can be taken back whether it is stored or not."""

from collections.abc import Callable
from dataclasses import replace
from uuid import UUID

from memories.extraction.types import Extraction, Known, Proposal, Window
from memories.extraction.validation import SURE
from memories.vocabulary import Category, Status


def read_in_turn(window: Window, read: Callable[[Window, int], Extraction]) -> Extraction:
    """Each unread message is read with this sitting's facts among the memories.

    A proposal cannot replace one that is not stored yet, so that one counts as taken back.
    """
    found: list[Proposal] = []
    slips: set[UUID] = set()
    for index, turn in enumerate(window.turns):
        if turn.role == "user" and turn.unread:
            fresh = (_as_memory(number, fact, window) for number, fact in enumerate(found) if _would_be_stored(fact))
            known = (*window.known, *(memory for memory in fresh if window.is_one_sitting(memory.turn, index)))
            news = read(replace(window, known=known), index)
            outdated = (place for fact in news.proposals for place in fact.replaces)
            slips |= news.taken_back | {known[place].id for place in outdated if place >= len(window.known)}
            found += news.proposals
    proposals = [replace(fact, is_taken_back=UUID(int=number) in slips) for number, fact in enumerate(found)]
    return Extraction(proposals, taken_back=frozenset(slips.intersection(memory.id for memory in window.known)))


def _would_be_stored(fact: Proposal) -> bool:
    return fact.confidence >= SURE and not fact.about


def _as_memory(number: int, fact: Proposal, window: Window) -> Known:
    said_at = window.turns[fact.turn or 0].said_at
    return Known(UUID(int=number), Category(fact.category), fact.fact, Status.CURRENT, "", said_at, fact.turn)
