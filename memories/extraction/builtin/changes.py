"""Sets news beside the memories that it might be about, and asks the tagger which are out of date."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from uuid import UUID

import numpy as np

from memories import meaning
from memories.extraction.builtin.choosing import Choice, choose_beside
from memories.extraction.builtin.confidence import WELL_WORDED
from memories.extraction.builtin.framing import is_only_a_going, keeps_the_school
from memories.extraction.builtin.labels import still_true
from memories.extraction.builtin.spans import Span, chance
from memories.extraction.builtin.subjects import first_name
from memories.extraction.builtin.tagger import Floats, Tagged, Tagger
from memories.extraction.builtin.writer import Writer
from memories.extraction.types import Known, Person
from memories.language.reading import FEELINGS, LOOSE, STANDING
from memories.language.standing import opposite
from memories.language.words import any_of, plain, term_set
from memories.vocabulary import Category

# The chances that a span is news from which it is set beside one memory, and two. Each costs a reading of the passage.
NEWSWORTHY = (0.04, 0.4)
# The tagger's chance from which a memory is out of date. Much lower, and as many true memories go as false ones.
OUTDATED, OUTDATED_IF_MENTIONED = 0.8, 0.6
STILL_TRUE = 0.05  # below this, it disputes a rule that says so
TWICE_FOUND = 0.85  # the least probability of a span that the second reading bears out
SAME_CATEGORY = 0.3  # beside a closeness in meaning of up to 1
REACH = 100  # characters on each side of the span

_UNCHANGED = any_of(r"(?:keep(?:s|ing)?|kept|still) (?:\w+ )?the same")
_TITLES = term_set("Mr Mrs Miss Dr sees school") | STANDING
_UNITS = term_set("mg ml hours minutes day week weekly month school part")


@dataclass(frozen=True)
class Change:
    """News, worded in the light of the memories that it replaces."""

    span: Span
    choices: list[Choice]
    replaces: tuple[int, ...]


@dataclass(frozen=True)
class _Rereading:
    """The passage around a span, read with one memory in place of the question."""

    place: int
    span: Span
    tagged: Tagged

    @property
    def outdates(self) -> float:
        return chance(self.tagged.text, "outdates", self.tagged.text.words.between(self.span.start, self.span.end))


@dataclass
class Memories:
    """What is known of a child, ready to be set beside each span of a message."""

    known: Sequence[Known]
    child: Person
    tagger: Tagger
    writer: Writer
    just_said: str = ""  # by the assistant
    slips: frozenset[UUID] = frozenset()  # the memories that this message takes back
    _superseded: set[int] = field(default_factory=set)  # by earlier news, so later news must not copy from them

    def changed_by(self, span: Span, choices: list[Choice]) -> Change:
        rereadings = (self._reread(span, place) for place in self._nearest(span))
        outdated = sorted(filter(self._is_outdated, rereadings), key=lambda rereading: -rereading.outdates)
        if not outdated:
            return Change(span, choices, ())
        # One piece of news seldom outdates two memories, so a second must be mentioned.
        outdated[1:] = filter(self._is_mentioned, outdated[1:])
        span = replace(span, probability=max(span.probability, TWICE_FOUND))
        if len(choices) < 2:
            span, choices = self._reworded(span, choices, outdated[0])
        places = tuple(rereading.place for rereading in outdated)
        if span.status == "current" and any(choice.soundness >= WELL_WORDED for choice in choices):
            self._superseded.update(places)
        return Change(span, choices, places)

    def still_holds(self, place: int, quote: str, text: str) -> bool:
        """Whether the tagger is sure that these words leave a memory true, although a rule has taken them to end it."""
        start = plain(text).find(quote)
        span = Span(text, start, start + len(quote), self.known[place].category, "ended", 1.0)
        return start >= 0 and self._reread(span, place).outdates < STILL_TRUE

    def _reworded(self, span: Span, choices: list[Choice], rereading: _Rereading) -> tuple[Span, list[Choice]]:
        """Parents leave out what is known already ("it's 50mg now"), so the writer may copy that from the memory.

        If no wording will do, the memory is just turned round to say that it has ended.
        """
        old = self.known[rereading.place]
        wordings = self.writer.wordings(rereading.span, rereading.tagged, pronouns=self.child.pronouns)
        informed = choose_beside(old.fact, wordings, span, self.tagger)
        best = max([informed, *choices], key=lambda choice: choice.soundness)
        is_poor = best.soundness < WELL_WORDED or is_only_a_going(best.fact)
        if is_poor and (ending := opposite(old.fact, old.category)):
            return replace(span, category=old.category, status="ended"), [Choice(ending, 1.0)]
        borrows = term_set(best.fact) & term_set(old.fact) - term_set(span.quote)
        return replace(span, category=old.category) if borrows else span, [best] if best.fact else []

    @cached_property
    def _meanings(self) -> Floats:
        return np.array([meaning.embed(memory.fact) for memory in self.known])

    def _nearest(self, span: Span) -> list[int]:
        count = sum(span.news >= least for least in NEWSWORTHY) or bool(self.slips)
        if not count or not self.known or _UNCHANGED.search(span.quote):
            return []
        same_category = np.array([memory.category is span.category for memory in self.known])
        is_a_slip = np.array([memory.id in self.slips for memory in self.known])
        closeness = self._meanings @ meaning.embed(span.quote) + SAME_CATEGORY * same_category + is_a_slip
        places = np.argsort(-closeness, kind="stable").tolist()
        ruled_out = self._superseded | self._other_people(span) | self._kept_school(span)
        return [at for at in places if self.known[at].category is not Category.HISTORY and at not in ruled_out][:count]

    def _other_people(self, span: Span) -> set[int]:
        """Once one professional has been spoken of, "it's Mr Roe now" is not about any of the others."""
        said = term_set(f"{self.just_said} {span.text[max(0, span.start - REACH) : span.end + REACH]}") - _TITLES
        people = {place for place, memory in enumerate(self.known) if memory.category is Category.PROFESSIONAL}
        spoken_of = {place for place in people if term_set(self.known[place].fact) & said}
        return people - spoken_of if spoken_of else set()

    def _kept_school(self, span: Span) -> set[int]:
        schools = {place for place, memory in enumerate(self.known) if memory.fact.startswith("Attends ")}
        return schools if schools and keeps_the_school(span) else set()

    def _reread(self, span: Span, place: int) -> _Rereading:
        start = span.text.rfind(" ", 0, max(0, span.start - REACH)) + 1
        start = max(start, span.start - 2 * REACH)  # in case there is no space
        near = replace(span, text=span.text[start : span.end + REACH], start=span.start - start, end=span.end - start)
        asked = still_true(self.known[place].fact)
        tagged = self.tagger.tag(near.text, child=first_name(self.child), pronouns=self.child.pronouns, asked=asked)
        return _Rereading(place, near, tagged)

    def _is_outdated(self, rereading: _Rereading) -> bool:
        return rereading.outdates >= (OUTDATED_IF_MENTIONED if self._is_mentioned(rereading) else OUTDATED)

    def _is_mentioned(self, rereading: _Rereading) -> bool:
        shared = term_set(self.known[rereading.place].fact) & term_set(rereading.span.quote)
        return bool(shared - LOOSE - STANDING - FEELINGS - _UNITS)
