"""Where the writer has filled a gap by itself: with a feeling, a role, or words from somewhere else."""

import re

from memories.extraction.builtin.spans import Span
from memories.extraction.builtin.writer import Wording
from memories.language import cues, dates, lexicon
from memories.language.reading import CUE_TERMS, FEELINGS, STANDING
from memories.language.words import any_of, term_set
from memories.vocabulary import Category

LOOK_BACK = 300  # characters

_CLAIMS = FEELINGS | term_set("struggles good EHCP teacher")  # of the words that the writer may add
_DANGLING = re.compile(r"\b\w+s (?:it|them)(?: off| on| worse| better)?$")
_SOME_KIND_OF = term_set("assessment operation test appointment session pump tube unit card accidents type 1 2")
_TEACHING = term_set("teacher teaches taught class") | {"class_teacher"}
_NODS = term_set("yes yeah yep aye no nope not oh ok well sorry thanks")
_OPEN_QUESTION = any_of("what, which, anything")
_RELIEF = any_of(
    r"""help\w*, work\w*, calm\w*, settl\w+, sooth\w+, good, great, better, best, fine, easier, difference, copes?,
    manages?, can, \w+'ll, will, only, needs?, godsend, magic, sav\w+, brilliant, stops?, trick, yes"""
)


def is_a_guess(wording: Wording, span: Span, *, asked: str, in_a_chat: bool) -> bool:
    """Whether a word is far-fetched, a feeling or a role is only implied, or it sounds too settled or too vague."""
    said = term_set(f"{asked} {span.surroundings}")
    is_implied = bool(term_set(wording.fact) & _CLAIMS - said)
    is_doubtful = in_a_chat and (_sounds_settled(wording.fact, span) or _is_vague(wording.fact))
    return wording.is_far_fetched or is_implied or is_doubtful


def is_made_up(fact: str, span: Span, *, asked: str, in_a_chat: bool) -> bool:
    """Whether it rests on a guess of a kind that is more often wrong than right."""
    is_chats_own = in_a_chat and (_leans_on_the_question(fact, span, asked) or _helps_unbidden(fact, span, asked))
    return is_chats_own or _swaps_the_role(fact, span, asked)


def _swaps_the_role(fact: str, span: Span, asked: str) -> bool:
    """Whether it makes a teacher of someone who may hold the other post that was just spoken of."""
    if not fact.startswith("Teacher is "):
        return False
    said = term_set(f"{asked} {span.surroundings}")
    return said.isdisjoint(_TEACHING) and not said.isdisjoint(lexicon.POSTS)


def _leans_on_the_question(fact: str, span: Span, asked: str) -> bool:
    """Whether it takes words from a question that was answered already, for a statement with a point of its own."""
    shared = term_set(fact) & term_set(asked) - STANDING
    if not shared:
        return False
    before = span.text[max(0, span.start - LOOK_BACK) : span.start]
    borrowed = shared - term_set(before) - term_set(span.surroundings)
    is_answered = bool(term_set(before) - _NODS or re.search(r"\w[.!]", before))
    invites_a_list = bool(_OPEN_QUESTION.search(asked)) and not cues.SAYS_NO.match(before)
    has_a_point = span.category is not Category.PROFESSIONAL and len(term_set(span.quote)) > 1
    return bool(borrowed) and is_answered and has_a_point and not invites_a_list


def _helps_unbidden(fact: str, span: Span, asked: str) -> bool:
    """A bare "being rushed" may be what helps, or just what does not."""
    return fact.endswith((" helps", " help")) and not _RELIEF.search(f"{asked} {span.surroundings}")


def _sounds_settled(fact: str, span: Span) -> bool:
    """A diagnosis is left out, as screening has a sure way of rewording one as suspected."""
    if span.status != "pending" or span.category is Category.DIAGNOSIS:
        return False
    return not (cues.is_pending(fact, span.category) or cues.HEDGED.search(fact) or dates.tense(fact) == dates.FUTURE)


def _is_vague(fact: str) -> bool:
    """As in "White noise stops it" or "Had an operation in May", which leave the reader asking what."""
    named = term_set(dates.without_dates(fact)) - STANDING - CUE_TERMS
    return bool(_DANGLING.search(fact)) or (bool(named) and named <= _SOME_KIND_OF)
