"""The built-in extractor: the tagger finds what is said about a child, and each find is worded and weighed."""

import re
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from memories.documents import forms
from memories.extraction.builtin import lists, subjects
from memories.extraction.builtin.allergies import allergies
from memories.extraction.builtin.backstops import with_backstops
from memories.extraction.builtin.bystanders import is_of_someone_else
from memories.extraction.builtin.changes import Change, Memories
from memories.extraction.builtin.choosing import Choice, choose
from memories.extraction.builtin.confidence import ASKED, WORTH_WORDING, confidence_in
from memories.extraction.builtin.framing import is_no_claim
from memories.extraction.builtin.retracting import taken_back
from memories.extraction.builtin.sitting import read_in_turn
from memories.extraction.builtin.spans import Span, find_spans
from memories.extraction.builtin.tagger import Tagged, Tagger
from memories.extraction.builtin.writer import Writer
from memories.extraction.revisions import revisions
from memories.extraction.types import Extraction, Person, Proposal, Window
from memories.language.corrections import Correction, as_meant, corrections_in
from memories.language.memo import memoised
from memories.language.support import question_in

DOCUMENT_THREADS = 2
SECOND_TRY_REACH = 200  # characters. Further into a message, a second reading costs too much.

_SHOUT = re.compile(r"\b[A-Z]+(?:[ ,.'’\d]+[A-Z]+\b){5,}")


@dataclass(frozen=True)
class _Passage:
    """One of a window's turns, and what the tagger is shown with it."""

    window: Window
    turn: int
    asked: str  # the assistant's question, or a document's heading
    before: str
    corrections: list[Correction]

    def others_than(self, person: Person) -> list[Person]:
        return [other for other in (self.window.child, *self.window.siblings) if other.id != person.id]

    def quote(self, span: Span) -> str:
        """As typed, not as the tagger was shown it, and with the whole of any correction."""
        start, end = span.start, span.end
        for correction in self.corrections:
            if correction.touches(span.start, span.end):
                start, end = min(start, correction.whole.start), max(end, correction.whole.end)
        return self.window.turns[self.turn].text[start:end]


class BuiltinExtractor:
    """Holds nothing about a child, so threads may share one."""

    def __init__(self) -> None:
        self._tagger, self._writer = Tagger(), Writer()
        self._readers = ThreadPoolExecutor(DOCUMENT_THREADS)

    def propose(self, window: Window) -> Extraction:
        found = read_in_turn(window, self._read) if window.is_chat else self._read_passages(window)
        revised = [self._second_opinion(revision, window) for revision in revisions(window, found.proposals)]
        return replace(found, proposals=[*found.proposals, *revised])

    def _read_passages(self, window: Window) -> Extraction:
        """Each is read alone. Those ahead are started too, so that the readers have work while facts are stored."""
        alone = replace(window, known=(), ahead=())
        readings = [self._start(replace(alone, turns=(turn,))) for turn in (*window.turns, *window.ahead)]
        own = enumerate(readings[: len(window.turns)])
        return Extraction([replace(fact, turn=index) for index, reading in own for fact in reading.result().proposals])

    @memoised
    def _start(self, passage: Window) -> Future[Extraction]:
        return self._readers.submit(self._read, passage, 0)

    def _second_opinion(self, revision: Proposal, window: Window) -> Proposal:
        """An ending that a rule found in a chat is put to the parent if the tagger plainly disagrees."""
        if revision.status != "ended" or not window.is_chat:
            return revision
        text = window.turns[revision.turn or 0].text
        memories = Memories(window.known, subjects.with_likely_pronouns(window.child, text), self._tagger, self._writer)
        is_disputed = any(memories.still_holds(place, revision.quote, text) for place in revision.replaces)
        return replace(revision, confidence=ASKED) if is_disputed else revision

    def _read(self, window: Window, index: int) -> Extraction:
        turn, previous = window.turns[index], window.turns[index - 1]
        just_said = previous.text if index and previous.role == "assistant" else ""
        asked = turn.heading or question_in(just_said) or just_said
        passage = _Passage(window, index, asked, subjects.lead_in(window, index), [*corrections_in(turn.text)])
        text = _without_shouting(as_meant(turn.text, passage.corrections))
        if not window.is_chat:
            if (entries := forms.proposals(turn, index, window.content_type)) is not None:
                return Extraction(list(entries))
            text = forms.without_asides(text)

        child = subjects.with_likely_pronouns(window.child, text)
        tagged = self._tagged(child, text, passage)
        own = self._facts_about(child, tagged, passage)
        recent = [memory for memory in window.known if window.is_one_sitting(memory.turn, index)]
        slips = taken_back(recent, tagged, child, self._tagger)
        memories = Memories(window.known, child, self._tagger, self._writer, just_said, slips)
        changes = (memories.changed_by(span, choices) for span, choices in own.items())
        proposals = [proposal for change in changes for proposal in _proposals(change, passage)]
        for sibling in window.siblings:
            proposals += self._about_sibling(sibling, text, passage, claimed=list(own))
        return Extraction(proposals, taken_back=slips)

    def _about_sibling(self, sibling: Person, text: str, passage: _Passage, claimed: list[Span]) -> Iterator[Proposal]:
        """Read again as if the sibling were the child. What both readings claim is the child's, unless shared."""
        if centred := subjects.centred_on(sibling, text):
            person, child = subjects.with_likely_pronouns(sibling, text), passage.window.child
            for span, choices in self._facts_about(person, self._tagged(person, centred, passage), passage).items():
                if not any(map(span.overlaps, claimed)) or subjects.is_shared(span, text, person, [child]):
                    yield from _proposals(Change(span, choices, ()), passage, about=sibling.name)

    def _tagged(self, person: Person, text: str, passage: _Passage) -> Tagged:
        text, name = subjects.singled_out(person, text, passage.others_than(person)), subjects.first_name(person)
        return self._tagger.tag(text, child=name, pronouns=person.pronouns, asked=passage.asked, before=passage.before)

    def _facts_about(self, person: Person, tagged: Tagged, passage: _Passage) -> dict[Span, list[Choice]]:
        text, turn, others = tagged.text.words.text, passage.window.turns[passage.turn], passage.others_than(person)

        def is_claimed(span: Span) -> bool:
            return not (passage.window.is_chat and is_no_claim(span)) and not is_of_someone_else(span, person, others)

        spans = [span for span in find_spans(tagged.text) if span.probability >= WORTH_WORDING]
        plain = dict(allergies(text, person, spans, passage.asked))
        worded = {span: choices for span, choices in plain.items() if is_claimed(span)}
        for span in with_backstops(spans, text, person, turn.said_at):
            if is_claimed(span) and not any(map(span.overlaps, plain)):
                worded[span] = self._worded(span, tagged, person, passage)
        return {span: worded[span] for span in sorted(worded, key=lambda span: span.start)}

    def _worded(self, span: Span, tagged: Tagged, person: Person, passage: _Passage) -> list[Choice]:
        def best(source: Tagged) -> Choice:
            wordings = self._writer.wordings(span, source, pronouns=person.pronouns)
            return choose(wordings, span, self._tagger, asked=passage.asked, in_a_chat=passage.window.is_chat)

        choice = Choice(span.wording, 1.0) if span.wording else best(tagged)
        if not choice.fact and passage.window.is_chat and passage.asked and span.start < SECOND_TRY_REACH:
            # The question has led every wording astray, so the answer is read by itself.
            name = subjects.first_name(person)
            choice = best(self._tagger.tag(span.text[: span.end], child=name, pronouns=person.pronouns))
        return [choice] if choice.fact else []


def _proposals(change: Change, passage: _Passage, *, about: str = "") -> list[Proposal]:
    span = change.span
    return [
        Proposal(
            fact,
            category,
            passage.quote(span),
            confidence_in(choice, span),
            span.status,
            passage.turn,
            about=about,
            replaces=change.replaces,
            checked=bool(change.replaces),
        )
        for choice in change.choices
        for fact, category in lists.split(choice.fact, span.category)
    ]


def _without_shouting(text: str) -> str:
    """A sentence in capitals, in lower case, character for character. A list like "ASD, ADHD" is no sentence."""
    return _SHOUT.sub(lambda run: run[0].lower() if re.search(r"\b(?:IS|S?HE|THE|TO|HAS)\b", run[0]) else run[0], text)
