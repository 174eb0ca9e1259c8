"""The built-in extractor: the tagger finds what is said about a child, and each find is worded and weighed."""

from collections.abc import Iterator
from dataclasses import replace

from memories.documents import forms
from memories.extraction.builtin import lists, subjects
from memories.extraction.builtin.allergies import with_allergies
from memories.extraction.builtin.clauses import mended
from memories.extraction.builtin.confidence import confidence_in
from memories.extraction.builtin.events import with_dated_events
from memories.extraction.builtin.framing import is_no_claim
from memories.extraction.builtin.grammar import is_phrase
from memories.extraction.builtin.rewording import clearest
from memories.extraction.builtin.spans import Span, find_spans
from memories.extraction.builtin.spelling import without_shouting
from memories.extraction.builtin.tagger import Tagger
from memories.extraction.builtin.wording import Setting
from memories.extraction.revisions import revisions
from memories.extraction.types import Extraction, Person, Proposal, Window
from memories.language.support import question_in
from memories.vocabulary import ContentType

NEARBY = 60  # characters between two spans, within which an "it" in the second may mean the first
ANSWER_LENGTH = 120  # characters, after which a message is no longer answering the question
NEXT_ITEM = (", ", " and ", ", and ", " plus ")


class BuiltinExtractor:
    """Holds nothing but the tagger, so threads may share one."""

    def __init__(self) -> None:
        self._tagger = Tagger()

    def propose(self, window: Window) -> Extraction:
        unread = [index for index, turn in enumerate(window.turns) if turn.role == "user" and turn.unread]
        proposals = [proposal for index in unread for proposal in self._read(window, index)]
        return Extraction([*proposals, *revisions(window, proposals)])

    def _read(self, window: Window, index: int) -> Iterator[Proposal]:
        turn, previous = window.turns[index], window.turns[index - 1]
        asked = previous.text if index and previous.role == "assistant" else ""
        question, text, before = question_in(asked), without_shouting(turn.text), subjects.lead_in(window, index)
        heading = None if window.content_type is ContentType.CONVERSATION else turn.heading
        if heading is not None:
            if (entries := forms.proposals(turn, index, window.content_type)) is not None:
                yield from entries
                return
            text = forms.without_asides(text)

        def spans_about(person: Person, text: str) -> list[Span]:
            name, context, others = subjects.first_name(person), heading or question or asked, _others(person, window)
            text = subjects.singled_out(person, text, others)
            tagged = self._tagger.tag(text, child=name, pronouns=person.pronouns, asked=context, before=before)
            found = with_allergies(mended(find_spans(tagged)), text, person)
            spans = (span for span in found if heading is not None or not is_no_claim(span))
            return [span for span in spans if not subjects.is_of_someone_else(span, person, others)]

        child = subjects.with_likely_pronouns(window.child, text)
        own = with_dated_events(spans_about(child, text), text, turn.said_at)
        yield from _proposals(own, Setting(child, question, heading=heading), turn.text, index)
        for sibling in window.siblings:
            # Read again as if the sibling were the child. What both readings claim is the child's, unless shared.
            if centred := subjects.centred_on(sibling, text):
                person = subjects.with_likely_pronouns(sibling, text)
                theirs = [
                    span
                    for span in spans_about(person, centred)
                    if not any(map(span.overlaps, own)) or subjects.is_shared(span, text, person, [window.child])
                ]
                for proposal in _proposals(theirs, Setting(person, heading=heading), turn.text, index):
                    yield replace(proposal, about=sibling.name)


def _others(person: Person, window: Window) -> list[Person]:
    return [other for other in (window.child, *window.siblings) if other.id != person.id]


def _proposals(spans: list[Span], setting: Setting, typed: str, turn: int) -> Iterator[Proposal]:
    """`typed` is the turn's text as it stands, for the quotes."""
    wording, last = "", None
    in_a_chat = setting.heading is None
    for place, found in enumerate(spans):
        span, between = found, found.text[last.end : found.start] if last else None
        question = setting.question if span.start < ANSWER_LENGTH else ""
        previous = wording if between is not None and len(between) < NEARBY else ""
        governing = lists.governing_words(previous) if between in NEXT_ITEM and is_phrase(span.quote) else ""
        if last and governing:
            span = replace(span, category=last.category, status=last.status)
        room = (last.end if last else 0, spans[place + 1].start if place + 1 < len(spans) else len(typed))
        context = replace(setting, question=question, previous=previous, governing=governing)
        wording, span = clearest(span, context, room=room)
        last = span
        for fact, category in lists.split(wording, span.category) if wording else ():
            confidence = confidence_in(fact, span, in_a_chat=in_a_chat)
            yield Proposal(fact, category, typed[span.start : span.end], confidence, span.status, turn)
